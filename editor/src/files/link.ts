// A link holds a stack and its files after the `#`, which a browser sends to no server. They are deflated and in
// base64url: a line of JSON with the name and length of each file, the stack first, and then the files' bytes.
const PREFIX = "#stack=";
const LARGEST_CONTENT = 4 << 20;
/** Below what every current browser takes as an address. */
const LONGEST_LINK = 1_000_000;

export const isLink = (hash: string): boolean => hash.startsWith(PREFIX);

export async function linkTo(files: [string, Uint8Array][]): Promise<string> {
  const header = `${JSON.stringify(files.map(([name, bytes]) => [name, bytes.length]))}\n`;
  const content = new Blob([header, ...files.map(([, bytes]) => bytes as Uint8Array<ArrayBuffer>)]);
  const tooLarge = new Error("This stack and its files are too large for a link. Share the files themselves.");
  if (content.size > LARGEST_CONTENT) throw tooLarge;
  const packed = await new Response(content.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  if (packed.byteLength * 4 > LONGEST_LINK * 3) throw tooLarge;
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

async function inflate(hash: string): Promise<Uint8Array<ArrayBuffer>> {
  const packed = Uint8Array.from(atob(hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  // A stream inflates a whole piece at once, to up to a thousand times its size, so the pieces are small.
  let offset = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull: (stream) => (offset < packed.length ? stream.enqueue(packed.subarray(offset, (offset += 1024))) : stream.close()),
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const content = new Uint8Array(LARGEST_CONTENT);
  for (let length = 0; ; ) {
    const { done, value } = await reader.read();
    if (done) return content.subarray(0, length);
    if (length + value.length > LARGEST_CONTENT) {
      await reader.cancel();
      throw new RangeError(`This link unpacks to more than the limit of ${LARGEST_CONTENT >> 20} MiB.`);
    }
    content.set(value, length);
    length += value.length;
  }
}

/** The files of a link, with the stack first. */
export async function filesOfLink(hash: string): Promise<Map<string, Blob>> {
  try {
    const content = await inflate(hash);
    let offset = content.indexOf("\n".charCodeAt(0)) + 1;
    const header = JSON.parse(new TextDecoder().decode(content.subarray(0, offset))) as [unknown, unknown][];
    const files = new Map<string, Blob>();
    for (const [name, length] of header.slice(0, 1000)) {
      if (typeof name !== "string" || typeof length !== "number" || length < 0) throw new TypeError("not a file");
      files.set(name, new Blob([content.subarray(offset, (offset += length))]));
    }
    if (files.size === 0 || offset !== content.length) throw new TypeError("the lengths do not add up");
    return files;
  } catch (error) {
    throw error instanceof RangeError ? error : new Error("This link is damaged or cut short.", { cause: error });
  }
}
