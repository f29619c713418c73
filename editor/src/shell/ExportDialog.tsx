import { Download } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Library } from "../document/library";
import { getState, preview, useEditor, viewedNode } from "../document/state";
import type { Language } from "../document/worker";
import { stemOf } from "../files/paths";
import { download } from "../files/transfer";
import { CopyButton } from "./CopyButton";
import { Dialog } from "./Dialog";

type Format = "png" | Language;
const FORMATS: Record<Format, { label: string; extension: string }> = {
  png: { label: "PNG", extension: "png" },
  glsl: { label: "GLSL", extension: "glsl" },
  wgsl: { label: "WGSL", extension: "wgsl" },
  hlsl: { label: "HLSL", extension: "hlsl" },
  rust: { label: "Rust", extension: "rs" },
};
/** Code may run to megabytes, of which the dialog shows this many characters. */
const LONGEST_SHOWN = 20_000;

interface Made {
  file?: Blob;
  picture?: string;
  code?: string;
  error?: string;
}

/** Makes the export while the dialog shows it. Compiling has a worker of its own, which leaving ends. */
function useExport(format: Format, dimensions: 2 | 3, output?: string): Made {
  const [made, setMade] = useState<Made>({});
  useEffect(() => {
    let isWanted = true;
    const compiler = format === "png" ? undefined : new Library();
    const make = async (): Promise<Made> => {
      if (format === "png" || !compiler) {
        const file = await preview.exportPng();
        return { file, picture: URL.createObjectURL(file) };
      }
      const { text, files } = getState().document;
      const code = await compiler.call("exportCode", text, files, format, dimensions, output);
      return { file: new Blob([code]), code };
    };
    void make().catch((error: Error) => ({ error: error.message })).then((result) => isWanted && setMade(result));
    return () => {
      isWanted = false;
      compiler?.stop();
      setMade({});
    };
  }, [format, dimensions, output]);
  return made;
}

export function ExportDialog(): ReactNode {
  const name = useEditor((state) => state.document.name);
  const viewed = useEditor(viewedNode);
  const [format, setFormat] = useState<Format>("png");
  const [dimensions, setDimensions] = useState<2 | 3>(3);
  const [isViewedOnly, setViewedOnly] = useState(false);
  const { file, picture, code, error } = useExport(format, dimensions, isViewedOnly ? viewed : undefined);
  return (
    <Dialog title="Export" className="export">
      <div className="dialog-bar">
        {(Object.keys(FORMATS) as Format[]).map((it) => (
          <button key={it} className="quiet" aria-pressed={it === format} onClick={() => setFormat(it)}>{FORMATS[it].label}</button>
        ))}
        <span className="spacer" />
        {format !== "png" && (
          <select aria-label="Outputs" value={Number(isViewedOnly)} onChange={(event) => setViewedOnly(event.target.value === "1")}>
            <option value={0}>The stack's outputs</option>
            <option value={1}>Only {viewed}</option>
          </select>
        )}
        {format !== "png" && format !== "rust" && (
          <select aria-label="Dimensions" value={dimensions} onChange={(event) => setDimensions(event.target.value === "2" ? 2 : 3)}>
            <option value={2}>2D</option>
            <option value={3}>3D</option>
          </select>
        )}
      </div>
      <div className="made">
        {picture && <img src={picture} alt="What the preview shows" onLoad={() => URL.revokeObjectURL(picture)} />}
        {code && <pre tabIndex={0}>{code.slice(0, LONGEST_SHOWN)}{code.length > LONGEST_SHOWN && "\n…"}</pre>}
        {error && <p className="nothing error" role="alert">{error}</p>}
        {!file && !error && <p className="nothing">Working…</p>}
      </div>
      <div className="dialog-bar">
        <span className="spacer" />
        {code && <CopyButton text={code} />}
        <button className="primary" disabled={!file} onClick={() => file && download(`${stemOf(name)}.${FORMATS[format].extension}`, file)}><Download />Download</button>
      </div>
    </Dialog>
  );
}
