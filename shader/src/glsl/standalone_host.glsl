
// A region's samples in one dispatch, for other engines. Its interface never changes.

layout(local_size_x = 16, local_size_y = 8) in;
#define GROUP 128
#define LANE gl_LocalInvocationIndex

layout(set = 0, binding = 0, std430) restrict writeonly buffer Output { uint words[]; };

// A `uvec2` is a 64-bit integer, low word first.
layout(push_constant, std430) uniform Push {
    uvec2 origin_x;
    uvec2 origin_y;
    uvec2 origin_z;
    uvec2 step_x;
    uvec2 step_y;
    uvec2 step_z;
    uvec3 size;
    uint first;
} region;

#define ORIGIN(word) uvec3(region.origin_x[word], region.origin_y[word], region.origin_z[word])
#define STEP(word) uvec3(region.step_x[word], region.step_y[word], region.step_z[word])

nl_Position position_of(uvec3 index) {
    nl_Position at = grid_position(ORIGIN(1), ORIGIN(0), STEP(1), STEP(0), index);
    return nl_Position(TO_WORLD(at.whole), TO_WORLD(at.fraction));
}
