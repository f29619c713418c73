import { Priority, task, type Task } from "../pool";
import type { Revision } from "../protocol";
import { keyOf } from "../signal";
import { AXIS_NAMES, axesOf, nearestPowerOfTwo, panned, toPicture, toWorld, zoomed, type Grid } from "../space";
import { View, type Gesture, type Reading } from "../view";
import { coarseGridOver, nameOf, Patch, tilesOver, type Window } from "./patch";

/** Tiles that are kept after they have left the view. */
const SPARE_TILES = 96;
/** Milliseconds that a tile waits for the others. A frame for each would cost more than the tiles do. */
const TILE_WAIT = 100;

/** Patches that show the same values. An edit that changes those starts a new picture. */
interface Picture {
  identity: string;
  /** The section and the depth. */
  slice: string;
  /** The latest that is known to have these values. */
  revision: Revision;
  /** Which request brought it, to tell whether a result is older. */
  order: number;
  coarse: Patch;
  tiles: Map<string, Patch>;
}

/** An endless map: one coarse picture of the whole view, and then tiles of a sample for each pixel. */
export class MapView extends View {
  private picture?: Picture;
  private requests = 0;
  private revision?: Revision;
  private pendingDraw?: ReturnType<typeof setTimeout>;
  private pointer?: [right: number, down: number];

  drag({ right, down }: Gesture): void {
    const { section, camera } = this.subject;
    camera.set(panned(section, camera.get(), -right, -down));
  }

  zoom(factor: number, right: number, down: number): void {
    const { section, camera } = this.subject;
    camera.set(zoomed(section, camera.get(), factor, right, down));
  }

  point(place: [right: number, down: number] | undefined): void {
    this.pointer = place;
    this.report.reading.set(this.reading());
  }

  protected attempt(revision: Revision): string {
    return keyOf(revision.id, this.subject.section, this.subject.camera.get());
  }

  protected *tasks(revision: Revision): Iterable<Task> {
    this.revision = revision;
    const { window, step, depth, slice } = this.layout();
    const picture = this.current();
    const missing = picture ? tilesOver(window, step, depth).filter((grid) => !picture.tiles.has(nameOf(grid))) : [];
    if (!picture || (missing.length > 0 && !picture.coarse.covers(window))) {
      yield this.coarseTask(revision, coarseGridOver(window, step, depth), slice);
    }
    if (!picture) return;
    const { node, section } = this.subject;
    for (const grid of missing) {
      yield task<"grid">({
        key: `tile ${picture.identity} ${slice} ${nameOf(grid)}`,
        priority: Priority.detail,
        job: { kind: "grid", node, section, grid },
        revision,
        onResult: ({ values }) => {
          if (!values || picture !== this.picture) return;
          picture.tiles.set(nameOf(grid), new Patch(grid, values));
          if (missing.every((each) => picture.tiles.has(nameOf(each)))) this.redraw();
          else this.pendingDraw ??= setTimeout(() => this.redraw(), TILE_WAIT);
        },
        onProblem: this.onProblem(revision),
      });
    }
  }

  private coarseTask(revision: Revision, grid: Grid, slice: string): Task {
    const [{ node, section }, order] = [this.subject, ++this.requests];
    return task<"grid">({
      key: `coarse ${revision.id} ${node} ${slice} ${nameOf(grid)}`,
      priority: Priority.firstPicture,
      job: { kind: "grid", node, section, grid },
      revision,
      onResult: ({ identity, values }) => {
        // While a slider moves, each result is behind the document. It still is shown unless a later one has been.
        const shown = this.picture;
        if (!values || this.isDisposed || (shown && shown.order > order)) return;
        const fresh = { identity, slice, revision, order, coarse: new Patch(grid, values) };
        if (shown?.identity === identity && shown.slice === slice) Object.assign(shown, fresh);
        else this.picture = { ...fresh, tiles: new Map() };
        this.engine.yieldToFrame();
        this.redraw();
      },
      onProblem: this.onProblem(revision),
    });
  }

  /** The picture, unless it is out of date. */
  private current(): Picture | undefined {
    const { picture } = this;
    return picture && picture.revision === this.revision && picture.slice === this.layout().slice ? picture : undefined;
  }

