
// Gives the samples of one brick that touch a coarser neighbour their signs.

void main() {
    if (!enter_items()) return;
    uint brick = group_in_region * GROUP + LANE;
    uvec3 first = first_of(brick);
    if (brick >= brick_count() || !is_near_seam(first)) return;
    uvec2 cell_bits = load_cell_bits(brick);
    for (uint bit = 0; bit < 64; ++bit) {
        ivec3 at = ivec3(first + cell_of(bit));
        if (any(greaterThan(at, mesh_size)) || nl_on_seam(at)[0] == 0) continue;
        cell_bits &= ~only_bit(bit);
        if (nl_seam_density(at)[0] > 0.0) cell_bits |= only_bit(bit);
    }
    scratch[cell_bits_of(brick)] = cell_bits.x;
    scratch[cell_bits_of(brick) + 1] = cell_bits.y;
}
