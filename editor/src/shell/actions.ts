// Every command with its name and keys: the one list behind the buttons, the keyboard and the help.
import {
  BoxSelect, ClipboardPaste, Copy, CopyPlus, Eye, FilePlus, FileText, FileUp, FolderOpen, Keyboard, LayoutGrid, Link, Maximize,
  Network, Pencil, Plus, Redo2, Save, Scissors, Share, SquareFunction, Trash2, Undo2, X, type LucideIcon,
} from "lucide-react";
import { arrange, copy, duplicate, nudge, paste, remove } from "../document/commands";
import { enter, travel } from "../document/session";
import { complain, getState, select, setState, type State } from "../document/state";
import { openBlank, openPicked, save, share } from "../files/open";
import { pick } from "../files/transfer";
import { fit, placeForCard, pointedPlace, selectedWires } from "../graph/flow";
import { openDialog } from "./dialogs";

/** The id of the inspector's field for a node's name. */
export const NAME_FIELD = "node-name";

export interface Action {
  label: string;
  icon: LucideIcon;
  /** "Ctrl" stands for Command too. */
  keys: string[];
  /** Absent if the browser's own event for these keys does the work. */
  run?: () => void;
  isEnabled?: (state: State) => boolean;
  /** Its keys work in a text field too. */
  isGlobal?: boolean;
}

const hasGraph = ({ analysis }: State): boolean => analysis !== undefined && !analysis.outline.error && !analysis.isTooLarge;
const hasFileNodes = (state: State): boolean => hasGraph(state) && state.scope === undefined && state.selection.length > 0;

function viewSelected(): void {
  const { diagram, selection } = getState();
  const card = diagram.cards.find((it) => it.hasPicture && selection.includes(it.name));
  if (card) setState({ viewed: card.name });
}

/** A field hands in what was typed when it loses the focus. */
function finishTyping(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  field.blur();
  field.focus();
}

const open = (options: Parameters<typeof pick>[0]) => (): void => void pick(options).then(openPicked, complain);

const actions = {
  gallery: { label: "Gallery", icon: LayoutGrid, keys: ["G"], run: () => openDialog({ kind: "gallery" }) },
  blank: { label: "New", icon: FilePlus, keys: [], run: openBlank },
  open: { label: "Open", icon: FileUp, keys: ["Ctrl+O"], run: open({ multiple: true }), isGlobal: true },
  openFolder: { label: "Open folder", icon: FolderOpen, keys: [], run: open({ folder: true }) },
  save: { label: "Save", icon: Save, keys: ["Ctrl+S"], run: () => (finishTyping(), save()), isGlobal: true },
  export: { label: "Export", icon: Share, keys: ["E"], run: () => openDialog({ kind: "export" }) },
  link: { label: "Link", icon: Link, keys: [], run: share },
  undo: { label: "Undo", icon: Undo2, keys: ["Ctrl+Z"], run: () => travel("undo"), isEnabled: (it) => it.history.past.length > 0, isGlobal: true },
  redo: { label: "Redo", icon: Redo2, keys: ["Ctrl+Shift+Z", "Ctrl+Y"], run: () => travel("redo"), isEnabled: (it) => it.history.future.length > 0, isGlobal: true },
  add: { label: "Add node", icon: Plus, keys: ["A"], run: () => openDialog({ kind: "palette", position: placeForCard() }), isEnabled: hasGraph },
  view: { label: "Preview the node", icon: Eye, keys: ["V"], run: viewSelected },
  rename: { label: "Rename", icon: Pencil, keys: ["F2"], run: () => document.querySelector<HTMLInputElement>(`#${NAME_FIELD}`)?.select() },
  remove: { label: "Delete", icon: Trash2, keys: ["Delete", "Backspace"], run: () => remove(selectedWires()), isEnabled: hasGraph },
  selectAll: { label: "Select all", icon: BoxSelect, keys: ["Ctrl+A"], run: () => select(getState().diagram.cards.map((card) => card.name)) },
  leave: { label: "Deselect, or leave a function", icon: X, keys: ["Escape"], run: () => (getState().selection.length > 0 || !getState().scope ? select([]) : enter()) },
  copy: { label: "Copy", icon: Copy, keys: ["Ctrl+C"], run: () => copy(false) },
  cut: { label: "Cut", icon: Scissors, keys: ["Ctrl+X"], run: () => copy(true) },
  paste: { label: "Paste", icon: ClipboardPaste, keys: ["Ctrl+V"] },
  duplicate: { label: "Duplicate", icon: CopyPlus, keys: ["Ctrl+D"], run: duplicate },
  makeFunction: { label: "Make function", icon: SquareFunction, keys: ["Ctrl+G"], run: () => openDialog({ kind: "function" }), isEnabled: hasFileNodes },
  arrange: { label: "Arrange", icon: Network, keys: ["L"], run: () => fit(arrange()), isEnabled: hasGraph },
  fit: { label: "Fit to view", icon: Maximize, keys: ["F"], run: () => fit() },
  text: { label: "Text", icon: FileText, keys: ["T"], run: () => setState({ isTextOpen: !getState().isTextOpen }) },
  keys: { label: "Keys", icon: Keyboard, keys: ["?"], run: () => openDialog({ kind: "keys" }) },
} satisfies Record<string, Action>;

export type ActionName = keyof typeof actions;
export const ACTIONS: Record<ActionName, Action> = actions;

const isTyping = (target: EventTarget | null): boolean =>
  target instanceof Element && target.closest("input:not([type=range]), textarea, select, [contenteditable]") !== null;

function keysOf({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  // On a keyboard with another script, a letter goes by its place.
  const name = key.length > 1 ? key : /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace("Key", "");
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && /^[A-Z]/.test(name) && "Shift", name].filter(Boolean).join("+");
}

/** In the graph's units, as far as it moves a card that has the focus. */
const NUDGE = 5;
const ARROWS: Record<string, [number, number]> = { ArrowLeft: [-NUDGE, 0], ArrowRight: [NUDGE, 0], ArrowUp: [0, -NUDGE], ArrowDown: [0, NUDGE] };

export function listenToKeys(): void {
  // A selection that was pasted or added does not have the focus, so the graph does not see these keys.
  let nudging = Symbol();
  addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    const isIdle = event.target instanceof Element && event.target.matches("body, .graph-tools *, .graph *");
    if (arrow && isIdle && !event.defaultPrevented) nudge(...arrow, nudging);
    else nudging = Symbol();
  });
  addEventListener("keydown", (event) => {
    const keys = keysOf(event);
    const action = Object.values(ACTIONS).find((it) => it.keys.includes(keys));
    if (!action?.run || event.defaultPrevented || getState().dialog || (isTyping(event.target) && !action.isGlobal)) return;
    if (action === ACTIONS.copy && getSelection()?.toString()) return;
    event.preventDefault();
    // Undo waits its turn behind edits that are under way, which the history does not show yet.
    if (action.isGlobal || (action.isEnabled?.(getState()) ?? true)) action.run();
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    if (text && !event.defaultPrevented && !isTyping(event.target) && !getState().dialog) paste(text, pointedPlace());
  });
}
