
// An invocation for each vertex that a chunk has room for. Its site is its ticks from the chunk's
// first sample along each axis, which take 24 bits. Above those stand its edge's axis, whether that
// is a coarser neighbour's, and whether it starts solid. A last word has the edge's half drop.

// Sets the workgroup up, unless it has no vertex, and says whether this invocation has one.
bool enter_vertex(out uint vertex) {
    vertex = 0;
    if (!enter_items()) return false;
    uvec3 total = load_counts(run_count());
    if (group_in_region * GROUP >= total.x || !fits(total)) return false;
    set_up(region.size / 2);
    vertex = group_in_region * GROUP + LANE;
    return vertex < total.x;
}

uint site_of(uint vertex) {
    return mesh.sites + vertex * SITE_WORDS;
}
