import { stemOf } from "./paths";

export interface Example {
  name: string;
  text: string;
  /** The first sentence of its opening comment. */
  about: string;
}

const texts = import.meta.glob<string>("../../../stacks/*.toml", { query: "?raw", import: "default", eager: true });

/** Shorter files hold a node or two, and come last. */
const SHORT = 400;

export const EXAMPLES: Example[] = Object.entries(texts)
  .map(([path, text]) => ({ name: stemOf(path), text, about: /^# (.*?(\.(?=\s)|$))/m.exec(text)?.[1] ?? "" }))
  .sort((a, b) => Number(a.text.length < SHORT) - Number(b.text.length < SHORT));

export const FIRST_EXAMPLE = "islands";
