// Whichever dialog is open, and the small ones themselves.
import { useState, type ReactNode } from "react";
import { makeFunction } from "../document/commands";
import { useEditor } from "../document/state";
import { ACTIONS } from "./actions";
import { CopyButton } from "./CopyButton";
import { Dialog } from "./Dialog";
import { closeDialog } from "./dialogs";
import { ExportDialog } from "./ExportDialog";
import { Gallery } from "./Gallery";
import { Palette } from "./Palette";
import "./dialogs.css";

function FunctionDialog(): ReactNode {
  const [name, setName] = useState("");
  const make = (): void => {
    closeDialog();
    makeFunction(name.trim());
  };
  return (
    <Dialog title="Make a function">
      <form className="dialog-body" onSubmit={(event) => (event.preventDefault(), make())}>
        <p>The selected nodes move into a function, and one call takes their place.</p>
        <div className="row">
          <input data-focus required aria-label="Name of the function" placeholder="Name" spellCheck={false} value={name} onChange={(event) => setName(event.target.value)} />
          <button className="primary">Make</button>
        </div>
      </form>
    </Dialog>
  );
}

function LinkDialog({ link }: { link: string }): ReactNode {
  return (
    <Dialog title="Link to this stack">
      <div className="dialog-body">
        <p>The link itself holds the stack with its imports and grids. Nothing is uploaded.</p>
        <div className="row">
          <input readOnly aria-label="Link" value={link} onFocus={(event) => event.target.select()} />
          <CopyButton text={link} />
        </div>
      </div>
    </Dialog>
  );
}

function ChooseDialog({ paths, choose }: { paths: string[]; choose: (path: string) => void }): ReactNode {
  return (
    <Dialog title="Which stack?">
      <div className="dialog-body choices">
        {paths.map((path) => <button key={path} className="quiet" onClick={() => (closeDialog(), choose(path))}>{path}</button>)}
      </div>
    </Dialog>
  );
}

const GESTURES: [string, string[]][] = [
  ["Go to the next node, and select it", ["Tab", "Enter"]],
  ["Move the selection", ["Arrows"]],
  ["Select several", ["Shift+click", "Shift+drag"]],
  ["Add a node there", ["Double-click"]],
];

function KeysDialog(): ReactNode {
  const actions = Object.values(ACTIONS).flatMap(({ label, keys }): typeof GESTURES => (keys.length > 0 ? [[label, keys]] : []));
  return (
    <Dialog title="Keys" className="keys-help">
      <dl className="dialog-body">
        {[...actions, ...GESTURES].map(([label, keys]) => (
          <div key={label}><dt>{label}</dt><dd>{keys.map((key) => <kbd key={key}>{key}</kbd>)}</dd></div>
        ))}
      </dl>
    </Dialog>
  );
}

export function OpenDialog(): ReactNode {
  const dialog = useEditor((state) => state.dialog);
  if (!dialog) return undefined;
  switch (dialog.kind) {
    case "palette":
      return <Palette {...dialog} />;
    case "choose":
      return <ChooseDialog {...dialog} />;
    case "link":
      return <LinkDialog {...dialog} />;
    case "gallery":
      return <Gallery />;
    case "export":
      return <ExportDialog />;
    case "function":
      return <FunctionDialog />;
    case "keys":
      return <KeysDialog />;
  }
}
