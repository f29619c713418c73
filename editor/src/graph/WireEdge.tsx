import { BaseEdge, getBezierPath, Position as Side, type EdgeProps } from "@xyflow/react";
import type { ReactNode } from "react";
import { COLUMN_GAP, COLUMN_PITCH } from "./layout";

/** A wire that passes a column runs level, in the lane that the layout leaves it, and bends only before its end. */
export function WireEdge({ sourceX, sourceY, targetX, targetY }: EdgeProps): ReactNode {
  const bend = targetX - sourceX > COLUMN_PITCH ? targetX - COLUMN_GAP : sourceX;
  const [curve] = getBezierPath({ sourceX: bend, sourceY, sourcePosition: Side.Right, targetX, targetY, targetPosition: Side.Left });
  return <BaseEdge path={`M${sourceX},${sourceY} L${curve.slice(1)}`} />;
}
