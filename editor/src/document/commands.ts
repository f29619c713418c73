// What the user can do to the graph. Each command is one step of the history.
import type { Edit, Position, Value } from "noiseloom";
import { nodeName, type Port, type Wire } from "../graph/diagram";
import { layOut } from "../graph/layout";
import { library } from "./library";
import { apply, applyNow, enqueue, rewrite } from "./session";
import { getState, select, setState, tell } from "./state";

/** The type that the palette offers for an entry of `[params]`. */
export const PARAMETER = "param";

/** Stores the positions that were only laid out, so that the rest stays put once the user places a card. */
function pin(moved: ReadonlyMap<string, Position> = new Map()): Edit {
  const { diagram, scope } = getState();
  const unstored = [...diagram.positions].filter(([name, at]) => diagram.unstored.get(name) === at);
  return { op: "move", positions: new Map([...unstored, ...moved]), scope };
}

export function move(positions: ReadonlyMap<string, Position>, gesture?: symbol): void {
  apply([pin(positions)], gesture);
}

export function nudge(right: number, down: number, gesture: symbol): void {
  const { diagram, selection } = getState();
  const moved = [...diagram.positions].filter(([name]) => selection.includes(name));
  if (moved.length > 0) move(new Map(moved.map(([name, { x, y }]) => [name, { x: x + right, y: y + down }])), gesture);
}

/** Lays all cards out afresh, and returns where they will stand. */
export function arrange(): ReadonlyMap<string, Position> {
  const { cards, wires } = getState().diagram;
  const positions = layOut(cards, wires);
  move(positions);
  return positions;
}

function connection(from: string, card: string, { joins }: Pick<Port, "joins">): Edit[] {
  const place = { node: nodeName(card), scope: getState().scope };
  const source = getState().diagram.cards.find((it) => it.name === from);
  if (source?.kind === "import") throw new Error(`To read a node of this file, type ${source.title}.NAME into the input.`);
  if (!joins) return [];
  const { path, replacing, extending, isName, tableKey } = joins;
  if (tableKey !== undefined) {
    return [
      { op: "set", ...place, path, value: { [tableKey]: 0 } },
      { op: "connect", ...place, path: [...path, tableKey], from },
    ];
  }
  if (extending !== undefined) {
    // The library puts the name in, as it knows when one needs quotes and whether it makes a cycle.
    const [first, slot] = ["old_input_of_this_sum", "new_input_of_this_sum"];
    const sum = isName ? first : /[<>=]/.test(extending) ? `(${extending})` : extending;
    return [
      { op: "set", ...place, path, value: `${sum} + ${slot}` },
      ...(isName ? [{ op: "connect", ...place, path, from: extending, replacing: first } as const] : []),
      { op: "connect", ...place, path, from, replacing: slot },
    ];
  }
  return [{ op: "connect", ...place, path, from, replacing }];
}

function disconnection({ to, port }: Wire): Edit[] {
  if (!port.joins) return [];
  return [{ op: "disconnect", node: nodeName(to), path: port.joins.path, from: port.joins.replacing, scope: getState().scope }];
}

/** Connects `from` to a port, in place of the wire `moved` if there is one. */
export function connect(from: string, card: string, port: Port, moved?: Wire): void {
  const isSameInput = moved?.to === card && JSON.stringify(moved.port.joins?.path) === JSON.stringify(port.joins?.path);
  // The wire is back on its own dot, or on the `+` of an expression that has it already.
  if (isSameInput && (moved.port.id === port.id || port.joins?.extending !== undefined)) return;
  // The old end goes first, since within one expression cutting its name would cut the new end too.
  enqueue(() => applyNow([...(moved ? disconnection(moved) : []), ...connection(moved?.port.carries ?? from, card, port)]));
}

const currentOutputs = (): Promise<string[]> => library.call("outputsOf", getState().document.text);

/** The end of a wire that was dropped on the empty canvas. */
export type LooseEnd = { from: string } | { card: string; port: Port };

