#version 450

#include "climate.glsl"
#include "clouds.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, std430) writeonly buffer Weather { vec2 weather[]; };

layout(push_constant) uniform View {
    // Whole units, so that the view is as sharp far out as near.
    ivec2 camera;
    uvec2 seed;
    float sea_level;
};

void main() {
    vec2 offset = vec2(gl_GlobalInvocationID.xy) * 2.5;

    climate_Settings settings = climate_defaults();
    settings.seed = seed;
    settings.p_sea_level = sea_level;
    float height = climate_at_far(camera, offset, settings).o_height;
    float cover = clouds_at(vec3(offset, 40.0), clouds_defaults()).o_clouds;

    uint width = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    weather[gl_GlobalInvocationID.y * width + gl_GlobalInvocationID.x] = vec2(height, cover);
}
