// Wraps the WebAssembly module, in a page or in Node.
export async function loadTiles(bytes) {
  const { instance } = await WebAssembly.instantiate(bytes);
  const { memory, tile_side, tile_heights } = instance.exports;
  const side = tile_side();

  function heights(seed, x, y) {
    const address = tile_heights(seed, x, y) >>> 0;
    if (address === 0) throw new RangeError(`tile ${x}, ${y} is outside the world`);
    // A copy, since the next call frees these.
    return new Float32Array(memory.buffer, address, side * side).slice();
  }
  return { side, heights };
}
