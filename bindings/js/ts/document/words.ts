// The names in an expression.

import { engine } from "../engine.js";
import * as wasm from "../wasm/engine.js";
import type { Span } from "./toml.js";

export interface Word extends Span {
  name: string;
  isCall: boolean;
  /** Set if it is a whole argument of a call, and so may be a keyword: the function, and the argument's index. */
  passedTo?: { callee: string; index: number };
}

/** Most expressions outlast an edit. This is several times what a large file has. */
const MOST_REMEMBERED = 1 << 14;
const remembered = new Map<string, Word[]>();

export function wordsIn(expression: string): readonly Word[] {
  let words = remembered.get(expression);
  if (!words) {
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(expression, (words = scan(expression)));
  }
  return words;
}

function scan(expression: string): Word[] {
  const raw = JSON.parse(engine(() => wasm.expression_words(expression))) as [string, number, number, boolean][];
  const words = raw.map(([name, start, end, isCall]): Word => ({ name, start, end, isCall }));
  const open: { callee: string; index: number }[] = [];
  words.forEach((word, at) => {
    const previous = words[at - 1];
    const before = expression.slice(previous?.end ?? 0, word.start);
    let callee = previous?.isCall ? previous.name : "";
    for (const [mark] of before.matchAll(/[(),]/g)) {
      const call = mark === "(" ? { callee, index: 0 } : open.pop();
      if (call && mark !== ")") open.push({ ...call, index: call.index + Number(mark === ",") });
      callee = "";
    }
    const isAlone = /[(,]$/.test(before.trimEnd()) && /^\s*[,)]/.test(expression.slice(word.end, words[at + 1]?.start));
    if (isAlone && open.at(-1)?.callee) word.passedTo = open.at(-1);
  });
  return words;
}

/** Whether an expression can hold the name with neither backticks nor dots. */
export function isBareWord(name: string): boolean {
  return name !== "" && engine(() => wasm.spell_name(name)) === name;
}

/** A name as an expression writes it. */
export function spellName(name: string): string {
  return name.split(".").every(isBareWord) ? name : engine(() => wasm.spell_name(name));
}
