// The seed, level of detail and parameters, which stand under the preview.
import type { Lod, Param, Value } from "noiseloom";
import type { ReactNode } from "react";
import { apply, override, tune } from "../document/session";
import { complain, getState, useEditor } from "../document/state";
import { SeedField, Slider, ValueField } from "./controls";
import { textOf } from "./values";

export function ParameterSlider({ label, parameter, isImported }: { label: string; parameter: Param; isImported?: boolean }): ReactNode {
  const { name, range: [low, high] } = parameter;
  const value = useEditor(({ document: { overrides = {} } }) => (Object.hasOwn(overrides, name) ? overrides[name] : undefined)) ?? parameter.default;
  const onChange = (next: Value | undefined, gesture?: symbol): void => {
    if (typeof next !== "number" || next < low || next > high) complain(`${name} must be a number from ${textOf(low)} to ${textOf(high)}.`);
    else if (isImported) override({ ...getState().document.overrides, [name]: next });
    else tune(name, next, gesture);
  };
  return (
    <div className="row" title={isImported ? "Of an imported file: the value is for the preview. This browser keeps it, but a saved file or a link does not." : undefined}>
      <span className="row-name">{label}</span>
      <Slider label={label} value={value} scaleOf={() => ({ low, high, kind: "linear" })} onChange={onChange} />
      <ValueField className="number" label={label} value={value} onChange={onChange} />
    </div>
  );
}

const setLod = (lod: Lod): void => apply([{ op: "lod", lod }]);

export function StackControls(): ReactNode {
  const analysis = useEditor((state) => state.analysis);
  if (!analysis) return <section className="stack-controls" />;
  const { seed, lod, params } = analysis.outline;
  const own = params.flatMap(({ name, default: value, range }) => (value !== undefined && range ? [{ name, default: value, range }] : []));
  const imported = analysis.params?.filter(({ name }) => name.includes(".") && !params.some((it) => it.name === name)) ?? [];
  return (
    <section className="stack-controls" aria-label="Seed and parameters">
      <div className="row">
        <span className="row-name">seed</span>
        <SeedField label="stack seed" value={seed} onChange={(next) => apply([{ op: "seed", seed: textOf(next ?? 0) }])} />
        <span className="row-name short" title="Level of detail: octaves that are too fine for the view fade out">LOD</span>
        <select aria-label="level of detail" value={typeof lod === "number" ? "spacing" : lod} onChange={({ target: { value } }) => setLod(value === "spacing" ? 1 : (value as Lod))}>
          <option>off</option>
          <option>auto</option>
          <option>spacing</option>
        </select>
        {typeof lod === "number" && (
          <ValueField className="number" label="spacing" value={lod} onChange={(next) => (typeof next === "number" ? setLod(next) : complain("The spacing must be a number."))} />
        )}
      </div>
      {own.map((it) => <ParameterSlider key={it.name} label={it.name} parameter={it} />)}
      {imported.map((it) => <ParameterSlider key={it.name} label={it.name} parameter={it} isImported />)}
    </section>
  );
}
