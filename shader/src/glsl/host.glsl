
// What the functions that compute values need from a compute pass.

// The sample that this invocation is at.
uvec3 current;

// The samples along `axes`, and 1 along the others.
uvec3 size_along(uvec3 axes) {
    return (region.size - 1) * axes + 1;
}

// Where a sample is in an array over `axes`, with x fastest.
uint flatten(uvec3 at, uvec3 axes) {
    uvec3 size = size_along(axes), index = at * axes;
    return index.x + size.x * (index.y + size.y * index.z);
}

ivec4 nl_stack_quad(int index) {
    return ivec4(table[constants.stack / 4 + index]);
}

ivec4 nl_detail_quad(int index) {
    return ivec4(table[region.detail / 4 + index]);
}

// `x`, `y` and `z` are 1 along the axes that the buffer has, and 0 along the others.
float nl_load(int index, int x, int y, int z) {
    uint at = table_word(region.buffers + index) + flatten(current, uvec3(x, y, z));
#ifdef LOADS_FROM_TABLE
    return uintBitsToFloat(table_word(at));
#else
    return uintBitsToFloat(scratch[at]);
#endif
}