export function addNode(type: string, values: Record<string, Value>, position: Position, end?: LooseEnd): void {
  enqueue(async () => {
    const { document, scope, analysis } = getState();
    const isParameter = type === PARAMETER;
    const name = await library.call("freeName", document.text, isParameter ? "amount" : type, scope);
    const edits: Edit[] = [
      pin(),
      isParameter
        ? { op: "param", name, default: 0.5, range: [0, 1], position }
        : { op: "add", name, type, values, position, scope },
    ];
    if (end && "port" in end) edits.push(...connection(name, end.card, end.port));
    const input = analysis?.types.find((it) => it.name === type)?.keys.find((key) => key.type.kind === "input");
    if (end && "from" in end && input) {
      edits.push(...connection(end.from, name, { joins: { path: [input.name] } }));
      // A chain grows at its end, and the preview should follow.
      const outputs = scope === undefined ? await currentOutputs() : [];
      if (outputs.length === 1 && outputs[0] === end.from) edits.push({ op: "outputs", names: [name] });
    }
    await applyNow(edits);
    select([name]);
  });
}

/** The selected cards that this file or function defines. */
function ownSelection(): string[] {
  const { diagram, selection } = getState();
  return diagram.cards.filter((card) => card.isOwn && selection.includes(card.name)).map((card) => card.name);
}

/** Makes edits that remove nodes, and returns a sentence on the outputs if they changed. */
async function removeNow(edits: Edit[]): Promise<string | undefined> {
  const before = await currentOutputs();
  await applyNow(edits);
  const after = await currentOutputs();
  if (before.every((name) => after.includes(name))) return undefined;
  if (after.length === 0) return "The stack has no output now.";
  return `The ${after.length === 1 ? "output is" : "outputs are"} now ${after.join(", ")}.`;
}

export function remove(wires: readonly Wire[] = [], names = ownSelection()): void {
  const edits = wires.flatMap(disconnection);
  if (names.length > 0) edits.push({ op: "remove", names, scope: getState().scope });
  if (edits.length === 0) return;
  enqueue(async () => {
    const change = await removeNow(edits);
    if (change) tell(change);
  });
}

export function rename(name: string, to: string): void {
  enqueue(async () => {
    const { diagram, scope, viewed } = getState();
    const position = diagram.unstored.get(name);
    await applyNow([{ op: "rename", name, to, scope }]);
    setState({
      selection: getState().selection.map((it) => (it === name ? to : it)),
      viewed: viewed === name && scope === undefined ? to : viewed,
      diagram: position ? { ...diagram, unstored: new Map(diagram.unstored).set(to, position) } : diagram,
    });
  });
}

export function toggleOutput(name: string): void {
  const outputs = getState().analysis?.outline.outputs ?? [];
  apply([{ op: "outputs", names: outputs.includes(name) ? outputs.filter((it) => it !== name) : [...outputs, name] }]);
}

export function makeFunction(name: string): void {
  apply([{ op: "function", names: ownSelection(), name, files: getState().document.files }]);
}

function requireFileScope(): void {
  if (getState().scope !== undefined) throw new Error("Inside a function, copy and paste nodes in the text pane.");
}

async function copied(names: string[]): Promise<string> {
  requireFileScope();
  return library.call("copy", await library.call("edit", getState().document.text, pin()), names);
}

async function pasteNow(nodes: string, at?: Position): Promise<void> {
  requireFileScope();
  let names: string[] = [];
  await rewrite(async (text) => {
    const pasted = await library.call("paste", await library.call("edit", text, pin()), nodes, at);
    names = pasted.names;
    if (names.length === 0) throw new Error("The clipboard holds no nodes.");
    return pasted.text;
  });
  select(names);
}

export function copy(andRemove: boolean): void {
  const names = ownSelection();
  if (names.length === 0) return;
  enqueue(async () => {
    await navigator.clipboard.writeText(await copied(names));
    const change = andRemove ? await removeNow([{ op: "remove", names }]) : undefined;
    tell(`${andRemove ? "Cut" : "Copied"} ${names.length === 1 ? names[0] : `${names.length} nodes`}. ${change ?? ""}`);
  });
}

export function paste(nodes: string, at?: Position): void {
  enqueue(() => pasteNow(nodes, at));
}

export function duplicate(): void {
  const names = ownSelection();
  if (names.length > 0) enqueue(async () => pasteNow(await copied(names)));
}
