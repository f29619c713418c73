
// Where a chunk's blocks, bricks and cells are. In all of them z runs fastest.

uint bricks_per_side() {
    return region.size.x / BRICK_SIDE;
}

uint brick_count() {
    return bricks_per_side() * bricks_per_side() * bricks_per_side();
}

// The coordinates of entry `index` of a cube whose side is a power of two.
uvec3 unflatten(uint index, uint side) {
    int bits = findMSB(side);
    return uvec3(index >> (2 * bits), index >> bits, index) & (side - 1);
}

uvec3 brick_of(uint block, uint part) {
    return 2 * unflatten(block, bricks_per_side() / 2) + unflatten(part, 2);
}

uint directory_index(uvec3 brick) {
    return (brick.x * bricks_per_side() + brick.y) * bricks_per_side() + brick.z;
}

uint cell_bits_of(uint directory_index) {
    return region.cells + directory_index * CELL_BIT_WORDS;
}

// Bricks past the end of the chunk are air.
uvec2 load_cell_bits(uint brick) {
    if (brick >= brick_count()) return uvec2(0);
    return uvec2(scratch[cell_bits_of(brick)], scratch[cell_bits_of(brick) + 1]);
}

bool is_solid(uvec2 cell_bits, uint cell) {
    return ((cell < 32 ? cell_bits.x : cell_bits.y) >> cell % 32 & 1) != 0;
}

uint materials_of(uint directory_index) {
    return region.materials + directory_index * MATERIAL_WORDS;
}
