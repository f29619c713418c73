import { useState, type ReactElement } from "react";

interface Props {
  label: string;
  value: number;
  /** Called on Enter or on leaving the field, with a finite number. */
  onChange: (value: number) => void;
}

export function NumberField({ label, value, onChange }: Props): ReactElement {
  const [draft, setDraft] = useState<string>();
  const commit = (): void => {
    if (draft?.trim() && Number.isFinite(Number(draft))) onChange(Number(draft));
    setDraft(undefined);
  };
  return (
    <input
      aria-label={label}
      title={label}
      spellCheck={false}
      value={draft ?? value}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => {
        if (key === "Enter") commit();
        if (key === "Escape") setDraft(undefined);
      }}
    />
  );
}
