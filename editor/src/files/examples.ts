import { stemOf } from "./paths";

export interface Example {
  name: string;
  text: string;
  /** The first sentence of its opening comment. */
  about: string;
}

const texts = import.meta.glob<string>("../../../stacks/*.toml", { query: "?raw", import: "default", eager: true });

export const EXAMPLES: Example[] = Object.entries(texts).map(([path, text]) => ({
  name: stemOf(path),
  text,
  about: /^# (.*?(\.(?=\s)|$))/m.exec(text)?.[1] ?? "",
}));

export const FIRST_EXAMPLE = "islands";
