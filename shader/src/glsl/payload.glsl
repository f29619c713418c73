
// A terrain's payload. Its items are bricks, and it counts the mixed ones, the uniform ones and
// those without air.

bool enter_items() {
    return enter_share();
}

uint item_count() {
    return brick_count();
}

// The material of all solid cells of a brick, or 0 if they differ. That of air is never written.
uint load_material(uint brick, uvec2 cell_bits) {
    return MATERIALS == 0 || cell_bits == uvec2(0) ? 1 : scratch[paint_of(brick)];
}

uvec3 counts_of(uvec2 cell_bits, uint material) {
    bool is_full = cell_bits == uvec2(~0u), is_uniform = is_full && material != 0;
    return uvec3(!is_uniform && cell_bits != uvec2(0), is_uniform, is_full);
}

// The offset in the payload of what follows the cells of so many bricks.
uint offset_after(uvec3 counts) {
    return HEADER_WORDS + brick_count() + counts.x * MIXED_BRICK_WORDS + counts.y * CELL_WORDS;
}

uint palette_words() {
    return (1 + constants.material_count) * PALETTE_ENTRY_WORDS;
}

bool fits(uvec3 counts) {
    return offset_after(counts) + palette_words() <= region.capacity;
}

void write_status(uvec3 counts) {
    uint state = counts == uvec3(0) ? EMPTY : counts.z == brick_count() ? SOLID : MIXED;
    status[region_index * STATUS_WORDS] = (offset_after(counts) + palette_words()) * 4;
    status[region_index * STATUS_WORDS + 1] = fits(counts) ? state : OVERFLOW;
}
