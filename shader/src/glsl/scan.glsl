
// Replaces the counts of each run of one region by those of all runs before it, and writes the
// region's status.

void main() {
    if (!enter_items()) return;
    uint runs_each = (run_count() + GROUP - 1) / GROUP;
    uint first = LANE * runs_each, end = min(first + runs_each, run_count());
    uvec3 own = uvec3(0);
    for (uint run = first; run < end; ++run) own += load_counts(run);

    uvec3 counts = running_sum(own) - own;
    for (uint run = first; run < end; ++run) {
        uvec3 in_run = load_counts(run);
        store_counts(run, counts);
        counts += in_run;
    }

    if (LANE == GROUP - 1) {
        store_counts(run_count(), counts);
        write_status(counts);
    }
}
