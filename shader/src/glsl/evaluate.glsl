
// Finds the solid cells of one block. Each invocation takes the same cell of each undecided brick.

// For each cell, a bit per brick.
shared uint solid_parts[GROUP];

void main() {
    uint block, parts;
    if (!enter_block(block, parts)) return;
    set_up((brick_of(block, 0) + 1) * BRICK_SIDE);

    uint solid = 0;
    for (uint rest = parts; rest != 0; rest &= rest - 1) {
        uint part = findLSB(rest);
        current = sample_of(brick_of(block, part), LANE);
        float density = nl_stage(position_of(current))[0];
        solid |= uint(density > 0.0) << part;
    }
    solid_parts[LANE] = solid;
    barrier();

    uint part = LANE / CELL_BIT_WORDS, word = LANE % CELL_BIT_WORDS;
    if ((parts >> part & 1) != 0) {
        uint bits = 0;
        for (uint bit = 0; bit < 32; ++bit) bits |= (solid_parts[word * 32 + bit] >> part & 1) << bit;
        scratch[cell_bits_of(directory_index(brick_of(block, part))) + word] = bits;
    }
}
