
// What every pass needs to find its part of the batch.

layout(push_constant, std430) uniform Push { Constants constants; };

#define LANE gl_LocalInvocationIndex

// A dispatch is folded into rows, because one axis may hold only 65,535 workgroups.
#define GROUP_INDEX (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)

// The same for all invocations of a workgroup.
uint region_index;
Region region;
Share share;
uint group_in_region;

void enter_region(uint index) {
    region_index = index;
    region = read_Region(constants.regions, index);
}

// Enters the region whose share holds this workgroup, unless the workgroup only pads a row.
bool enter_share() {
    if (GROUP_INDEX >= constants.groups) return false;
    uint low = 0;
    for (uint high = constants.region_count; high - low > 1;) {
        uint middle = (low + high) / 2;
        bool is_reached = read_Share(constants.shares, middle).first_group <= GROUP_INDEX;
        low = is_reached ? middle : low;
        high = is_reached ? high : middle;
    }
    enter_region(low);
    share = read_Share(constants.shares, low);
    group_in_region = GROUP_INDEX - share.first_group;
    return true;
}

nl_Position position_of(uvec3 index) {
    return grid_position(
        region.origin_whole, region.origin_fraction, region.step_whole, region.step_fraction, index
    );
}

// Whether any of the region's output words from `first` to `last` is in the bound storage range.
bool is_in_window(uint first, uint last) {
    return region.destination + last >= constants.window_start
        && region.destination + first < constants.window_start + constants.window_words;
}

// Writes a word of the region's output. Another dispatch writes those outside the window.
void put(uint word, uint value) {
    uint index = region.destination + word - constants.window_start;
    if (index < constants.window_words) window[index] = value;
}
