
// Fills the workgroup's shared memory. `home` is a sample near all of its own.
void set_up(uvec3 home) {
    if (LANE == GROUP - 1) { FILL_TABLES }
#if HOISTED_OCTAVES > 0
    nl_home = position_of(home);
    for (int octave = int(LANE); octave < HOISTED_OCTAVES; octave += int(GROUP)) {
        int[6] base = nl_base_at(octave, nl_home);
        nl_home_cells[octave] = ivec4(base[0], base[1], base[2], 0);
        nl_home_offsets[octave] = ivec4(base[3], base[4], base[5], 0);
    }
#endif
    barrier();
}
