import type { ReactElement } from "react";
import { useTimeShare } from "./hooks";

/** From this share on, a node is worth a look. */
const COSTLY = 0.25;

export function TimeShare({ node }: { node: string }): ReactElement | null {
  const share = useTimeShare(node);
  if (share === undefined) return null;
  return (
    <span className="preview-time" data-costly={share >= COSTLY} title="This node's own share of the output's time">
      {share < 0.01 ? "<1" : Math.round(share * 100)}%
    </span>
  );
}
