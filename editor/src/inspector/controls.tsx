// Fields and sliders. They know values, and nothing of the document.
import { Dice5 } from "lucide-react";
import type { Value } from "noiseloom";
import { useEffect, useRef, useState, type ChangeEvent, type KeyboardEvent, type ReactNode } from "react";
import { clamp, roundWithin, textOf, valueOf, type Scale } from "./values";

/** Changes with the same `gesture` are one step of the history. */
export type Change<Of = Value | undefined> = (value: Of, gesture?: symbol) => void;

interface TextProps {
  label: string;
  text: string;
  onCommit: (text: string) => void;
  placeholder?: string;
  className?: string;
  id?: string;
  /** The id of a list of suggestions. */
  list?: string;
  isMultiline?: boolean;
}

/** Hands in what was typed on Enter or on leaving. Escape drops it. */
export function TextField({ label, text, onCommit, isMultiline, ...rest }: TextProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const isPending = typed !== undefined && typed !== text;
  // The document does not have this text yet, so the browser asks before it leaves the page.
  useEffect(() => {
    if (!isPending) return;
    const ask = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [isPending]);
  const commit = (): void => {
    if (isPending) onCommit(typed);
    setTyped(undefined);
  };
  const props = {
    ...rest,
    "aria-label": label,
    value: typed ?? text,
    spellCheck: false,
    autoComplete: "off",
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => setTyped(event.target.value),
    onBlur: commit,
    onKeyDown(event: KeyboardEvent<HTMLElement>): void {
      const isUndo = (event.ctrlKey || event.metaKey) && /^[zy]$/i.test(event.key);
      // While there is typing to take back, undo is the field's own.
      if (isUndo && isPending) event.stopPropagation();
      else if (isUndo || event.key === "Escape") setTyped(undefined);
      if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
      event.preventDefault();
      commit();
    },
  };
  return isMultiline ? <textarea rows={2} {...props} /> : <input {...props} />;
}

interface ValueProps extends Omit<TextProps, "text" | "onCommit"> {
  value: Value | undefined;
  onChange: Change;
}

export function ValueField({ value, onChange, ...rest }: ValueProps): ReactNode {
  return <TextField {...rest} text={textOf(value)} onCommit={(text) => onChange(valueOf(text))} />;
}

const STEPS = 200;

interface SliderProps {
  label: string;
  value: number;
  /** The span for a value. It is asked again only when the value leaves the span, or reaches its end. */
  scaleOf: (value: number) => Scale;
  onChange: Change<number>;
}

export function Slider({ label, value, scaleOf, onChange }: SliderProps): ReactNode {
  // While it is held the slider follows the hand, since the document follows a moment later.
  const [held, setHeld] = useState<number>();
  const gesture = useRef<symbol>(undefined);
  const [anchor, setAnchor] = useState(value);
  const { low, high, kind } = scaleOf(anchor);
  if (held === undefined && value !== anchor && !(value > low && value < high) && !Number.isNaN(value)) setAnchor(value);

  const steps = kind === "whole" ? high - low : STEPS;
  const share = kind === "logarithmic" ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
  const valueAt = (step: number): number => {
    if (kind === "whole") return low + step;
    if (kind === "logarithmic") return Number((low * (high / low) ** (step / steps)).toPrecision(3));
    return roundWithin(low + ((high - low) * step) / steps, high - low);
  };
  const release = (): void => {
    gesture.current = undefined;
    setHeld(undefined);
  };
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={textOf(value)}
      disabled={!(high > low)}
      max={steps}
      value={held ?? (Math.round(share * steps) || 0)}
      onChange={(event) => {
        setHeld(event.target.valueAsNumber);
        onChange(clamp(valueAt(event.target.valueAsNumber), low, high), (gesture.current ??= Symbol()));
      }}
      onPointerUp={release}
      onKeyUp={release}
      onBlur={release}
    />
  );
}

const MOST_RANDOM_SEED = 1_000_000;

export function SeedField(props: ValueProps): ReactNode {
  const roll = (): void => props.onChange(Math.floor(Math.random() * MOST_RANDOM_SEED));
  return (
    <>
      <ValueField {...props} />
      <button className="quiet icon" title="Another seed" aria-label={`Another ${props.label}`} onClick={roll}><Dice5 /></button>
    </>
  );
}

/** A line of the catalogue's help, whose only Markdown is code. */
export function Help({ text }: { text: string }): ReactNode {
  return text.split("`").map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part));
}
