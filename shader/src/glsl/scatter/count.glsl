
// Decides which candidates of one run are kept, and counts them.

bool is_in_box(uvec3 cell, ivec3 place) {
    bool is_inside = true;
    for (uint axis = 0; axis < 3; ++axis) {
        uint own = cell[axis], last = plot.last_cell[axis], units = uint(place[axis]);
        bool is_after_start = own > 1 || own == 1 && units >= plot.first[axis];
        bool is_before_end = own < last || own == last && units <= plot.last[axis];
        is_inside = is_inside && (cell_sides[axis] == 0 || is_after_start && is_before_end);
    }
    return is_inside;
}

bool is_kept(uint item) {
    uvec3 cell = cell_at(item);
    ivec4 own = load_candidate(item);
    if (own.w == 0 || !is_in_box(cell, own.xyz)) return false;
    ivec3 strides = ivec3(1, plot.cells.x, plot.cells.x * plot.cells.y);
    for (uint other = 0; other < 27; ++other) {
        ivec3 away = ivec3(other % 3, other / 3 % 3, other / 9) - 1, steps = away * strides;
        if (other == 13 || away * min(cell_sides, ivec3(1)) != away) continue;
        if (nl_yields(own, load_candidate(item + uint(steps.x + steps.y + steps.z)), away)[0] != 0) return false;
    }
#if IS_THINNED
    float[RESULTS] results = nl_stage(position_in(cell, own.xyz));
    float density = 0.0;
    PICK_DENSITY
    return nl_is_kept(position_of(cell), density)[0] != 0;
#else
    return true;
#endif
}

void main() {
    if (!enter_items()) return;
#if IS_THINNED
    set_up(cell_at(group_in_region * GROUP));
#endif
    uint item = group_in_region * GROUP + LANE, kept = 0;
    if (item < item_count()) kept = uint(is_kept(item));
    uint before = count_in_run(uvec3(kept, 0, 0)).x;
    if (item < item_count()) scratch[record_of(item) + 2] = before | kept << 31;
}
