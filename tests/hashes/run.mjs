// Runs the WebAssembly build of this package: node run.mjs hashes.wasm
import { readFileSync } from "node:fs";

const print = (start, length) =>
  process.stdout.write(new Uint8Array(instance.exports.memory.buffer, start, length).slice());
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { print } });
process.exitCode = instance.exports.main(0, 0);
