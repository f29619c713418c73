import type { ReactNode } from "react";
import { useEditor } from "../document/state";
import { ACTIONS, type ActionName } from "./actions";

interface Props {
  name: ActionName;
  look?: "quiet" | "icon" | "plain" | "primary";
  isPressed?: boolean;
}

export function ActionButton({ name, look = "quiet", isPressed }: Props): ReactNode {
  const { label, icon: Icon, keys: [key], run, isEnabled } = ACTIONS[name];
  const isDisabled = useEditor((state) => isEnabled?.(state) === false);
  return (
    <button className={look === "icon" ? "quiet icon" : look} title={key ? `${label} (${key})` : label} aria-label={label} aria-pressed={isPressed} disabled={isDisabled} onClick={run}>
      <Icon />
      {look !== "icon" && <span>{label}</span>}
    </button>
  );
}
