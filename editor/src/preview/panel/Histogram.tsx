import type { Range } from "noiseloom";
import { useEffect, useRef, type ReactElement } from "react";
import { colorer, cssColor, mix } from "../colormaps";
import type { Style } from "../paint";
import type { Signal } from "../signal";
import { clamp } from "../space";
import { NumberField } from "./NumberField";

/** The canvas's pixels, and the rows at its foot that show the colour map. */
const [WIDTH, HEIGHT, LEGEND] = [768, 80, 12];
const BINS = 96;

function draw(canvas: HTMLCanvasElement, samples: ArrayLike<number>, { colormap, range }: Style): void {
  // Each id has a bar of its own.
  const isIds = colormap === "ids" && range[1] - range[0] < BINS;
  const [low, high] = isIds ? [Math.round(range[0]) - 0.5, Math.round(range[1]) + 0.5] : range;
  const counts = new Uint32Array(isIds ? high - low : BINS);
  for (let index = 0; index < samples.length; index++) {
    const bin = clamp(Math.floor((((samples[index] ?? NaN) - low) / (high - low)) * counts.length), 0, counts.length - 1);
    if (bin >= 0) counts[bin] = (counts[bin] ?? 0) + 1;
  }
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return;
  // The end bins also hold all beyond the range, and would dwarf the others.
  const most = Math.max(...(isIds ? counts : counts.slice(1, -1))) || Math.max(...counts);
  const [colorOf, width] = [colorer(colormap, range), WIDTH / counts.length];
  context.clearRect(0, 0, WIDTH, HEIGHT);
  for (const [bin, count] of counts.entries()) {
    const color = colorOf(low + ((bin + 0.5) / counts.length) * (high - low));
    const height = Math.ceil(Math.min(count / most, 1) * (HEIGHT - LEGEND - 4));
    context.fillStyle = cssColor(color);
    context.fillRect(bin * width, HEIGHT - LEGEND, width + 1, LEGEND);
    // Paler, or dark colours would be lost on the panel.
    context.fillStyle = cssColor(mix(color, 0x98a1b3, 0.3));
    context.fillRect(bin * width + 1, HEIGHT - LEGEND - 4 - height, width - 2, height);
  }
}

interface Props {
  samples: Signal<ArrayLike<number>>;
  style: Style;
  onRange: (range: Range) => void;
}

/** How often each value occurs in the view, over the colour map and between the ends of its range. */
export function Histogram({ samples, style, onRange }: Props): ReactElement {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const redraw = (): void => void (ref.current && draw(ref.current, samples.get(), style));
    redraw();
    return samples.subscribe(redraw);
  }, [samples, style]);
  const [low, high] = style.range;
  const brief = (value: number): number => Number(value.toPrecision(6));
  return (
    <div className="preview-histogram">
      <NumberField label="Low end of the colours" value={brief(low)} onChange={(value) => value < high && onRange([value, high])} />
      <canvas ref={ref} width={WIDTH} height={HEIGHT} role="img" aria-label="Histogram of the values in view" />
      <NumberField label="High end of the colours" value={brief(high)} onChange={(value) => value > low && onRange([low, value])} />
    </div>
  );
}
