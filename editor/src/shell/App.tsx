import { ChevronLeft } from "lucide-react";
import { lazy, Suspense, type ReactNode } from "react";
import { enter } from "../document/session";
import { complain, preview, useEditor } from "../document/state";
import { openPicked, renameFile } from "../files/open";
import { dropped } from "../files/transfer";
import { GraphView } from "../graph/GraphView";
import { TextField } from "../inspector/controls";
import { Inspector } from "../inspector/Inspector";
import { StackControls } from "../inspector/StackControls";
import logo from "../logo.svg";
import { PreviewPanel, PreviewProvider } from "../preview";
import { ActionButton } from "./ActionButton";
import { Boundary } from "./Boundary";
import { Notice, ProblemBar } from "./messages";
import { OpenDialog } from "./OpenDialog";
import { Pane } from "./Pane";
import "./shell.css";

const TextPane = lazy(async () => ({ default: (await import("../text/TextPane")).TextPane }));

function TopBar(): ReactNode {
  const name = useEditor((state) => state.document.name);
  const isChanged = useEditor(({ document }) => document.text !== document.savedText);
  const isTextOpen = useEditor((state) => state.isTextOpen);
  return (
    <header className="top-bar">
      <title>{`${isChanged ? "• " : ""}${name ? `${name} – ` : ""}Noiseloom`}</title>
      <h1><img src={logo} alt="" />Noiseloom</h1>
      <ActionButton name="gallery" />
      <ActionButton name="blank" />
      <ActionButton name="open" />
      <ActionButton name="openFolder" look="icon" />
      <ActionButton name="save" />
      <hr />
      <ActionButton name="undo" look="icon" />
      <ActionButton name="redo" look="icon" />
      <div className="file-name">
        <TextField label="File name" text={name} onCommit={renameFile} />
        {isChanged && <span className="tag" title="Changed since it was opened or saved. This browser keeps the changes.">edited</span>}
      </div>
      <ActionButton name="text" isPressed={isTextOpen} />
      <hr />
      <ActionButton name="link" />
      <ActionButton name="export" />
      <ActionButton name="keys" look="icon" />
    </header>
  );
}

function GraphTools(): ReactNode {
  const scope = useEditor((state) => state.scope);
  return (
    <div className="graph-tools">
      <div>
        <ActionButton name="add" look="primary" />
        <ActionButton name="arrange" look="icon" />
        <ActionButton name="fit" look="icon" />
        <ActionButton name="makeFunction" look="icon" />
      </div>
      {scope !== undefined && (
        <div>
          <button className="quiet" onClick={() => enter()}><ChevronLeft />Back to the stack</button>
          <b>{scope}</b>
        </div>
      )}
    </div>
  );
}

function EmptyHint(): ReactNode {
  const hint = useEditor(({ analysis, diagram }) => {
    if (!analysis || diagram.cards.length > 0) return undefined;
    if (analysis.outline.error) return "The graph appears once the text is valid TOML.";
    if (analysis.isTooLarge) return "This stack has too many nodes or wires to draw. Edit it as text.";
    return "An empty stack. Press A or double-click to add a node, such as noise.";
  });
  return hint && <p className="empty-hint">{hint}</p>;
}

function Preview(): ReactNode {
  const viewed = useEditor((state) => state.viewed);
  return <div className="preview-box"><Boundary><PreviewPanel node={viewed} /></Boundary></div>;
}

function Text(): ReactNode {
  const id = useEditor((state) => (state.isTextOpen ? state.document.id : undefined));
  return id !== undefined && <Pane side="left" label="the text"><Boundary><Suspense><TextPane key={id} /></Suspense></Boundary></Pane>;
}

export function App(): ReactNode {
  return (
    <PreviewProvider engine={preview}>
      <div
        className="app"
        onDragOver={(event) => event.dataTransfer.types.includes("Files") && event.preventDefault()}
        onDrop={(event) => {
          if (!event.dataTransfer.types.includes("Files")) return;
          event.preventDefault();
          dropped(event.dataTransfer).then(openPicked, complain);
        }}
      >
        <TopBar />
        <main>
          <Text />
          <div className="middle">
            <div className="canvas">
              <GraphTools />
              <Boundary><GraphView /></Boundary>
              <EmptyHint />
              <Notice />
            </div>
            <ProblemBar />
            <Pane side="bottom" label="the inspector"><Boundary><Inspector /></Boundary></Pane>
          </div>
          <Pane side="right" label="the preview">
            <Preview />
            <StackControls />
          </Pane>
        </main>
        <OpenDialog />
      </div>
    </PreviewProvider>
  );
}
