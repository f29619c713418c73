
// Finds the edges with a vertex in one run of bricks, and counts those and the triangles.

uvec3 count_brick(uint brick) {
    uvec3 first = first_of(brick), counts = uvec3(0);
    bool is_near = is_near_seam(first);
    enter_brick(first);
    for (uint axis = 0; axis < 3; ++axis) {
        uvec2 edges = (corners[0] ^ corners[1u << axis]) & is_inside & has_next[axis];
        for (uvec2 rest = is_near ? edges : uvec2(0); rest != uvec2(0); rest ^= only_bit(lowest_bit(rest))) {
            uint bit = lowest_bit(rest);
            if (nl_on_seam(ivec3(first + cell_of(bit)), unit_of(axis))[1] != 0) edges ^= only_bit(bit);
        }
        scratch[record_of(brick) + 2 * axis] = edges.x;
        scratch[record_of(brick) + 2 * axis + 1] = edges.y;
        counts.x += count_bits(edges);
    }
    for (uvec2 rest = crossed_cells(); rest != uvec2(0); rest ^= only_bit(lowest_bit(rest))) {
        uvec2 triangles = triangles_of(lowest_bit(rest));
        counts.y += triangles.y >> 28;
        for (uint index = 0; is_near && index < triangles.y >> 28; ++index) {
            if (!enter_triangle(first + cell_of(lowest_bit(rest)), triangles, index, true)) --counts.y;
        }
    }
    return counts;
}

void main() {
    if (!enter_items()) return;
    uint brick = group_in_region * GROUP + LANE;
    uvec3 own = uvec3(0);
    if (brick < brick_count()) own = count_brick(brick);
    uvec3 before = count_in_run(own);
    if (brick >= brick_count()) return;
    scratch[record_of(brick) + 6] = before.x;
    scratch[record_of(brick) + 7] = before.y;
}
