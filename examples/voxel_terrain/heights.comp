#version 450
// Finds the top of each column of each chunk, by reading the payloads where they were written.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Heap { uint heap[]; };
layout(binding = 1) writeonly buffer Heights { uint heights[]; };
layout(push_constant) uniform Sizes { uint side; uint slot_words; };

bool is_solid(uint payload, uvec3 cell) {
    uvec3 brick = cell / 4, inside = cell - brick * 4;
    uint bricks = side / 4;
    uint entry = heap[payload + 4 + (brick.x * bricks + brick.y) * bricks + brick.z];
    if (entry == 0) return false;
    bool is_uniform = entry >> 31 != 0;
    uint index = is_uniform ? 0 : (inside.x * 4 + inside.y) * 4 + inside.z;
    return heap[payload + (entry & 0x7fffffffu) + 2 * index] != 0;
}

void main() {
    uint x = gl_GlobalInvocationID.x, z = gl_GlobalInvocationID.y, chunk = gl_GlobalInvocationID.z;
    uint height = side;
    for (; height > 0; --height) {
        if (is_solid(chunk * slot_words, uvec3(x, height - 1, z))) break;
    }
    heights[(chunk * side + z) * side + x] = height;
}
