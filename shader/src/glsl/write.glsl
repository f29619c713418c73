
// Writes the directory entries and cells of one run. The first run also writes the header and the
// palette. A chunk that does not fit is written as all air.

// The cell bits, the offset and the material of each mixed brick of the run.
shared uvec4 mixed_bricks[GROUP];
#if MATERIALS
shared uint mixed_indices[GROUP];
#endif
shared uint mixed_count;

void main() {
    if (!enter_share() || !is_in_window(0, region.capacity - 1)) return;
    uint brick = group_in_region * GROUP + LANE;
    uvec3 total = load_counts(run_count());
    uvec2 cell_bits = load_cell_bits(brick);
    if (!fits(total)) {
        total = uvec3(0);
        cell_bits = uvec2(0);
    }

    uint material = load_material(brick, cell_bits);
    uvec3 own = counts_of(cell_bits, material), in_run = running_sum(own) - own;
    uint offset = offset_after(load_counts(group_in_region) + in_run);
    if (brick < brick_count()) {
        put(HEADER_WORDS + brick, own.x != 0 ? offset : own.y != 0 ? offset | UNIFORM : 0);
    }
    if (own.y != 0) {
        put(offset, table_word(constants.palette) | material);
        put(offset + 1, table_word(constants.palette + 1));
    }
    if (brick < HEADER_WORDS) put(brick, brick == 0 ? offset_after(total) : 0);
    for (uint word = LANE; group_in_region == 0 && word < palette_words(); word += GROUP) {
        put(offset_after(total) + word, table_word(constants.palette + CELL_WORDS + word));
    }

    // A mixed brick has a word for each invocation, so the workgroup writes it in one go.
    if (own.x != 0) mixed_bricks[in_run.x] = uvec4(cell_bits, offset, material);
#if MATERIALS
    if (own.x != 0) mixed_indices[in_run.x] = brick;
#endif
    if (LANE == GROUP - 1) mixed_count = in_run.x + own.x;
    barrier();
    uint cell = bit_of(unflatten(LANE / CELL_WORDS, uvec3(BRICK_SIDE)));
    uint solid_word = table_word(constants.palette + LANE % CELL_WORDS);
    uint shape_mask = LANE % CELL_WORDS == 0 ? 255 : 0;
    for (uint index = 0; index < mixed_count; ++index) {
        uvec4 mixed = mixed_bricks[index];
#if MATERIALS
        if (mixed.w == 0) mixed.w = cell_paint(mixed_indices[index], cell);
#else
        mixed.w = 1;
#endif
        put(mixed.z + LANE, has_bit(mixed.xy, cell) ? solid_word | mixed.w & shape_mask : 0);
    }
}
