import { createContext, useContext, useSyncExternalStore, type ReactElement, type ReactNode } from "react";
import type { PreviewEngine, PreviewStatus } from "./engine";
import type { Signal } from "./signal";

const EngineContext = createContext<PreviewEngine | undefined>(undefined);

export function PreviewProvider({ engine, children }: { engine: PreviewEngine; children: ReactNode }): ReactElement {
  return <EngineContext value={engine}>{children}</EngineContext>;
}

export function useEngine(): PreviewEngine {
  const engine = useContext(EngineContext);
  if (!engine) throw new Error("A preview needs a PreviewProvider around it.");
  return engine;
}

export function useSignal<T>(signal: Signal<T>): T {
  return useSyncExternalStore(signal.subscribe, signal.get);
}

export function usePreviewStatus(): PreviewStatus {
  const engine = useEngine();
  return useSyncExternalStore(engine.subscribe, () => engine.status);
}

/** The node's own share of the first output's time, from 0 to 1. Undefined until it is measured, or if the output does not read it. */
export function useTimeShare(node: string): number | undefined {
  const { shares } = useEngine().timeShares;
  return useSyncExternalStore(shares.subscribe, () => shares.get().get(node));
}
