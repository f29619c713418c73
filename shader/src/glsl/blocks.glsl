
// The work list of undecided blocks, and what stands in for noise in their bricks.

uint substitutes_of(uvec3 brick) {
    return region.substitutes + directory_index(brick) * DROPPABLE;
}

int nl_substitute(int slot) {
    return int(scratch[substitutes_of(current / BRICK_SIDE) + slot]);
}

uint work_item_at(uint item) {
    return constants.work_list + 1 + item * WORK_ITEM_WORDS;
}

// Enters the region of this workgroup's block, and gives a bit for each of its undecided bricks.
bool enter_block(out uint block, out uint parts) {
    parts = (1u << BLOCK_BRICKS) - 1;
#if CULLING
    if (GROUP_INDEX >= scratch[constants.work_list]) return false;
    enter_region(scratch[work_item_at(GROUP_INDEX)]);
    uint item = scratch[work_item_at(GROUP_INDEX) + 1];
    block = item >> BLOCK_BRICKS;
    parts &= item;
#else
    if (!enter_share()) return false;
    block = group_in_region;
#endif
    return true;
}
