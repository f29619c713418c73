// The bytes of a stack file as text, and back.

import { NoiseloomError, checkBytes, checkText } from "./engine.js";

export type Encoding = "utf-8" | "utf-8-bom" | "utf-16le" | "utf-16be";

/** The loader's limit. */
export const MOST_FILE_BYTES = 1 << 20;

const BOM = "\ufeff";

function encodingOf([first, second, third]: Uint8Array): Encoding {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return first === 0xef && second === 0xbb && third === 0xbf ? "utf-8-bom" : "utf-8";
}

/** The text of a stack file, with its line endings and without its byte-order mark. */
export function decodeFile(bytes: Uint8Array): { text: string; encoding: Encoding } {
  if (checkBytes(bytes, "a file").length > MOST_FILE_BYTES)
    throw new NoiseloomError("the file is larger than the limit of 1 MiB");
  const encoding = encodingOf(bytes);
  try {
    return { text: new TextDecoder(encoding.replace("-bom", ""), { fatal: true }).decode(bytes), encoding };
  } catch {
    throw new NoiseloomError("the file is not UTF-8 text; save it as UTF-8");
  }
}

/** The bytes that `decodeFile` read, if the text is unchanged. */
export function encodeFile({ text, encoding }: { text: string; encoding: Encoding }): Uint8Array<ArrayBuffer> {
  const marked = (encoding === "utf-8" ? "" : BOM) + checkText(text, "`text`");
  if (encoding === "utf-8" || encoding === "utf-8-bom") return new TextEncoder().encode(marked);
  if (encoding !== "utf-16le" && encoding !== "utf-16be")
    throw new NoiseloomError(`unknown encoding ${String(encoding)}`);
  const units = new DataView(new ArrayBuffer(marked.length * 2));
  for (let at = 0; at < marked.length; at++) units.setUint16(at * 2, marked.charCodeAt(at), encoding === "utf-16le");
  return new Uint8Array(units.buffer);
}

export function textOf(file: string | Uint8Array): string {
  return typeof file === "string" ? file : decodeFile(file).text;
}

/** The ending of the text's first line, which new lines get. */
export function lineEnding(text: string): string {
  return text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}
