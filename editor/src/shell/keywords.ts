// Keywords find their type in the palette, so that "perlin" finds `noise`, and then set it up.
import type { Key } from "noiseloom";

/** A shorter word must be a whole keyword, as it is the start of too many. */
const SHORTEST_PART = 3;

const choicesOf = (keys: Key[]) =>
  keys.flatMap((key) => (key.type.kind === "keyword" ? key.type.choices.map(({ name, aliases }) => ({ key, name, spellings: [name, ...aliases] })) : []));

export const keywordsOf = (keys: Key[]): string => choicesOf(keys).flatMap((it) => it.spellings).join(" ");

/** The settings that these words of a query ask of a type, with those that they depend on. */
export function settingsFor(type: string, keys: Key[], query: string[]): Record<string, string> {
  const [choices, words] = [choicesOf(keys), query.filter((word) => !type.includes(word))];
  const settings: Record<string, string> = {};
  // Several words may be one keyword, as in "ping pong".
  for (const word of [words.join(""), ...words]) {
    const find = (matches: (spelling: string) => boolean) => choices.find((it) => it.spellings.some((spelling) => matches(spelling.replaceAll("_", ""))));
    const findPart = () => find((it) => it.startsWith(word)) ?? find((it) => it.includes(word));
    const choice = find((it) => it === word) ?? (word.length >= SHORTEST_PART ? findPart() : undefined);
    if (!choice) continue;
    const { name, condition } = choice.key;
    if (condition?.keyword !== undefined) settings[condition.key] ??= condition.keyword;
    if (!condition || (condition.keyword !== undefined && settings[condition.key] === condition.keyword)) settings[name] ??= choice.name;
  }
  return settings;
}
