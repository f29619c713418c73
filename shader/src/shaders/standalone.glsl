
// A region's samples in one dispatch, for other engines. Its interface never changes.

layout(local_size_x = 16, local_size_y = 8) in;
#define GROUP 128
#define LANE gl_LocalInvocationIndex

layout(set = 0, binding = 0, std430) restrict writeonly buffer Output { uint words[]; };

// A `uvec2` is a 64-bit integer, low word first.
layout(push_constant, std430) uniform Push {
    uvec2 origin[3];
    uvec2 step[3];
    uvec3 size;
    uint first;
} region;

#define WORDS(list, word) uvec3(list[0][word], list[1][word], list[2][word])

nl_Position position_of(uvec3 index) {
    nl_Position at = grid_position(
        WORDS(region.origin, 1), WORDS(region.origin, 0), WORDS(region.step, 1), WORDS(region.step, 0), index
    );
    return nl_Position(TO_WORLD(at.whole), TO_WORLD(at.fraction));
}

ivec4 nl_stack_quad(int index) {
    return ivec4(table[index]);
}

ivec4 nl_detail_quad(int index) {
    return ivec4(table[DETAIL_START + index]);
}

// VALUES

void main() {
    uvec3 at = gl_GlobalInvocationID, size = region.size;
    set_up(gl_WorkGroupID * gl_WorkGroupSize);
    if (any(greaterThanEqual(at, size))) return;
    float[RESULTS] results = nl_stage(position_of(at));
    for (uint result = 0; result < RESULTS; ++result) {
        uint index = at.x + size.x * (at.y + size.y * (at.z + size.z * result));
        words[region.first + index] = floatBitsToUint(results[result]);
    }
}
