
// Finds the edge of one vertex, and where the surface crosses it.

// The first sample and the axis of a vertex's edge.
uvec4 edge_of(uint vertex) {
    uint run = 0, brick;
    for (uint high = run_count(); high - run > 1;) {
        uint middle = (run + high) / 2;
        if (load_counts(middle).x <= vertex) run = middle; else high = middle;
    }
    uint rest = vertex - load_counts(run).x;
    brick = run * GROUP;
    for (uint high = min(brick + GROUP, brick_count()); high - brick > 1;) {
        uint middle = (brick + high) / 2;
        if (scratch[record_of(middle) + 6] <= rest) brick = middle; else high = middle;
    }
    rest -= scratch[record_of(brick) + 6];
    uint axis = 0;
    for (; axis < 2 && count_bits(load_edges(brick, axis)) <= rest; ++axis) {
        rest -= count_bits(load_edges(brick, axis));
    }
    uvec2 edges = load_edges(brick, axis);
    for (; rest > 0; --rest) edges ^= only_bit(lowest_bit(edges));
    return uvec4(first_of(brick) + cell_of(lowest_bit(edges)), axis);
}

void main() {
    uint vertex;
    if (!enter_vertex(vertex)) return;
    uvec4 edge = edge_of(vertex);
    ivec3 unit = unit_of(edge.w);
    int is_coarse = nl_is_outer(ivec3(edge.xyz), unit)[0];
    ivec3 start = ivec3(edge.xyz) & ~(unit * is_coarse), way = unit * (1 + is_coarse);

    // Both ends go through one loop, so that the program is compiled once.
    float from = 0.0, to = 0.0;
    for (int end = 0; end < 2; ++end) {
        ivec3 at = start + way * end;
        from = to;
        if (nl_on_seam(at)[0] != 0) to = nl_seam_density(at)[0];
        else to = nl_stage(position_of(uvec3(at)))[0];
    }
    int[2] crossing = nl_crossing(from, to);
    uvec3 site = uvec3(start * int(TICKS) + way * crossing[0]);
    site |= uvec3(edge.w, is_coarse, from > 0.0) << 24;
    for (uint axis = 0; axis < 3; ++axis) scratch[site_of(vertex) + axis] = site[axis];
    scratch[site_of(vertex) + 3] = uint(crossing[1]);
}
