
// The boxes of Olsen cells that a region keeps. `level` counts the levels of all sources.

LevelBox level_box(int level) {
    return read_LevelBox(constants.level_boxes, region_index * constants.level_box_count + level);
}

// Where the cells around a place start in a box.
uvec3 patch_corner(LevelBox box, ivec3 next) {
    // Adding the last index takes 1 away, modulo the period, and keeps the sum below two periods.
    uvec3 corner = (uvec3(next) >> box.shift) + box.last - box.first;
    return mix(corner, corner - box.last - 1, greaterThan(corner, box.last));
}

uint box_index(LevelBox box, uvec3 at) {
    return box.cells + at.x + box.size.x * (at.y + box.size.y * at.z);
}

// How many levels, from `first` on, have the 3 by 3 by `layers` cells around a place in their boxes.
int nl_kept_levels(int first, int x, int y, int z, int layers) {
    int depth = first < constants.level_box_count ? int(level_box(first).depth) : 0;
    if (depth == 0) return 0;
    // A box holds the parents of the next one, so only the last needs a check.
    LevelBox box = level_box(first + depth - 1);
    uvec3 corner = patch_corner(box, ivec3(x, y, z));
    return all(lessThanEqual(corner, box.size - uvec3(3, 3, layers))) ? depth : 0;
}

// Where the cells around a place start in scratch, and the steps to their next row and layer.
ivec4 nl_kept_patch(int level, int x, int y, int z) {
    LevelBox box = level_box(level);
    uint first = box_index(box, patch_corner(box, ivec3(x, y, z)));
    return ivec4(first, box.size.x, box.size.x * box.size.y, 0);
}

float nl_kept_cell(int index) {
    return uintBitsToFloat(scratch[index]);
}
