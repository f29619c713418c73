// Opening and saving. Whatever is opened becomes a new draft, and the one before it stays in the browser.
import type { Encoding } from "noiseloom";
import { library } from "../document/library";
import { applyNow, commit, enqueue, show } from "../document/session";
import { complain, getState, setState, tell, type Attachments, type Document, type StackFile } from "../document/state";
import { openDialog } from "../shell/dialogs";
import { claim, keepDrafts, lastDocument, loadDraft, newId, pruneDrafts } from "./drafts";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples";
import type { Need, Picked } from "./gather";
import { filesOfLink, isLink, linkTo } from "./link";
import { extensionOf, GRID_EXTENSIONS, nameOf, stemOf } from "./paths";
import { download, pick } from "./transfer";

const LONGEST_NAME = 200;

async function switchTo(next: Document): Promise<void> {
  const last = getState().document;
  show(await claim(next));
  if (last.wasEdited && last.text !== last.savedText) tell(`Your changes to ${last.name} are kept in the gallery.`);
  // Storage that does not work is reported when the document is written.
  pruneDrafts().catch(() => undefined);
}

const openFile = (file: StackFile): Promise<void> => switchTo({ ...file, id: newId(), savedText: file.text, wasEdited: false });
const openText = (name: string, text: string): Promise<void> => openFile({ name, text, encoding: "utf-8", files: new Map() });

export function openBlank(): void {
  enqueue(async () => openText("untitled.toml", await library.call("emptyStack")));
}

function openExampleNow(name: string): Promise<void> {
  return openText(`${name}.toml`, EXAMPLES.find((it) => it.name === name)?.text ?? "");
}

export function openExample(name: string): void {
  enqueue(() => openExampleNow(name));
}

export function openDraft(id: string): void {
  enqueue(async () => {
    if (id === getState().document.id) return;
    const draft = await loadDraft(id);
    if (!draft) throw new Error("That draft was removed in another tab.");
    await switchTo(draft);
  });
}

async function warnOfUtf16(): Promise<void> {
  const { name, text, files, encoding } = getState().document;
  const isOwn = encoding.startsWith("utf-16");
  const imports = await library.call("utf16Imports", text, files);
  const advice = [isOwn && `Once you change ${name}, it is saved as UTF-8.`, imports.length > 0 && `Convert ${imports.join(", ")} to UTF-8.`];
  if (advice.some(Boolean)) complain(["The library and the command line refuse files in UTF-16.", ...advice].filter(Boolean).join(" "));
}

async function attach(files: Attachments, gesture?: symbol): Promise<void> {
  commit({ files }, gesture);
  await warnOfUtf16();
}

async function openAmong(path: string, picked: Picked): Promise<void> {
  const stack = await library.call("readStack", path, picked.get(path) ?? new Blob());
  await openFile({ ...stack, files: await library.call("gather", stack.text, path, picked) });
  await warnOfUtf16();
}

/** Opens the stack among these files, with the others that it needs. If there is none, they are for the open stack. */
export function openPicked(picked: Picked): void {
  if (picked.size === 0) return;
  enqueue(async () => {
    const paths = await library.call("findStacks", picked);
    if (paths.length > 1) return openDialog({ kind: "choose", paths, choose: (path) => enqueue(() => openAmong(path, picked)) });
    const [only = ""] = picked.keys();
    const main = paths[0] ?? (picked.size === 1 && !GRID_EXTENSIONS.includes(extensionOf(only)) ? only : undefined);
    if (main !== undefined) return openAmong(main, picked);

    const { text, files } = getState().document;
    const gridOf = (path: string): string[] => (GRID_EXTENSIONS.includes(extensionOf(path)) ? [stemOf(path)] : []);
    const renewed = new Set([...picked.keys()].flatMap(gridOf));
    const others = new Map([...files].filter(([path]) => !gridOf(path).some((grid) => renewed.has(grid))));
    const gathered = await library.call("gather", text, "", picked, others);
    if (gathered.size === others.size) throw new Error("That is no stack file or Godot resource, and no grid that this stack reads.");
    commit({ files: gathered });
  });
}

