
// Writes the indices of one brick's triangles.

uint vertex_of(uvec4 edge) {
    uint brick = directory_index(edge.xyz / BRICK_SIDE), bit = bit_of(edge.xyz);
    uint vertex = load_counts(brick / GROUP).x + scratch[record_of(brick) + 6];
    for (uint axis = 0; axis < 2; ++axis) {
        if (axis < edge.w) vertex += count_bits(load_edges(brick, axis));
    }
    uvec2 below = bit < 32 ? uvec2((1u << bit) - 1, 0) : uvec2(~0u, (1u << bit % 32) - 1);
    return vertex + count_bits(load_edges(brick, edge.w) & below);
}

void main() {
    if (!enter_items() || !is_in_window(0, region.capacity - 1)) return;
    uint brick = group_in_region * GROUP + LANE;
    uvec3 total = load_counts(run_count()), first = first_of(brick);
    if (brick >= brick_count() || total.x == 0 || !fits(total)) return;
    uint word = total.x * vertex_words() + 3 * (load_counts(group_in_region).y + scratch[record_of(brick) + 7]);
    enter_brick(first);
    for (uvec2 rest = crossed_cells(); rest != uvec2(0); rest ^= only_bit(lowest_bit(rest))) {
        uvec2 triangles = triangles_of(lowest_bit(rest));
        for (uint index = 0; index < triangles.y >> 28; ++index) {
            if (!enter_triangle(first + cell_of(lowest_bit(rest)), triangles, index, is_near_seam(first))) continue;
            for (uint corner = 0; corner < 3; ++corner) put(word + corner, vertex_of(owners[corner]));
            word += 3;
        }
    }
}
