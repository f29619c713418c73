import type { Position } from "noiseloom";
import type { LooseEnd } from "../document/commands";
import { setState } from "../document/state";

export type DialogRequest =
  | { kind: "palette"; position: Position; end?: LooseEnd }
  | { kind: "choose"; paths: string[]; choose: (path: string) => void }
  | { kind: "link"; link: string }
  | { kind: "gallery" | "export" | "function" | "keys" };

export const openDialog = (dialog: DialogRequest): void => setState({ dialog });
export const closeDialog = (): void => setState({ dialog: undefined });
