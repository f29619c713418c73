
// The size of the box of samples, from `current` on, that is being bounded.
uvec3 box_size;

// Turns the bits of floats into integers of the same order, and back.
ivec4 reordered(ivec4 bits) {
    return bits ^ (bits >> 31 & 0x7fffffff);
}

// The bits of the least and the greatest value that a buffer has in that box. `x`, `y` and `z` are
// 1 along the axes that the buffer has, which are at most two.
ivec4 nl_extremes(int index, int x, int y, int z) {
    uvec3 axes = uvec3(x, y, z);
    uint first = table_word(region.buffers + index) + flatten(current, axes);
    uint lines = x + y + z < 2 ? 1u : z == 1 ? box_size.z : box_size.y;
    uint width = x == 1 ? box_size.x : y == 1 ? box_size.y : box_size.z;
    uint stride = x == 1 ? region.size.x : region.size.y;
    int low = 0x7fffffff, high = ~low;
    for (uint line = 0; line < lines; ++line) {
        // Four at a time make fewer turns, which suits drivers that count them.
        for (uint along = 0; along < width; along += 4) {
            uvec4 at = first + line * stride + min(along + uvec4(0, 1, 2, 3), uvec4(width - 1));
            ivec4 four = reordered(ivec4(scratch[at.x], scratch[at.y], scratch[at.z], scratch[at.w]));
            low = min(low, min(min(four.x, four.y), min(four.z, four.w)));
            high = max(high, max(max(four.x, four.y), max(four.z, four.w)));
        }
    }
    return reordered(ivec4(low, high, 0, 0));
}
