
// Chooses the materials or the ids in one block. Each invocation takes the same cell of each
// undecided brick.

// Each cell's paint, or 0 for air.
shared uint chosen[BLOCK_BRICKS * GROUP];

void main() {
    uint block, parts;
    if (!enter_block(block, parts)) return;
    set_up((brick_of(block, 0) + 1) * BRICK_SIDE);

    for (uint rest = parts; rest != 0; rest &= rest - 1) {
        uint part = findLSB(rest), paint = 0;
        uvec3 brick = brick_of(block, part);
#if MATERIALS
        if (has_bit(load_cell_bits(directory_index(brick)), LANE))
#endif
        {
            current = sample_of(brick, LANE);
            paint = uint(nl_paint(nl_stage(position_of(current))[0])[0]);
        }
        chosen[part * GROUP + LANE] = paint;
    }
    barrier();

    // An invocation for each brick packs its cells.
    if (LANE >= BLOCK_BRICKS || (parts >> LANE & 1) == 0) return;
    uint at = paint_of(directory_index(brick_of(block, LANE))), lowest = ~0u, highest = 0;
    for (uint word = 0; word < GROUP / PAINTS_PER_WORD; ++word) {
        uint cells = 0;
        for (uint cell = 0; cell < PAINTS_PER_WORD; ++cell) {
            uint paint = chosen[LANE * GROUP + word * PAINTS_PER_WORD + cell];
            lowest = paint == 0 ? lowest : min(lowest, paint);
            highest = max(highest, paint);
            cells |= (paint - IDS) << PAINT_BITS * cell;
        }
        scratch[at + 1 + word] = cells;
    }
    scratch[at] = lowest == highest ? lowest : 0;
}