  private layout(): { window: Window; step: number; depth: number; slice: string } {
    const { section } = this.subject;
    const camera = this.subject.camera.get();
    const { u, v, depth } = toPicture(section, camera.center);
    const [across, down] = [(this.width * camera.step) / 2, (this.height * camera.step) / 2];
    const window = { left: u - across, top: v - down, right: u + across, bottom: v + down };
    return { window, step: nearestPowerOfTwo(camera.step / this.density), depth, slice: keyOf(section, depth) };
  }

  protected draw(): "none" | "coarse" | "full" {
    clearTimeout(this.pendingDraw);
    this.pendingDraw = undefined;
    const { picture, canvas } = this;
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!picture || !context) return "none";
    const { window, step, depth } = this.layout();
    const wanted = tilesOver(window, step, depth).map((grid) => picture.tiles.get(nameOf(grid)));
    const tiles = wanted.filter((tile) => tile !== undefined);
    const isFull = tiles.length === wanted.length;
    // Until all have come, those of other zooms stand in, the finest on top.
    const others = [...picture.tiles.values()].filter((tile) => tile.grid.step !== step && tile.touches(window));
    const standIns = isFull ? [] : [picture.coarse, ...others].sort((a, b) => b.grid.step - a.grid.step);

    const scale = canvas.width / (window.right - window.left);
    const { style } = this.subject;
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingEnabled = style.colormap !== "ids";
    for (const patch of [...standIns, ...tiles]) {
      // Whole pixels, so that tiles meet without a seam.
      const [left, right] = [Math.round((patch.window.left - window.left) * scale), Math.round((patch.window.right - window.left) * scale)];
      const [top, bottom] = [Math.round((patch.window.top - window.top) * scale), Math.round((patch.window.bottom - window.top) * scale)];
      context.drawImage(patch.image(style), left, top, right - left, bottom - top);
    }

    if (isFull || tiles.length === 0) {
      const samples: number[] = [];
      for (const patch of isFull ? tiles : [picture.coarse]) patch.collect(window, isFull ? 4 : 1, samples);
      this.report.samples.set(samples);
    }
    this.report.reading.set(this.reading());
    forgetOldTiles(picture.tiles, tiles);
    return !this.current() ? "none" : isFull ? "full" : "coarse";
  }

  /** Only a tile has the values of the view's level of detail, so a coarse picture gives no reading. */
  private reading(): Reading | undefined {
    if (!this.pointer || !this.picture) return undefined;
    const [{ section }, camera, { step }] = [this.subject, this.subject.camera.get(), this.layout()];
    const { u, v } = toPicture(section, panned(section, camera, ...this.pointer).center);
    const tiles = [...this.picture.tiles.values()].filter((tile) => tile.grid.step === step);
    const sample = tiles.map((tile) => tile.sampleAt(u, v)).find((each) => each !== undefined);
    if (!sample || Number.isNaN(sample.value)) return undefined;
    if (section.plane === "globe") {
      const degrees = (distance: number): number => (distance / section.radius / Math.PI) * 180;
      const longitude = degrees(sample.u) - 360 * Math.round(degrees(sample.u) / 360);
      return { place: [["lon", Number(longitude.toFixed(4))], ["lat", Number(degrees(-sample.v).toFixed(4))]], value: sample.value };
    }
    const position = toWorld(section, camera.center, sample.u, sample.v);
    const axes = ([0, 1, 2] as const).filter((axis) => section.isSlice || axis !== axesOf(section).depth);
    return { place: axes.map((axis) => [AXIS_NAMES[axis], position[axis]]), value: sample.value };
  }
}

/** Drops the tiles that were last seen longest ago. */
function forgetOldTiles(tiles: Map<string, Patch>, visible: Patch[]): void {
  for (const tile of visible) {
    tiles.delete(nameOf(tile.grid));
    tiles.set(nameOf(tile.grid), tile);
  }
  for (const name of tiles.keys()) {
    if (tiles.size <= visible.length + SPARE_TILES) break;
    tiles.delete(name);
  }
}
