
// Finds the edges with a vertex in one run of bricks, and counts those and the triangles.

uvec3 count_brick(uint brick) {
    uint vertices = 0;
    enter_brick(first_of(brick));
    for (uint axis = 0; axis < 3; ++axis) {
        uvec2 edges = (corners[0] ^ corners[1u << axis]) & is_inside & has_next[axis];
        scratch[record_of(brick) + 2 * axis] = edges.x;
        scratch[record_of(brick) + 2 * axis + 1] = edges.y;
        vertices += count_bits(edges);
    }
    next_word = 0;
    take_triangles(first_of(brick));
    return uvec3(vertices, next_word / 3, 0);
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
