
// Each block has one member: vulkano takes a member's index for that of a descriptor, and would
// miss the accesses to any other when it places barriers.
layout(set = 0, binding = 0, std430) restrict readonly buffer Table { uvec4 table[]; };
layout(set = 0, binding = 1, std430) restrict buffer Scratch { uint scratch[]; };
layout(set = 0, binding = 2, std430) restrict buffer Launch { uint launch[]; };
layout(set = 1, binding = 0, std430) restrict writeonly buffer Window { uint window[]; };
layout(set = 2, binding = 0, std430) restrict writeonly buffer Status { uint status[]; };

uint table_word(uint index) {
    return table[index / 4][index % 4];
}

