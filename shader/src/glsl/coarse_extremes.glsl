// Like `nl_extremes`, from the corners of an interpolation. The third word is 0 if there are too many.
ivec4 nl_corner_extremes(int index, int x, int y, int z) {
    ivec3 axes = ivec3(x, y, z), first = ivec3(0), size = ivec3(1), strides = ivec3(0);
    for (int axis = 0; axis < 3; ++axis) {
        if (axes[axis] == 0) continue;
        first[axis] = line_at(index, axis, current[axis]).x;
        // In a mirrored lattice, the samples before the last may read its low corner's neighbour.
        int last = line_at(index, axis, current[axis] + box_size[axis] - 1).x + 1;
        size[axis] = min(last + 1, int(coarse_word(index, 7 + axis))) - first[axis];
        strides[axis] = int(coarse_word(index, 2 + 2 * axis));
    }
    // Drivers count the turns of loops.
    int count = size.x * size.y * size.z, low = 0x7fffffff, high = ~low;
    if (count > 128) return ivec4(0);
    for (int corner = 0; corner < count; ++corner) {
        ivec3 at = (first + ivec3(corner % size.x, corner / size.x % size.y, corner / (size.x * size.y))) * strides;
        int value = reordered(ivec4(floatBitsToInt(nl_corner(index, at.x + at.y + at.z)))).x;
        low = min(low, value);
        high = max(high, value);
    }
    return reordered(ivec4(low, high, 1, 0));
}
