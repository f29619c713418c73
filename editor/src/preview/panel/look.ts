import type { Range } from "noiseloom";
import type { Colormap } from "../colormaps";
import type { Style } from "../paint";
import type { Mode, Survey } from "../protocol";
import type { Section } from "../space";

/** What the user has chosen for a node. The rest follows its survey. */
export interface Choices {
  mode?: Mode;
  colormap?: Colormap;
  range?: Range;
  isShaded?: boolean;
  /** Heights are multiplied by 2 to this power. */
  relief?: number;
  plane?: Section["plane"];
  isSlice?: boolean;
}

export interface Look {
  mode: Mode;
  section: Section;
  style: Style;
  relief: number;
}

export function lookOf(survey: Survey, choices: Choices): Look {
  const { mode = survey.mode, relief = 0, isSlice = survey.section.isSlice } = choices;
  const { colormap = survey.style.colormap, range = survey.style.range, isShaded = survey.style.isShaded } = choices;
  const { radius } = survey.section;
  // An edit may have taken the sphere away.
  const plane = choices.plane === undefined || (choices.plane === "globe" && radius === 0) ? survey.section.plane : choices.plane;
  const isUpright = survey.section.isUpright || survey.hasGround || plane === "yz";
  return {
    mode,
    section: { plane, isSlice: isSlice && plane !== "globe", isUpright, radius },
    style: { colormap, range, isShaded, heightScale: survey.style.heightScale * 2 ** relief },
    relief,
  };
}
