
// Chooses the materials in one block. Each invocation takes the same cell of each undecided brick.

// Each cell's material, or 0 for air.
shared uint chosen[BLOCK_BRICKS * GROUP];

void main() {
    uint block, parts;
    if (!enter_block(block, parts)) return;
    set_up((brick_of(block, 0) + 1) * BRICK_SIDE);

    for (uint rest = parts; rest != 0; rest &= rest - 1) {
        uint part = findLSB(rest), material = 0;
        uvec3 brick = brick_of(block, part);
        if (is_solid(load_cell_bits(directory_index(brick)), LANE)) {
            current = brick * BRICK_SIDE + unflatten(LANE, BRICK_SIDE);
            material = uint(nl_material(nl_stage(position_of(current))[0])[0]);
        }
        chosen[part * GROUP + LANE] = material;
    }
    barrier();

    // An invocation for each brick packs its bytes.
    if (LANE >= BLOCK_BRICKS || (parts >> LANE & 1) == 0) return;
    uint at = materials_of(directory_index(brick_of(block, LANE))), lowest = 255, highest = 0;
    for (uint word = 0; word < GROUP / 4; ++word) {
        uint bytes = 0;
        for (uint byte = 0; byte < 4; ++byte) {
            uint material = chosen[LANE * GROUP + word * 4 + byte];
            lowest = material == 0 ? lowest : min(lowest, material);
            highest = max(highest, material);
            bytes |= material << 8 * byte;
        }
        scratch[at + 1 + word] = bytes;
    }
    scratch[at] = lowest == highest ? lowest : 0;
}
