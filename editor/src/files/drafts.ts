// Keeps documents in the browser. A tab writes only to a draft whose lock it holds, so tabs never overwrite each other.
import { createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";
import { complain, getState, subscribe, type Attachments, type Document } from "../document/state";

export type Draft = Omit<Document, "files"> & { time: number };

const store = createStore("noiseloom-editor", "drafts");
/** Attachments may be large, so they have an entry of their own that an edit of the text leaves alone. */
const filesKey = (id: string): string => `${id}/files`;
/** In session storage: the document of this tab when it was left. That is written at once, and the store only later. */
const LAST_OF_TAB = "noiseloom-editor";

export const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Takes the lock of a draft and returns how to release it, unless another tab has it or the page may not use locks. */
function lock(id: string): Promise<(() => void) | undefined> {
  if (!isSecureContext) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const hold = (held: Lock | null): Promise<void> | void => (held ? new Promise((release) => resolve(release)) : resolve(undefined));
    navigator.locks.request(id, { ifAvailable: true }, hold).catch(() => resolve(undefined));
  });
}

/** Newest first. */
export async function listDrafts(): Promise<Draft[]> {
  const ids = (await keys<string>(store)).filter((key) => !key.includes("/"));
  const drafts = await getMany<Draft | undefined>(ids, store);
  return drafts.filter((draft) => draft !== undefined).sort((a, b) => b.time - a.time);
}

/** Returns false if a tab has the draft open. */
export async function removeDraft(id: string): Promise<boolean> {
  const release = await lock(id);
  if (!release && isSecureContext) return false;
  await delMany([id, filesKey(id)], store).finally(release);
  return true;
}

let releaseOpen: (() => void) | undefined;
let written: Document | undefined;
let writing: Promise<void> | undefined;

const isKept = (): boolean => written === getState().document || !getState().document.wasEdited;

async function writeUntilCurrent(): Promise<void> {
  while (written !== getState().document) {
    const { document } = getState();
    const { files, ...draft } = document;
    const entries: [string, unknown][] = [[draft.id, { ...draft, time: Date.now() } satisfies Draft]];
    if (written?.id !== draft.id || written.files !== files) entries.push([filesKey(draft.id), files]);
    await setMany(entries, store);
    written = document;
  }
}

function write(): Promise<void> {
  writing ??= writeUntilCurrent()
    .catch(() => complain("This browser cannot keep your work, so save it before you leave."))
    .finally(() => (writing = undefined));
  return writing;
}

/** Lets go of the open document and takes over `next`, or a copy of it if another tab has it. */
export async function claim(next: Document): Promise<Document> {
  const { document } = getState();
  if (!isKept()) await write();
  if (!isKept() && document.text !== document.savedText) {
    throw new Error("This browser cannot keep your work. Save it before you open something else.");
  }
  releaseOpen?.();
  releaseOpen = await lock(next.id);
  if (releaseOpen) return next;
  const copy = { ...next, id: newId(), wasEdited: false };
  releaseOpen = await lock(copy.id);
  return copy;
}

export async function loadDraft(id: string): Promise<(Document & Draft) | undefined> {
  const [draft, files] = await Promise.all([get<Draft>(id, store), get<Attachments>(filesKey(id), store)]);
  return draft && { ...draft, files: files ?? new Map() };
}

/** What this tab had open before a reload, or else the newest draft. */
export async function lastDocument(): Promise<Document | undefined> {
  const left = JSON.parse(sessionStorage.getItem(LAST_OF_TAB) ?? "null") as Draft | null;
  const id = left?.id ?? (await listDrafts())[0]?.id;
  const stored = id === undefined ? undefined : await loadDraft(id);
  if (!left || (stored && stored.time > left.time)) return stored;
  return { ...left, files: stored?.files ?? new Map() };
}

/** Removes what was only looked at and is open no more. */
export async function pruneDrafts(): Promise<void> {
  for (const { id, wasEdited } of await listDrafts()) {
    if (!wasEdited && isSecureContext) await removeDraft(id);
  }
}

/** From now on, writes each change of the document. */
export function keepDrafts(): void {
  let seen = getState().document;
  const remember = (): void => {
    try {
      sessionStorage.setItem(LAST_OF_TAB, JSON.stringify({ ...seen, files: undefined, time: Date.now() }));
    } catch {
      // The store has the document too, or else the user has been told.
    }
  };
  subscribe(() => {
    const last = seen;
    seen = getState().document;
    if (seen === last) return;
    if (seen.id !== last.id) remember();
    void write();
  });
  addEventListener("beforeunload", (event) => {
    if (!isKept() && seen.text !== seen.savedText) event.preventDefault();
  });
  addEventListener("pagehide", () => seen.id && remember());
}
