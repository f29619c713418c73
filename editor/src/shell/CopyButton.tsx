import { Check, Copy } from "lucide-react";
import { useState, type ReactNode } from "react";
import { complain } from "../document/state";

export function CopyButton({ text }: { text: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopied(text);
  };
  return <button data-focus onClick={() => void copy().catch(complain)}>{copied === text ? <><Check />Copied</> : <><Copy />Copy</>}</button>;
}
