// The rows of controls above and below the main view.
import { Layers2, Sun } from "lucide-react";
import type { ReactElement } from "react";
import { COLORMAPS, type Colormap } from "../colormaps";
import { useSignal } from "../hooks";
import type { Mode, Survey } from "../protocol";
import type { Signal } from "../signal";
import { AXIS_NAMES, axesOf, withCoordinate, withinWorld, type Axis, type Camera, type Section } from "../space";
import type { Choices, Look } from "./look";
import { NumberField } from "./NumberField";
import { roundToStep } from "./numbers";

const MODES: readonly [Mode, string, string][] = [
  ["map", "Map", "A flat picture. Drag to move, and scroll to zoom."],
  ["heightfield", "Heightfield", "The map's values as heights. Drag to orbit, and hold Shift to move."],
  ["mesh", "Mesh", "The surface of what lies above 0. Drag to orbit, and hold Shift to move."],
];
/** How far the slice's slider reaches to each side, in pixels of the first view. */
const SLICE_REACH = 256;

interface Props {
  look: Look;
  choose: (choices: Choices) => void;
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function ModeTabs({ look, choose }: Props): ReactElement {
  return (
    <div className="preview-tabs" role="group" aria-label="View">
      {MODES.map(([mode, name, help]) => (
        <button key={mode} className="quiet" title={help} aria-pressed={look.mode === mode} onClick={() => choose({ mode })}>{name}</button>
      ))}
    </div>
  );
}

export function StyleRow({ look: { mode, style, relief }, choose }: Props): ReactElement {
  const canShade = mode === "map" && style.colormap !== "ids";
  const hasRelief = mode === "heightfield" || (canShade && style.isShaded);
  return (
    <div className="preview-row">
      <select aria-label="Colour map" title="Colour map" value={style.colormap} onChange={(event) => choose({ colormap: event.target.value as Colormap })}>
        {COLORMAPS.map((name) => <option key={name} value={name}>{capitalised(name)}</option>)}
      </select>
      <button title="Light the values as hills" disabled={!canShade} aria-pressed={canShade && style.isShaded} onClick={() => choose({ isShaded: !style.isShaded })}>
        <Sun /> Shade
      </button>
      <label className="preview-slider">
        <span>Relief</span>
        <input type="range" min={-3} max={3} step={0.1} disabled={!hasRelief} value={relief} onChange={(event) => choose({ relief: event.target.valueAsNumber })} />
      </label>
    </div>
  );
}

function moveTo(camera: Signal<Camera>, axis: Axis, value: number): void {
  const { center, step } = camera.get();
  camera.set(withinWorld({ center: withCoordinate(center, axis, value), step }));
}

export function SectionRow({ look: { section }, choose, survey, camera }: Props & { survey: Survey; camera: Signal<Camera> }): ReactElement {
  const [{ center }, { depth }] = [useSignal(camera), axesOf(section)];
  const [home, { step }] = [survey.camera.center[depth], survey.camera];
  const canSlice = section.plane !== "globe";
  return (
    <div className="preview-row">
      <select aria-label="Plane" title="Plane" value={section.plane} onChange={(event) => choose({ plane: event.target.value as Section["plane"] })}>
        {["xy", "xz", "yz"].map((plane) => <option key={plane} value={plane}>Plane {plane}</option>)}
        {section.radius > 0 && <option value="globe">Globe</option>}
      </select>
      <button title="Cut through the 3D noise, in place of the plane's 2D noise" disabled={!canSlice} aria-pressed={section.isSlice} onClick={() => choose({ isSlice: !section.isSlice })}>
        <Layers2 /> Slice
      </button>
      <label className="preview-slider">
        <span>Depth</span>
        <input
          type="range"
          min={home - SLICE_REACH * step}
          max={home + SLICE_REACH * step}
          step={step}
          disabled={!section.isSlice}
          value={center[depth]}
          onChange={(event) => moveTo(camera, depth, event.target.valueAsNumber)}
        />
      </label>
    </div>
  );
}

export function CenterRow({ look: { mode, section }, camera }: { look: Look; camera: Signal<Camera> }): ReactElement | null {
  const { center, step } = useSignal(camera);
  if (section.plane === "globe") return null;
  const isIn3d = mode === "mesh" || section.isSlice;
  return (
    <div className="preview-row preview-center">
      Centre
      {([0, 1, 2] as const).filter((axis) => isIn3d || axis !== axesOf(section).depth).map((axis) => (
        <label key={axis}>
          {AXIS_NAMES[axis]}
          <NumberField label={`Centre ${AXIS_NAMES[axis]}`} value={roundToStep(center[axis], step / 100)} onChange={(value) => moveTo(camera, axis, value)} />
        </label>
      ))}
    </div>
  );
}
