// A diagram in the terms of @xyflow/react, and the open canvas for commands that come from outside it.
import { getViewportForBounds, Position as Side, type Edge, type Node, type NodeHandle, type ReactFlowInstance } from "@xyflow/react";
import type { Position } from "noiseloom";
import { getState, select } from "../document/state";
import type { Card, Diagram, Wire } from "./diagram";
import { CARD_WIDTH, freePlace, HEAD_HEIGHT, heightOf, portOffset } from "./layout";

export type FlowNode = Node<{ card: Card }, "card">;
export type FlowEdge = Edge<{ wire: Wire }>;

export const FIT = { padding: { x: "20px", top: "52px", bottom: "16px" }, maxZoom: 1 } as const;
export const LEAST_ZOOM = 0.03;
const HANDLE_SIDE = 10;

/** Ids end up in CSS selectors, where a name's quotes would break them. */
export const idOf = encodeURIComponent;
export const nameOfId = decodeURIComponent;

function handlesOf({ ports }: Card): NodeHandle[] {
  const at = (x: number, y: number) => ({ x: x - HANDLE_SIDE / 2, y: y - HANDLE_SIDE / 2, width: HANDLE_SIDE, height: HANDLE_SIDE });
  return [
    { type: "source", position: Side.Right, ...at(CARD_WIDTH, HEAD_HEIGHT / 2) },
    ...ports.map((port, index): NodeHandle => ({ id: idOf(port.id), type: "target", position: Side.Left, ...at(0, portOffset(index)) })),
  ];
}

/** Nodes that are as in `last` are the same objects, so that React passes them over. */
export function flowNodes({ cards, positions }: Diagram, selection: readonly string[], last: FlowNode[]): FlowNode[] {
  const [before, chosen] = [new Map(last.map((node) => [node.id, node])), new Set(selection)];
  return cards.map((card) => {
    const [id, selected] = [idOf(card.name), chosen.has(card.name)];
    const old = before.get(id);
    const position = old?.dragging ? old.position : (positions.get(card.name) ?? { x: 0, y: 0 });
    if (old?.data.card === card) {
      const isSame = old.selected === selected && old.position.x === position.x && old.position.y === position.y;
      return isSame ? old : { ...old, selected, position };
    }
    // Sizes are given, not measured, so that cards off the screen need not be drawn.
    const size = { width: CARD_WIDTH, height: heightOf(card) };
    return { id, type: "card", data: { card }, position, selected, ...size, measured: size, handles: handlesOf(card), ariaLabel: card.title };
  });
}

export function flowEdges({ wires }: Diagram, selection: readonly string[], last: FlowEdge[]): FlowEdge[] {
  const [before, chosen] = [new Map(last.map((edge) => [edge.id, edge])), new Set(selection)];
  return wires.map((wire) => {
    const [source, target, targetHandle] = [idOf(wire.from), idOf(wire.to), idOf(wire.port.id)];
    const id = `${source} ${target} ${targetHandle}`;
    const className = [!wire.port.joins && "indirect", (chosen.has(wire.from) || chosen.has(wire.to)) && "lit"].filter(Boolean).join(" ");
    const old = before.get(id);
    if (old?.data?.wire.port === wire.port && old.className === className) return old;
    const isOwn = wire.port.joins !== undefined;
    return {
      id, source, target, targetHandle, className,
      data: { wire },
      selected: old?.selected,
      selectable: isOwn,
      reconnectable: isOwn && "target",
      ariaLabel: `Wire from ${wire.from} to ${wire.to}`,
    };
  });
}

export const canvas: {
  flow?: ReactFlowInstance<FlowNode, FlowEdge>;
  element?: HTMLElement | null;
  /** Where the pointer is on the screen, while it is over the canvas. */
  pointer?: Position;
} = {};

/** The place in the graph that is under the pointer. */
export const pointedPlace = (): Position | undefined => canvas.pointer && canvas.flow?.screenToFlowPosition(canvas.pointer);

/** A free place for a new card: at a point of the screen, or else in the middle of the canvas. */
export function placeForCard(point = canvas.pointer): Position {
  const { x = 0, y = 0, width = 0, height = 0 } = canvas.element?.getBoundingClientRect() ?? {};
  const wish = canvas.flow?.screenToFlowPosition(point ?? { x: x + (width - CARD_WIDTH) / 2, y: y + height / 3 }) ?? { x, y };
  const { cards, positions } = getState().diagram;
  return freePlace(wish, portOffset(5), cards, positions);
}

export const selectedWires = (): Wire[] => canvas.flow?.getEdges().flatMap((edge) => (edge.selected && edge.data ? [edge.data.wire] : [])) ?? [];

/** Shows all cards, once they stand at these positions. */
export function fit(positions = getState().diagram.positions): void {
  const boxes = getState().diagram.cards.map((card) => ({ x: 0, y: 0, ...positions.get(card.name), height: heightOf(card) }));
  const { width = 0, height = 0 } = canvas.element?.getBoundingClientRect() ?? {};
  if (boxes.length === 0 || width === 0) return;
  const [x, y] = [Math.min(...boxes.map((it) => it.x)), Math.min(...boxes.map((it) => it.y))];
  const [right, bottom] = [Math.max(...boxes.map((it) => it.x + CARD_WIDTH)), Math.max(...boxes.map((it) => it.y + it.height))];
  const bounds = { x, y, width: right - x, height: bottom - y };
  void canvas.flow?.setViewport(getViewportForBounds(bounds, width, height, LEAST_ZOOM, FIT.maxZoom, FIT.padding));
}

/** Pans to a card, unless it is in view. */
export function bringIntoView(name: string): void {
  const { flow, element } = canvas;
  const position = getState().diagram.positions.get(name);
  if (!flow || !element || !position) return;
  const middle = { x: position.x + CARD_WIDTH / 2, y: position.y + portOffset(2) };
  const [{ x, y }, box] = [flow.flowToScreenPosition(middle), element.getBoundingClientRect()];
  if (x < box.left || x > box.right || y < box.top || y > box.bottom) void flow.setCenter(middle.x, middle.y, { zoom: flow.getZoom() });
}

export function reveal(name: string): void {
  select([name]);
  bringIntoView(name);
}
