import {
  ReactFlow, ReactFlowProvider, SelectionMode, useReactFlow, useViewportStore,
  type Connection, type EdgeChangeset, type FinalConnectionState, type NodeChangeset,
} from "@xyflow/react";
import { useEffect, useLayoutEffect, useMemo, useRef, useState, type CSSProperties, type ReactNode } from "react";
import { connect, move, remove } from "../document/commands";
import { enter } from "../document/session";
import { getState, select, setState, useEditor, useProblem } from "../document/state";
import { openDialog } from "../shell/dialogs";
import { CardNode, FarContext, ProblemContext } from "./CardNode";
import type { Card, Port, Wire } from "./diagram";
import { bringIntoView, canvas, fit, FIT, flowEdges, flowNodes, LEAST_ZOOM, nameOfId, placeForCard, type FlowEdge, type FlowNode } from "./flow";
import { CARD_WIDTH, HEAD_HEIGHT, PICTURE_SIDE, PORT_HEIGHT } from "./layout";
import { WireEdge } from "./WireEdge";
import "@xyflow/react/base.css";
import "./graph.css";

const NODE_TYPES = { card: CardNode };
const EDGE_TYPES = { default: WireEdge };
const FAR_ZOOM = 0.23;
const MULTIPLE_KEYS = ["Shift", "Control", "Meta"];
const SIZES = {
  "--head-height": `${HEAD_HEIGHT}px`,
  "--port-height": `${PORT_HEIGHT}px`,
  "--picture-side": `${PICTURE_SIDE}px`,
} as CSSProperties;

function portAt(node: string, handle: string | null | undefined): Port | undefined {
  const card = getState().diagram.cards.find((it) => it.name === nameOfId(node));
  return card?.ports.find((port) => port.id === nameOfId(handle ?? ""));
}

function onConnect({ source, target, targetHandle }: Connection, moved?: Wire): void {
  const port = portAt(target, targetHandle);
  if (port) connect(nameOfId(source), nameOfId(target), port, moved);
}

const isOnPane = (target: EventTarget | null): boolean => target instanceof Element && target.matches(".react-flow__pane");

/** A wire that ends on the empty canvas asks for a node to end at. */
function offerNode(event: MouseEvent | TouchEvent, { toHandle, fromHandle }: FinalConnectionState): void {
  if (toHandle || !fromHandle || !(event instanceof MouseEvent) || !isOnPane(event.target)) return;
  const [card, port] = [nameOfId(fromHandle.nodeId), portAt(fromHandle.nodeId, fromHandle.id)];
  const x = event.clientX - (port ? CARD_WIDTH * (canvas.flow?.getZoom() ?? 1) : 0);
  openDialog({ kind: "palette", position: placeForCard({ x, y: event.clientY }), end: port ? { card, port } : { from: card } });
}

function offerPalette(event: Pick<MouseEvent, "target" | "preventDefault">): void {
  if (!isOnPane(event.target)) return;
  event.preventDefault();
  openDialog({ kind: "palette", position: placeForCard() });
}

function openCard({ name, type, hasPicture }: Card): void {
  if (getState().analysis?.outline.functions.some((it) => it.name === type)) enter(type);
  else if (hasPicture) setState({ viewed: name });
}

