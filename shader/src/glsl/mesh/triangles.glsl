
// Writes the indices of one brick's triangles.

void main() {
    if (!enter_items() || !is_in_window(0, region.capacity - 1)) return;
    uint brick = group_in_region * GROUP + LANE;
    uvec3 total = load_counts(run_count()), first = first_of(brick);
    if (brick >= brick_count() || total.x == 0 || !fits(total)) return;
    next_word = total.x * vertex_words() + 3 * (load_counts(group_in_region).y + scratch[record_of(brick) + 7]);
    enter_brick(first);
    take_triangles(first);
}
