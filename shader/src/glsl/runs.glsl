
// What every compaction counts with. Once `enter_items()` has entered a region, that has
// `item_count()` items, and a run is GROUP of them.

// Two rounds of sums, one after the other.
shared uvec3 partial_sums[2 * GROUP];

// The sum of `own` over the invocations up to and including this one.
uvec3 running_sum(uvec3 own) {
    uint side = 0;
    for (uint reach = 1; reach < GROUP; reach *= 2, side ^= GROUP) {
        partial_sums[side + LANE] = own;
        barrier();
        if (LANE >= reach) own += partial_sums[side + LANE - reach];
    }
    return own;
}

uint run_count() {
    return (item_count() + GROUP - 1) / GROUP;
}

uvec3 load_counts(uint run) {
    uint at = region.counts + run * COUNT_WORDS;
    return uvec3(scratch[at], scratch[at + 1], scratch[at + 2]);
}

void store_counts(uint run, uvec3 counts) {
    uint at = region.counts + run * COUNT_WORDS;
    scratch[at] = counts.x;
    scratch[at + 1] = counts.y;
    scratch[at + 2] = counts.z;
}

// Gives the counts of the items before this invocation's in its run, and stores those of the run.
uvec3 count_in_run(uvec3 own) {
    uvec3 counts = running_sum(own);
    if (LANE == GROUP - 1) store_counts(group_in_region, counts);
    return counts - own;
}
