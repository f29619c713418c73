
// Writes the point of one cell. A box whose points do not fit gets none.

void main() {
    if (!enter_items() || !is_in_window(0, region.capacity - 1)) return;
    uint before = load_counts(group_in_region).x, item = group_in_region * GROUP + LANE;
    if (!fits(load_counts(run_count())) || load_counts(group_in_region + 1).x == before) return;
    set_up(cell_at(group_in_region * GROUP));
    if (item >= item_count()) return;
    uint own = scratch[record_of(item) + 2], word = (before + own % GROUP) * point_words();
    if (own >> 31 == 0) return;

    nl_Position position = position_in(cell_at(item), load_candidate(item).xyz);
    int[2] id = nl_id(position_of(cell_at(item)));
    for (uint axis = 0; axis < 3; ++axis) {
        put(word + 2 * axis, uint(position.fraction[axis]));
        put(word + 2 * axis + 1, uint(position.whole[axis]));
    }
    put(word + 6, uint(id[0]));
    put(word + 7, uint(id[1]));
    float[RESULTS] results = nl_stage(position);
#if ON_SURFACE
    uint flags = scratch[record_of(item)] >> SIDE_BITS, axis = flags & 3;
    ivec3 way = ivec3(axis == 0, axis == 1, axis == 2) * ((flags >> 16 & 1) != 0 ? 1 : -1);
    nl_Position pitch = nl_Position(ivec3(region.step_whole), ivec3(region.step_fraction));
    float steepness = uintBitsToFloat(scratch[record_of(item) + 3]);
    float[3] normal = nl_normal(vec3(results[0], results[1], results[2]), way, pitch, steepness);
    for (uint part = 0; part < 3; ++part) results[part] = normal[part];
#endif
    PUT_RESULTS(word + POINT_WORDS)
}
