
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

float box_cell(LevelBox box, uvec3 at) {
    return uintBitsToFloat(scratch[box.cells + at.x + box.size.x * (at.y + box.size.y * at.z)]);
}

// How many levels, from `first` on, have the `side` cells around a place in their boxes.
int nl_kept_levels(int first, ivec3 next, uvec3 side) {
    int depth = first < constants.level_box_count ? int(level_box(first).depth) : 0;
    if (depth == 0) return 0;
    // A box holds the parents of the next one, so only the last needs a check.
    LevelBox box = level_box(first + depth - 1);
    return all(lessThanEqual(patch_corner(box, next), box.size - side)) ? depth : 0;
}
