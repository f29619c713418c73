
// Counts the bricks of one run.

void main() {
    if (!enter_share()) return;
    uint brick = group_in_region * GROUP + LANE;
    uvec2 cell_bits = load_cell_bits(brick);
    count_in_run(counts_of(cell_bits, load_material(brick, cell_bits)));
}
