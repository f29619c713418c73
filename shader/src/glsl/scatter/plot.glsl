
// A box of scattered points. Its items are cells, x fastest, and it counts the points that are kept.
//
// A cell has its candidate's place along x and y in the halves of a word, then z and the rank, and
// then the points before it in its run, with the top bit set if it has one itself. The two bits above
// x are the axis of its line to a surface, and the bit above y says whether that starts solid.
// A last word has that line's steepness.

PlotPlace plot;
Sowing sowing;
// The side of a cell in units, or 0 across a plane.
ivec3 cell_sides;

bool enter_items() {
    if (!enter_share()) return false;
    plot = read_PlotPlace(constants.places, region_index);
    sowing = read_Sowing(constants.sowing, 0);
    cell_sides = ivec3(sowing.sides);
    return true;
}

uint item_count() {
    return plot.cells.x * plot.cells.y * plot.cells.z;
}

uvec3 cell_at(uint item) {
    return uvec3(item % plot.cells.x, item / plot.cells.x % plot.cells.y, item / plot.cells.x / plot.cells.y);
}

uint record_of(uint item) {
    return plot.records + item * PLOT_CELL_WORDS;
}

// The place and the rank.
ivec4 load_candidate(uint item) {
    uint low = scratch[record_of(item)], high = scratch[record_of(item) + 1];
    return ivec4(uvec3(low, low >> 16, high) & (1u << SIDE_BITS) - 1, high >> SIDE_BITS);
}

nl_Position position_in(uvec3 cell, ivec3 place) {
    nl_Position corner = position_of(cell);
    return grid_position(
        uvec3(corner.whole), uvec3(corner.fraction), uvec3(sowing.unit_whole), uvec3(sowing.unit_fraction),
        uvec3(place)
    );
}

uint point_words() {
    return POINT_WORDS + constants.floats;
}

bool fits(uvec3 counts) {
    return counts.x <= region.capacity / point_words();
}

void write_status(uvec3 counts) {
    uint at = region_index * POINT_STATUS_WORDS;
    status[at] = fits(counts) ? counts.x : 0;
    status[at + 1] = counts.x == 0 ? EMPTY : fits(counts) ? MIXED : OVERFLOW;
    status[at + 2] = counts.x;
    status[at + 3] = point_words() * 4;
}
