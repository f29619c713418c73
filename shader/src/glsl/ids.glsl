
// Writes one word of a region's ids, or of the sections after them.

uint id_at(uvec3 at) {
    uint brick = directory_index(at / BRICK_SIDE), paint = scratch[paint_of(brick)];
    if (paint != 0) return paint - 1;
    return cell_paint(brick, bit_of(at));
}

// The coordinates of entry `index` of a box in which x runs fastest.
uvec3 in_box(uint index, uvec3 size) {
    return unflatten(index, size.zyx).zyx;
}

uint section_word(uvec3 section) {
    const uint BRICKS = SECTION_SIDE / BRICK_SIDE;
    uvec3 last = (region.size - 1) / BRICK_SIDE;
    uint paint = scratch[paint_of(directory_index(section * BRICKS))];
    for (uint index = 1; index < BRICKS * BRICKS * BRICKS && paint != 0; ++index) {
        uvec3 brick = min(section * BRICKS + unflatten(index, uvec3(BRICKS)), last);
        if (scratch[paint_of(directory_index(brick))] != paint) paint = 0;
    }
    // No paint wraps around to the word for several ids.
    return paint - 1;
}

void main() {
    if (!enter_share()) return;
    uint word = group_in_region * GROUP + LANE, bits = 8 * constants.id_width, each = 32 / bits;
    uint cells = region.size.x * region.size.y * region.size.z, id_words = (cells + each - 1) / each;
    if (word >= region.capacity || !is_in_window(word, word)) return;
    if (word >= id_words) {
        put(word, section_word(in_box(word - id_words, (region.size + SECTION_SIDE - 1) / SECTION_SIDE)));
        return;
    }
    uint ids = 0;
    for (uint cell = word * each; cell < min((word + 1) * each, cells); ++cell) {
        ids |= id_at(in_box(cell, region.size)) << cell % each * bits;
    }
    put(word, ids);
}