function Canvas(): ReactNode {
  const diagram = useEditor((state) => state.diagram);
  const selection = useEditor((state) => state.selection);
  const isStale = useEditor((state) => state.analysis?.outline.error !== undefined);
  const [nodes, setNodes] = useState(() => flowNodes(diagram, selection, []));
  const [edges, setEdges] = useState(() => flowEdges(diagram, selection, []));
  useLayoutEffect(() => {
    setNodes((last) => flowNodes(diagram, selection, last));
    setEdges((last) => flowEdges(diagram, selection, last));
  }, [diagram, selection]);

  const flow = useReactFlow<FlowNode, FlowEdge>();
  useLayoutEffect(() => void (canvas.flow = flow), [flow]);

  // The view fits the canvas, also as that changes width, until the user pans or zooms.
  const [startsFitted] = useState(diagram.cards.length > 0);
  const isFitted = useRef(startsFitted);
  const width = useViewportStore((view) => view.width);
  useEffect(() => void (isFitted.current && fit()), [width]);
  const isFar = useViewportStore((view) => view.transform[2] < FAR_ZOOM);

  const [selected] = selection;
  const isNew = useRef(false);
  const isDrawn = diagram.positions.has(selected ?? "");
  useEffect(() => {
    if (isNew.current && isDrawn && selected !== undefined) bringIntoView(selected);
    isNew.current = selected !== undefined && !isDrawn;
  }, [selected, isDrawn]);

  const handlers = useMemo(() => {
    // A drag is one step of the history, and so is a run of arrow keys.
    let gesture = Symbol();
    let [isDragging, isReconnecting] = [false, false];
    return {
      onNodesChange(changes: NodeChangeset<FlowNode>): void {
        setNodes((last) => changes.applyTo(last));
        const chosen = new Set(getState().selection.filter((name) => getState().diagram.positions.has(name)));
        const picks = changes.getByType("select");
        for (const { id, selected: isChosen } of picks) chosen[isChosen ? "add" : "delete"](nameOfId(id));
        if (picks.length > 0) {
          gesture = Symbol();
          select([...chosen]);
        }
        const places = changes.getByType("position");
        const moved = places.flatMap(({ id, position, dragging }) =>
          position && !dragging ? [[nameOfId(id), { x: Math.round(position.x), y: Math.round(position.y) }] as const] : []);
        if (moved.length > 0) move(new Map(moved), isDragging ? undefined : gesture);
        isDragging = places.length > 0 ? moved.length === 0 : isDragging;
      },
      onEdgesChange: (changes: EdgeChangeset<FlowEdge>) => setEdges((last) => changes.applyTo(last)),
      onConnect: (connection: Connection) => onConnect(connection),
      onConnectEnd: (event: MouseEvent | TouchEvent, end: FinalConnectionState) => void (isReconnecting || offerNode(event, end)),
      onReconnectStart: () => void (isReconnecting = true),
      onReconnect: (edge: FlowEdge, connection: Connection) => onConnect(connection, edge.data?.wire),
      onReconnectEnd(_event: unknown, edge: FlowEdge, _type: unknown, end: FinalConnectionState): void {
        isReconnecting = false;
        if (!end.toHandle && edge.data) remove([edge.data.wire], []);
      },
      onNodeDoubleClick: (_event: unknown, node: FlowNode) => openCard(node.data.card),
      onMoveStart: (event: unknown) => void (isFitted.current &&= !event),
    };
  }, []);

  return (
    <FarContext value={isFar}>
      <ReactFlow
        {...handlers}
        className={`${isStale ? "stale" : ""} ${isFar ? "far-away" : ""}`}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        nodesDraggable={!isStale}
        nodesConnectable={!isStale}
        fitView={startsFitted}
        fitViewOptions={FIT}
        minZoom={LEAST_ZOOM}
        maxZoom={2}
        edgesFocusable={false}
        connectionRadius={24}
        deleteKeyCode={null}
        multiSelectionKeyCode={MULTIPLE_KEYS}
        selectionMode={SelectionMode.Partial}
        zoomOnDoubleClick={false}
        onlyRenderVisibleElements
        forceColorMode="dark"
        onDoubleClick={offerPalette}
        onPaneContextMenu={offerPalette}
      />
    </FarContext>
  );
}

/** A field must hand in what was typed before a click selects another node, and Ctrl+C is then for nodes. */
function leaveFields(): void {
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && !focused.closest(".graph")) focused.blur();
  getSelection()?.removeAllRanges();
}

export function GraphView(): ReactNode {
  const shown = useEditor(({ analysis, document, scope }) => analysis && `${document.id} ${scope ?? ""}`);
  const scope = useEditor((state) => state.scope);
  const { node, reason = "", scope: faultScope } = useProblem() ?? {};
  const fault = useMemo(() => (faultScope === scope && reason ? { node, reason, message: reason } : undefined), [node, reason, faultScope, scope]);
  return (
    <div
      className="graph"
      style={SIZES}
      ref={(element) => void (canvas.element = element)}
      onPointerMove={(event) => void (canvas.pointer = { x: event.clientX, y: event.clientY })}
      onPointerLeave={() => void (canvas.pointer = undefined)}
      onPointerDownCapture={leaveFields}
    >
      <ProblemContext value={fault}>
        {shown && <ReactFlowProvider key={shown}><Canvas /></ReactFlowProvider>}
      </ProblemContext>
    </div>
  );
}
