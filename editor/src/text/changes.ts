// The text pane ends every line with LF, while the document keeps the endings of its file.
import type { ChangeSet, Text } from "@codemirror/state";

/** `text` after the changes that the pane made to `shown`, its copy. New lines end as the first one does. */
export function withChanges(text: string, shown: Text, changes: ChangeSet): string {
  const endings = [...text.matchAll(/\r\n?|\n/g)];
  const offsetOf = (position: number): number => {
    const line = shown.lineAt(position);
    const before = endings[line.number - 2];
    return (before ? before.index + before[0].length : 0) + position - line.from;
  };
  let [result, copied] = ["", 0];
  changes.iterChanges((from, to, _from, _to, inserted) => {
    result += text.slice(copied, offsetOf(from)) + inserted.sliceString(0, inserted.length, endings[0]?.[0] === "\r\n" ? "\r\n" : "\n");
    copied = offsetOf(to);
  });
  return result + text.slice(copied);
}

/** The one replacement that turns `before` into `after`, so that the pane keeps its place. */
export function difference(before: string, after: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
