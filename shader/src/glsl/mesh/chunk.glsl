
// A chunk that is meshed. Its items are bricks, and it counts vertices and triangles.

MeshPlace mesh;
// Its cells along each axis.
ivec3 mesh_size;

bool enter_items() {
    if (!enter_share()) return false;
    mesh = read_MeshPlace(constants.places, region_index);
    mesh_size = ivec3(region.size) - 1;
    return true;
}

uint item_count() {
    return brick_count();
}

// The first sample of the brick with this index.
uvec3 first_of(uint brick) {
    return unflatten(brick, 2 * blocks_along()) * BRICK_SIDE;
}

ivec3 unit_of(uint axis) {
    return ivec3(axis == 0, axis == 1, axis == 2);
}

// Whether a cell of the brick with this first sample may touch a coarser neighbour.
bool is_near_seam(uvec3 first) {
    bool is_low = any(equal(first, uvec3(0)));
    return mesh.coarser != 0 && (is_low || any(greaterThanEqual(first + BRICK_SIDE, uvec3(mesh_size))));
}

// The even samples of a face across each axis.
uvec3 face_samples() {
    uvec3 even = uvec3(mesh_size) / 2 + 1;
    return even.yzx * even.zxy;
}

// The coarser level's density at an even sample of the outside, from the first of its faces.
float nl_coarse(int x, int y, int z) {
    uvec3 at = uvec3(x, y, z), even = uvec3(mesh_size) / 2 + 1, faces = face_samples();
    uvec3 places = min(at, uvec3(1)) * faces + at.yzx / 2 + at.zxy / 2 * even.yzx;
    uint place = x == 0 || x == mesh_size.x ? places.x
        : y == 0 || y == mesh_size.y ? 2 * faces.x + places.y
        : 2 * (faces.x + faces.y) + places.z;
    return uintBitsToFloat(scratch[mesh.border + place]);
}

bool nl_is_solid(int x, int y, int z) {
    return is_solid(uvec3(x, y, z));
}

// A brick has the mask of the edges with a vertex along each axis, and then the vertices and the
// triangles of the bricks before it in its run.
uint record_of(uint brick) {
    return mesh.records + brick * MESH_BRICK_WORDS;
}

uvec2 load_edges(uint brick, uint axis) {
    return uvec2(scratch[record_of(brick) + 2 * axis], scratch[record_of(brick) + 2 * axis + 1]);
}

uint count_bits(uvec2 mask) {
    return uint(bitCount(mask.x) + bitCount(mask.y));
}

uint lowest_bit(uvec2 mask) {
    return uint(mask.x != 0 ? findLSB(mask.x) : 32 + findLSB(mask.y));
}

uvec2 only_bit(uint bit) {
    return bit < 32 ? uvec2(1u << bit, 0) : uvec2(0, 1u << bit % 32);
}

uint vertex_words() {
    return 3 + constants.floats;
}

bool fits(uvec3 counts) {
    // Dividing cannot overflow.
    return counts.x <= region.capacity / vertex_words()
        && counts.y <= (region.capacity - counts.x * vertex_words()) / 3;
}

// It starts with a VkDrawIndexedIndirectCommand.
void write_status(uvec3 counts) {
    uint at = region_index * MESH_STATUS_WORDS, state = fits(counts) ? MIXED : OVERFLOW;
    if (counts.x == 0) state = has_bit(load_cell_bits(0), 0) ? SOLID : EMPTY;
    status[at] = fits(counts) ? 3 * counts.y : 0;
    status[at + 1] = 1;
    status[at + 2] = region.destination + (fits(counts) ? counts.x * vertex_words() : 0);
    status[at + 3] = region.destination / vertex_words();
    status[at + 4] = mesh.first_instance;
    status[at + 5] = state;
    status[at + 6] = counts.x;
    status[at + 7] = counts.y;
}
