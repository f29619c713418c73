
// Finds the candidate of one cell.

#if ON_SURFACE
bool is_crossed(uvec3 cell) {
    uint solid = 0;
    for (uint corner = 0; corner < 8; ++corner) {
        solid += uint(is_solid(cell + (uvec3(corner, corner >> 1, corner >> 2) & 1)));
    }
    return solid % 8 != 0;
}

ivec3 moved(ivec3 place, uint axis, int units) {
    return mix(place, ivec3(units), equal(uvec3(axis), uvec3(0, 1, 2)));
}

// Moves a place along the steepest of its three lines that meets the surface, if one does. All samples
// go through one loop, so that the program is compiled once.
bool probe(uvec3 cell, inout ivec3 place, inout uint flags, inout float steepest) {
    uint axis = 0;
    int low = 0, high = int(sowing.side);
    float from = 0.0, to = 0.0, before = 0.0;
    for (uint turn = 0; turn < 6 + HALVINGS; ++turn) {
        bool is_end = turn < 6;
        int units = is_end ? int(turn % 2) * high : (low + high) >> 1;
        float density = nl_stage(position_in(cell, moved(place, is_end ? turn / 2 : axis, units)))[0];
        if (!is_end) {
            if ((density > 0.0) == (from > 0.0)) { low = units; from = density; }
            else { high = units; to = density; }
        } else if (turn % 2 == 1 && nl_steepness(before, density)[0] > steepest) {
            steepest = nl_steepness(before, density)[0];
            axis = turn / 2;
            from = before;
            to = density;
        }
        before = density;
        if (turn == 5 && steepest < 0.0) return false;
    }
    place = moved(place, axis, nl_between(low, high, from, to)[0]);
    flags = axis << SIDE_BITS | uint(from > 0.0) << 16 + SIDE_BITS;
    return true;
}
#endif

void main() {
    if (!enter_items()) return;
    uint item = group_in_region * GROUP + LANE, flags = 0;
#if ON_SURFACE
    set_up(cell_at(group_in_region * GROUP));
#endif
    if (item >= item_count()) return;
    uvec3 cell = cell_at(item);
    int[4] candidate = nl_candidate(position_of(cell));
    ivec3 place = ivec3(candidate[0], candidate[1], candidate[2]);
    uint rank = uint(candidate[3]);
#if ON_SURFACE
    float steepest = -1.0;
    if (!is_crossed(cell)) rank = 0;
    else if (!probe(cell, place, flags, steepest)) rank = 0;
    scratch[record_of(item) + 3] = floatBitsToUint(steepest);
#endif
    scratch[record_of(item)] = uint(place.x | place.y << 16) | flags;
    scratch[record_of(item) + 1] = uint(place.z) | rank << SIDE_BITS;
}
