
// The side of the cube of samples, from `current` on, that is being bounded.
uint box_side;

// Turns the bits of floats into integers of the same order, and back.
ivec4 reordered(ivec4 bits) {
    return bits ^ (bits >> 31 & 0x7fffffff);
}

// The bits of the least and the greatest value that a buffer has in that cube. `x`, `y` and `z` are
// 1 along the axes that the buffer has, which are at most two.
ivec4 nl_extremes(int index, int x, int y, int z) {
    uvec3 axes = uvec3(x, y, z);
    uint first = table_word(region.buffers + index) + flatten(current, axes);
    uint lines = x + y + z == 2 ? box_side : 1u;
    int low = 0x7fffffff, high = ~low;
    for (uint line = 0; line < lines; ++line) {
        // A side is a multiple of four, and fewer turns suit drivers that count them.
        for (uint along = 0; along < box_side; along += 4) {
            uint at = first + line * region.size.x + along;
            ivec4 four = reordered(ivec4(scratch[at], scratch[at + 1], scratch[at + 2], scratch[at + 3]));
            low = min(low, min(min(four.x, four.y), min(four.z, four.w)));
            high = max(high, max(max(four.x, four.y), max(four.z, four.w)));
        }
    }
    return reordered(ivec4(low, high, 0, 0));
}
