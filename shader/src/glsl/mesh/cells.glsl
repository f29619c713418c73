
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

// The first sample and the axis of the edge that has the vertex on a cell's edge with this number.
uvec4 owner_of(uvec3 cell, uint number, bool is_near) {
    uint axis = number / 4;
    ivec3 unit = unit_of(axis);
    ivec3 start = ivec3(cell) + unit.zxy * int(number & 1) + unit.yzx * int(number >> 1 & 1);
    if (is_near) {
        if (nl_on_seam(start, unit)[1] != 0) {
            int[6] lender = nl_lender(start, unit);
            return uvec4(lender[0], lender[1], lender[2], lender[4] + 2 * lender[5]);
        }
    }
    return uvec4(start, axis);
}

// The edges of a triangle's vertices.
uvec4 owners[3];

// Finds those of one of a cell's triangles, and says whether it has an area.
bool enter_triangle(uvec3 cell, uvec2 triangles, uint index, bool is_near) {
    uint edges = index < 2 ? triangles.x >> 12 * index
        : index == 2 ? triangles.x >> 24 | triangles.y << 8
        : triangles.y >> 12 * index % 32;
    for (uint corner = 0; corner < 3; ++corner) {
        owners[corner] = owner_of(cell, edges >> 4 * corner & 15, is_near);
    }
    return owners[0] != owners[1] && owners[1] != owners[2] && owners[2] != owners[0];
}
