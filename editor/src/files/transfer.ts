// Files into and out of the page.
import type { Picked } from "./gather";

const MOST_DROPPED = 20_000;

/** Asks the user for files. The answer is empty if they cancel. */
export function pick(options: { accept?: string[]; multiple?: boolean; folder?: boolean }): Promise<Picked> {
  const input = document.createElement("input");
  input.type = "file";
  input.accept = options.accept?.join() ?? "";
  input.multiple = options.multiple ?? false;
  input.webkitdirectory = options.folder ?? false;
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      resolve(new Map([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file])));
    };
    input.click();
  });
}

/** The files of a drop, with those in its folders. */
export async function dropped({ items }: DataTransfer): Promise<Picked> {
  const files = new Map<string, Blob>();
  const entries: FileSystemEntry[] = [];
  for (const item of items) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) entries.push(entry);
    else if (file) files.set(file.name, file);
  }
  for (const entry of entries) {
    if (entries.length > MOST_DROPPED) throw new Error(`That folder has more than ${MOST_DROPPED} files.`);
    if (entry.isFile) {
      files.set(entry.fullPath.slice(1), await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)));
      continue;
    }
    // A folder gives its entries in batches.
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const read = (): Promise<FileSystemEntry[]> => new Promise((done, fail) => reader.readEntries(done, fail));
    for (let batch = await read(); batch.length > 0; batch = await read()) entries.push(...batch);
  }
  return files;
}

export function download(name: string, content: Blob): void {
  const anchor = document.createElement("a");
  anchor.download = name;
  anchor.href = URL.createObjectURL(content);
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
