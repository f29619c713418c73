
// Where a region's blocks, bricks and cells are. The last blocks may reach past its far sides.

uvec3 blocks_along() {
    return (region.size + 2 * BRICK_SIDE - 1) / (2 * BRICK_SIDE);
}

uint brick_count() {
    uvec3 blocks = blocks_along();
    return blocks.x * blocks.y * blocks.z * BLOCK_BRICKS;
}

// The coordinates of entry `index` of a box in which z runs fastest, as it does for blocks and bricks.
uvec3 unflatten(uint index, uvec3 size) {
    return uvec3(index / size.z / size.y, index / size.z % size.y, index % size.z);
}

uvec3 brick_of(uint block, uint part) {
    return 2 * unflatten(block, blocks_along()) + (uvec3(part >> 2, part >> 1, part) & 1);
}

uint directory_index(uvec3 brick) {
    uvec3 bricks = 2 * blocks_along();
    return (brick.x * bricks.y + brick.y) * bricks.z + brick.z;
}

// In a brick, cell `x + 4z + 16y` has that bit, as on the CPU.
uvec3 cell_of(uint bit) {
    return uvec3(bit, bit >> 4, bit >> 2) & 3;
}

uint bit_of(uvec3 cell) {
    return cell.x % 4 + cell.z % 4 * 4 + cell.y % 4 * 16;
}

// The sample of a brick's cell, or the nearest that the region has.
uvec3 sample_of(uvec3 brick, uint bit) {
    return min(brick * BRICK_SIDE + cell_of(bit), region.size - 1);
}

uint cell_bits_of(uint directory_index) {
    return region.cells + directory_index * CELL_BIT_WORDS;
}

// Bricks past the end of the chunk are air.
uvec2 load_cell_bits(uint brick) {
    if (brick >= brick_count()) return uvec2(0);
    return uvec2(scratch[cell_bits_of(brick)], scratch[cell_bits_of(brick) + 1]);
}

bool has_bit(uvec2 cell_bits, uint bit) {
    return ((bit < 32 ? cell_bits.x : cell_bits.y) >> bit % 32 & 1) != 0;
}

bool is_solid(uvec3 at) {
    return has_bit(load_cell_bits(directory_index(at / BRICK_SIDE)), bit_of(at));
}

// A brick's paint is a material, or an id plus 1. The first word has that of all its cells, or else
// 0, and then each cell's material or id follows.
const uint PAINT_BITS = 8 + 8 * IDS;
const uint PAINTS_PER_WORD = 32 / PAINT_BITS;

uint paint_of(uint directory_index) {
    return region.paint + directory_index * (IDS != 0 ? ID_WORDS : MATERIAL_WORDS);
}

uint cell_paint(uint directory_index, uint bit) {
    uint word = scratch[paint_of(directory_index) + 1 + bit / PAINTS_PER_WORD];
    return word >> bit % PAINTS_PER_WORD * PAINT_BITS & (1u << PAINT_BITS) - 1;
}
