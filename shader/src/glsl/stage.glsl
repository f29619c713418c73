
// A stage of the schedule. A workgroup takes a tile, and neighbouring invocations take
// neighbouring samples along x, so that their writes coalesce.

uint sample_count() {
    return region.size.x * region.size.y * region.size.z;
}

void save(uint index, float value) {
    scratch[table_word(region.buffers + index) + flatten(current, AXES)] = floatBitsToUint(value);
}

void put_output(uint index, float value) {
    put(index * sample_count() + flatten(current, AXES), floatBitsToUint(value));
}

// Whether any output has a sample from `first` to `last` in the bound storage range.
bool tile_is_in_window(uint first, uint last) {
    uint behind = constants.window_start - min(constants.window_start, region.destination + last);
    uint passed = behind == 0 ? 0 : (behind - 1) / sample_count() + 1;
    uint start = passed * sample_count();
    return passed < RESULTS && is_in_window(start + first, start + last);
}

void main() {
    if (!enter_share()) return;
    uvec3 size = size_along(AXES), bits = share.tile_bits, tile_mask = (uvec3(1) << bits) - 1;
    uvec3 tiles = ((size - 1) >> bits) + 1;
    uint row = group_in_region / tiles.x;
    uvec3 first = uvec3(group_in_region % tiles.x, row % tiles.y, row / tiles.y) << bits;
    uvec3 last = min(first + tile_mask, size - 1);
#if WRITES_OUTPUT
    if (!tile_is_in_window(flatten(first, AXES), flatten(last, AXES))) return;
#endif
    set_up(first + (last - first) / 2);

    for (uint index = LANE; index < GROUP * SAMPLES; index += GROUP) {
        current = first + (uvec3(index, index >> bits.x, index >> (bits.x + bits.y)) & tile_mask);
        if (all(lessThanEqual(current, last))) {
            float[RESULTS] results = nl_stage(position_of(current));
            STORE_RESULTS
        }
    }
}
