
// Computes one level's box of Olsen cells from the box above it.

// The indices on a level whose axes start again after `last`.
uvec3 wrap_index(uvec3 index, uvec3 last) {
    bvec3 is_endless = equal(last, uvec3(~0u));
    return mix(index % mix(last + 1, uvec3(1), is_endless), index, is_endless);
}

void main() {
    if (!enter_share()) return;
    int level = int(constants.level);
    LevelBox box = level_box(level), above = level_box(box.level == 0 ? level : level - 1);
    uint count = box.size.x * box.size.y * box.size.z;
    for (uint turn = 0; turn < SAMPLES; ++turn) {
        uint index = (group_in_region * SAMPLES + turn) * GROUP + LANE, row = index / box.size.x;
        if (index >= count) return;
        uvec3 at = uvec3(index % box.size.x, row % box.size.y, row / box.size.y);

        // Counted from the first parent's odd child, two cells lie between each pair of parents.
        uvec3 child = at + (~box.first & 1), pair = child >> 1, is_second = child & 1;
        float parents[PARENTS];
        for (uint corner = 0; corner < PARENTS; ++corner) {
            uvec3 is_far = (uvec3(corner) >> uvec3(0, 1, 2)) & 1;
            uvec3 parent = (pair + (is_second ^ is_far)) * uvec3(1, 1, PARENTS / 8);
            parents[corner] = box.level == 0 ? MEAN : nl_kept_cell(int(box_index(above, parent)));
        }
        float cell = nl_olsen_cell(parents, level, ivec3(wrap_index(box.first + at, box.last)))[0];
        scratch[box.cells + index] = floatBitsToUint(cell);
    }
}
