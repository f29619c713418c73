
// The cells of one brick, and their triangles.

// For each corner `x + 2y + 4z` of a cell, the brick's cells in which that is solid.
uvec2 corners[8];
// The samples whose next along each axis is in the chunk, and those that are themselves.
uvec2 has_next[3];
uvec2 is_inside;

// The samples of a brick's first `count` layers across an axis.
uvec2 layers(uint axis, int count) {
    uint layers = uint(clamp(count, 0, 4));
    if (axis == 0) return uvec2(0x11111111u * ((1u << layers) - 1));
    if (axis == 2) return uvec2(0x00010001u * ((1u << 4 * layers) - 1));
    return uvec2(layers > 0, layers > 2) * 0xffffu | uvec2(layers > 1, layers > 3) * 0xffff0000u;
}

// The bits of each sample's next along an axis, given those of the next brick.
uvec2 advanced(uint axis, uvec2 own, uvec2 next) {
    if (axis == 1) return own >> 16 | uvec2(own.y, next.x) << 16;
    uint stride = axis == 0 ? 1 : 4;
    return own >> stride & layers(axis, 3) | (next & layers(axis, 1)) << 3 * stride;
}

void enter_brick(uvec3 first) {
    uvec3 last = (region.size - 1) / BRICK_SIDE;
    for (uint corner = 0; corner < 8; ++corner) {
        uvec3 brick = first / BRICK_SIDE + (uvec3(corner, corner >> 1, corner >> 2) & 1);
        corners[corner] = load_cell_bits(directory_index(min(brick, last)));
    }
    is_inside = uvec2(~0u);
    ivec3 left = mesh_size - ivec3(first);
    for (uint axis = 0; axis < 3; ++axis) {
        for (uint corner = 0; corner < 8; ++corner) {
            if ((corner >> axis & 1) == 0) continue;
            corners[corner] = advanced(axis, corners[corner ^ 1u << axis], corners[corner]);
        }
        has_next[axis] = layers(axis, left[axis]);
        is_inside &= layers(axis, left[axis] + 1);
    }
}

// The cells that have corners of both kinds.
uvec2 crossed_cells() {
    uvec2 differs = uvec2(0);
    for (uint corner = 1; corner < 8; ++corner) differs |= corners[corner] ^ corners[0];
    return differs & has_next[0] & has_next[1] & has_next[2];
}

// A cell's entry in the table of cases.
uvec2 triangles_of(uint bit) {
    uint index = 0;
    for (uint corner = 0; corner < 8; ++corner) index |= uint(has_bit(corners[corner], bit)) << corner;
    return uvec2(table_word(constants.cases + 2 * index), table_word(constants.cases + 2 * index + 1));
}

// The first sample and the axis of the edge at one corner of one of a cell's triangles.
uvec4 edge_at(uvec3 cell, uvec2 triangles, uint index, uint corner) {
    uint bit = 12 * index + 4 * corner, number = (bit < 32 ? triangles.x : triangles.y) >> bit % 32;
    uint axis = number % 16 / 4;
    uvec3 unit = uvec3(unit_of(axis));
    return uvec4(cell + unit.zxy * (number & 1) + unit.yzx * (number >> 1 & 1), axis);
}

uvec4 outer_edge(uvec4 edge) {
    int[6] outer = nl_outer(ivec3(edge.xyz), unit_of(edge.w));
    return uvec4(outer[0], outer[1], outer[2], outer[4] + 2 * outer[5]);
}

// The number of the vertex on an edge, once all are counted.
uint vertex_of(uvec4 edge) {
    uint brick = directory_index(edge.xyz / BRICK_SIDE), bit = bit_of(edge.xyz);
    uint vertex = load_counts(brick / GROUP).x + scratch[record_of(brick) + 6];
    for (uint axis = 0; axis < 2; ++axis) {
        if (axis < edge.w) vertex += count_bits(load_edges(brick, axis));
    }
    uvec2 below = bit < 32 ? uvec2((1u << bit) - 1, 0) : uvec2(~0u, (1u << bit % 32) - 1);
    return vertex + count_bits(load_edges(brick, edge.w) & below);
}

// Where the next index goes.
uint next_word;

// Counts a triangle's indices, and in the pass that writes them does that too.
void take_triangle(uvec4 a, uvec4 b, uvec4 c) {
#if WRITES_TRIANGLES
    put(next_word, vertex_of(a));
    put(next_word + 1, vertex_of(b));
    put(next_word + 2, vertex_of(c));
#endif
    next_word += 3;
}

// Takes the triangles between the side of a triangle and a coarser neighbour.
void fill_gap(uvec4 from, uvec4 to) {
    if (nl_leaves_gap(ivec3(from.xyz), unit_of(from.w), ivec3(to.xyz), unit_of(to.w))[0] == 0) return;
    uvec4 near = outer_edge(from), far = outer_edge(to);
    if (near != from && near != to) take_triangle(to, from, near);
    if (far != near && far != to) take_triangle(to, near, far);
}

// Takes all triangles of the brick that has been entered.
void take_triangles(uvec3 first) {
    for (uvec2 rest = crossed_cells(); rest != uvec2(0); rest ^= only_bit(lowest_bit(rest))) {
        uvec2 triangles = triangles_of(lowest_bit(rest));
        uvec3 cell = first + cell_of(lowest_bit(rest));
        for (uint index = 0; index < triangles.y >> 28; ++index) {
            take_triangle(
                edge_at(cell, triangles, index, 0), edge_at(cell, triangles, index, 1),
                edge_at(cell, triangles, index, 2)
            );
            for (uint side = 0; side < 3 && is_near_seam(first); ++side) {
                fill_gap(edge_at(cell, triangles, index, side), edge_at(cell, triangles, index, (side + 1) % 3));
            }
        }
    }
}
