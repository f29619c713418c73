
// A run is GROUP bricks in directory order. Counts are of mixed bricks, of uniform ones, and of
// those without air.

// Two rounds of sums, one after the other.
shared uvec3 partial_sums[2 * GROUP];

// The sum of `own` over the invocations up to and including this one.
uvec3 running_sum(uvec3 own) {
    uint side = 0;
    for (uint reach = 1; reach < GROUP; reach *= 2, side ^= GROUP) {
        partial_sums[side + LANE] = own;
        barrier();
        if (LANE >= reach) own += partial_sums[side + LANE - reach];
    }
    return own;
}

uint run_count() {
    return (brick_count() + GROUP - 1) / GROUP;
}

uvec3 load_counts(uint run) {
    uint at = region.counts + run * COUNT_WORDS;
    return uvec3(scratch[at], scratch[at + 1], scratch[at + 2]);
}

void store_counts(uint run, uvec3 counts) {
    uint at = region.counts + run * COUNT_WORDS;
    scratch[at] = counts.x;
    scratch[at + 1] = counts.y;
    scratch[at + 2] = counts.z;
}

// The material of all solid cells of a brick, or 0 if they differ. That of air is never written.
uint load_material(uint brick, uvec2 cell_bits) {
    return MATERIALS == 0 || cell_bits == uvec2(0) ? 1 : scratch[materials_of(brick)];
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
