// Finds a stack file, and the imports and grids that it needs, among the files that the user picked. Runs in the worker.
import { decodeFile, importGodot, outline, type Encoding, type Outline } from "noiseloom";
import type { Attachments } from "../document/state";
import { extensionOf, GODOT_EXTENSIONS, GRID_EXTENSIONS, nameOf, resolve, stemOf } from "./paths";

/** Files by their paths, from any one folder. */
export type Picked = ReadonlyMap<string, Blob>;

/** An import by its path, or a data grid by its name. */
export interface Need {
  kind: "import" | "grid";
  name: string;
  /** The path of the attachment that meets it. */
  file?: string;
}

const MIB = 1 << 20;
const LARGEST_STACK = MIB;
const LARGEST_FILE = 256 * MIB;
const MOST_NEEDS = 320;

async function bytesOf(path: string, file: Blob, limit: number): Promise<Uint8Array> {
  if (file.size > limit) throw new Error(`${nameOf(path)} is larger than the limit of ${limit / MIB} MiB`);
  return new Uint8Array(await file.arrayBuffer());
}

/** The text of a stack file, or of the stack that a Godot resource becomes. */
export async function readStack(path: string, file: Blob): Promise<{ name: string; text: string; encoding: Encoding }> {
  const isGodot = GODOT_EXTENSIONS.includes(extensionOf(path));
  const bytes = await bytesOf(path, file, isGodot ? LARGEST_FILE : LARGEST_STACK);
  try {
    if (isGodot) return { name: `${stemOf(path)}.toml`, text: importGodot(bytes).text, encoding: "utf-8" };
    return { name: nameOf(path), ...decodeFile(bytes) };
  } catch (error) {
    throw new Error(`${nameOf(path)}: ${(error as Error).message}`, { cause: error });
  }
}

/** Undefined for a file that is no text. Loading says what is wrong with it. */
function decoded(bytes?: Uint8Array): ReturnType<typeof decodeFile> | undefined {
  try {
    return bytes && decodeFile(bytes);
  } catch {
    return undefined;
  }
}

const outlineOf = (bytes: Uint8Array): Outline => outline(decoded(bytes)?.text ?? "");

const isGridFile = (path: string, grid: string): boolean => stemOf(path) === grid && GRID_EXTENSIONS.includes(extensionOf(path));

/** What a stack needs, and what those of its imports need that are among `files`. */
export function needsOf(main: Outline, files: Attachments): Need[] {
  const needs = new Map<string, Need>();
  const pending: [string, Outline][] = [["", main]];
  for (const [importer, { imports, data }] of pending) {
    for (const name of data) {
      needs.set(`grid ${name}`, { kind: "grid", name, file: [...files.keys()].find((path) => isGridFile(path, name)) });
    }
    for (const { path } of imports) {
      const name = resolve(importer, path);
      if (needs.has(`import ${name}`)) continue;
      const bytes = files.get(name);
      needs.set(`import ${name}`, { kind: "import", name, file: bytes && name });
      if (bytes) pending.push([name, outlineOf(bytes)]);
    }
  }
  return [...needs.values()].slice(0, MOST_NEEDS);
}

/** Those of `files` that the text needs. A document also keeps those that it no longer names, for when it does again. */
export function needed(text: string, files: Attachments): Attachments {
  const paths = new Set(needsOf(outline(text), files).map((need) => need.file));
  return new Map([...files].filter(([path]) => paths.has(path)));
}

/** The imports that are UTF-16, which the editor reads and the library's loader does not. */
export function utf16Imports(text: string, files: Attachments): string[] {
  const imports = needsOf(outline(text), files).filter((need) => need.kind === "import");
  return imports.map((need) => need.name).filter((path) => decoded(files.get(path))?.encoding.startsWith("utf-16"));
}

/** The picked file that meets a need of the stack at `main`: the one in the right place, or else the only one of that name. */
function find({ kind, name }: Need, main: string, picked: Picked): string | undefined {
  const fits = (path: string): boolean => (kind === "grid" ? isGridFile(path, name) : nameOf(path) === nameOf(name));
  const named = [...picked.keys()].filter((path) => path !== main && fits(path));
  const placed = named.filter((path) => path === resolve(main, kind === "grid" ? nameOf(path) : name));
  // Files that were picked one by one have lost their folders. In a folder, an import must be where the file says.
  const loose = named.filter((path) => kind === "grid" || !path.includes("/"));
  const found = placed.length > 0 ? placed : loose;
  if (found.length > 1) throw new Error(`Both ${found[0]} and ${found[1]} could be "${name}". Open only one of them.`);
  return found[0];
}

/** `files` and those of the picked ones that the stack at `main` needs. No other file is read. */
export async function gather(text: string, main: string, picked: Picked, files: Attachments = new Map()): Promise<Attachments> {
  const [gathered, stack, used] = [new Map(files), outline(text), new Set<string>()];
  for (let count = -1; count < gathered.size; ) {
    count = gathered.size;
    for (const need of needsOf(stack, gathered).filter((it) => it.file === undefined)) {
      const path = find(need, main, picked);
      const file = path === undefined || used.has(path) ? undefined : picked.get(path);
      if (path === undefined || !file) continue;
      used.add(path);
      const isGrid = need.kind === "grid";
      gathered.set(isGrid ? nameOf(path) : need.name, await bytesOf(path, file, isGrid ? LARGEST_FILE : LARGEST_STACK));
    }
  }
  return gathered;
}

/** The picked files that the user may mean to open: stacks that no other imports, or else Godot resources. */
export async function findStacks(picked: Picked): Promise<string[]> {
  const paths = [...picked.keys()].sort();
  const stacks = paths.filter((path) => extensionOf(path) === ".toml");
  if (stacks.length === 0) return paths.filter((path) => GODOT_EXTENSIONS.includes(extensionOf(path)));
  const imported = new Set<string | undefined>();
  for (const [path, file] of picked) {
    if (stacks.length === 1 || !stacks.includes(path) || file.size > LARGEST_STACK) continue;
    for (const it of outlineOf(await bytesOf(path, file, LARGEST_STACK)).imports) {
      imported.add(find({ kind: "import", name: resolve("", it.path) }, path, picked));
    }
  }
  const roots = stacks.filter((path) => !imported.has(path));
  return roots.length > 0 ? roots : stacks;
}
