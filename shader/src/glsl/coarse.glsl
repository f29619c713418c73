// Reads the corners of an interpolation. In the table, the offset of its buffer leads to the scratch
// offset of its corners, and then to that of a line and the corners' stride for each axis, and then
// to the number of corners along each. A line has each sample's low corner and fraction.

uint coarse_word(int index, int word) {
    return table_word(table_word(region.buffers + index) + word);
}

// The low and the high corner of a sample along an axis, and the bits of its fraction.
ivec3 line_at(int index, int axis, uint at) {
    uint place = coarse_word(index, 1 + 2 * axis) + 2 * at;
    int low = int(table_word(place)), fraction = int(table_word(place + 1));
    return ivec3(low, fraction == 0 ? low : low + 1, fraction);
}

ivec4 nl_line(int index, int axis) {
    ivec3 line = line_at(index, axis, current[axis]);
    return ivec4(line.xy * int(coarse_word(index, 2 + 2 * axis)), line.z, 0);
}

float nl_corner(int index, int corner) {
    return uintBitsToFloat(scratch[coarse_word(index, 0) + corner]);
}
