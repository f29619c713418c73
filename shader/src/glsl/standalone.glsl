
void main() {
    uvec3 at = gl_GlobalInvocationID, size = region.size;
    set_up(gl_WorkGroupID * uvec3(16, 8, 1));
    if (any(greaterThanEqual(at, size))) return;
    float[RESULTS] results = nl_stage(position_of(at));
    for (uint result = 0; result < RESULTS; ++result) {
        uint index = at.x + size.x * (at.y + size.y * (at.z + size.z * result));
        words[region.first + index] = floatBitsToUint(results[result]);
    }
}