/** Asks for the file of one import or grid, whatever its name. */
export async function supply({ kind, name, file }: Need): Promise<void> {
  const [chosen] = await pick({ accept: kind === "grid" ? GRID_EXTENSIONS : [".toml"] });
  if (!chosen) return;
  const path = kind === "grid" ? name + extensionOf(chosen[0]) : name;
  enqueue(async () => {
    const { text, files } = getState().document;
    const others = new Map([...files].filter(([it]) => it !== file));
    const gathered = await library.call("gather", text, "", new Map([[path, chosen[1]]]), others);
    if (gathered.size === others.size) throw new Error(`A grid is read from ${GRID_EXTENSIONS.join(", ")}, not from ${chosen[0]}.`);
    await attach(gathered);
  });
}

/** Asks for a stack file, and imports it under its own name. If it is imported already, it is read anew. */
export async function addImport(): Promise<void> {
  const picked = await pick({ accept: [".toml"] });
  const [path] = picked.keys();
  if (path === undefined) return;
  enqueue(async () => {
    const name = stemOf(path).replace(/\W/g, "_").replace(/^(?=\d)/, "_");
    const isOther = getState().analysis?.outline.imports.some((it) => it.name === name && it.path !== nameOf(path));
    if (isOther) throw new Error(`There already is an import "${name}".`);
    // What is left of a deleted import may be out of date, and so may the files that it needed.
    const before = getState().document;
    const others = new Map([...(await library.call("needed", before.text, before.files))].filter(([it]) => it !== nameOf(path)));
    const step = Symbol();
    await applyNow([{ op: "put", path: ["imports", name], value: nameOf(path) }], step);
    await attach(await library.call("gather", getState().document.text, "", picked, others), step);
  });
}

/** The library's loader refuses UTF-16, so only a file that was not changed stays in it. */
const encodingOf = ({ text, savedText, encoding }: Document): Encoding => (text !== savedText && encoding.startsWith("utf-16") ? "utf-8" : encoding);

const bytesOf = (document: Document): Promise<Uint8Array> => library.call("encodeFile", { text: document.text, encoding: encodingOf(document) });

export function renameFile(wanted: string): void {
  const name = nameOf(wanted.trim()).slice(0, LONGEST_NAME) || "untitled";
  setState({ document: { ...getState().document, name: extensionOf(name) === ".toml" ? name : `${name}.toml` } });
}

export function save(): void {
  enqueue(async () => {
    const { document } = getState();
    download(document.name, new Blob([(await bytesOf(document)) as Uint8Array<ArrayBuffer>]));
    setState({ document: { ...getState().document, savedText: document.text, encoding: encodingOf(document) } });
  });
}

/** Saves an import or a grid, which someone who got the stack by a link has nowhere else. */
export function saveAttachment(path: string): void {
  const bytes = getState().document.files.get(path);
  if (bytes) download(nameOf(path), new Blob([bytes as Uint8Array<ArrayBuffer>]));
}

export function share(): void {
  enqueue(async () => {
    const { document } = getState();
    const files = await library.call("needed", document.text, document.files);
    openDialog({ kind: "link", link: await linkTo([[document.name, await bytesOf(document)], ...files]) });
  });
}

/** Opens the link in the address, and takes it out of there so that a reload keeps the edits that follow. */
async function openLink(): Promise<void> {
  const { hash } = location;
  if (!isLink(hash)) return;
  try {
    const files = await filesOfLink(hash);
    const [main = ""] = files.keys();
    await openAmong(main, files);
    // A link names its own file, and must not get to choose what kind of file is saved.
    renameFile(getState().document.name);
  } finally {
    history.replaceState(null, "", location.pathname + location.search);
  }
}

/** Opens the first document: that of a link, the last one, or an example. */
export function start(): void {
  keepDrafts();
  addEventListener("hashchange", () => enqueue(openLink));
  enqueue(async () => {
    await openLink().catch(complain);
    if (getState().document.id) return;
    const last = await lastDocument().catch(() => undefined);
    await (last ? switchTo(last) : openExampleNow(FIRST_EXAMPLE));
  });
}
