
// Writes one vertex: its position, its normal and its attributes.

void main() {
    uint vertex;
    if (!enter_vertex(vertex)) return;
    uint at = site_of(vertex), word = vertex * vertex_words();
    if (!is_in_window(word, word + vertex_words() - 1)) return;
    uvec3 site = uvec3(scratch[at], scratch[at + 1], scratch[at + 2]), flags = site >> 24;
    if (flags.y != 0) region.detail = mesh.coarse_detail;

    nl_Position pitch = nl_Position(ivec3(region.step_whole), ivec3(region.step_fraction));
    int[9] place = nl_vertex(position_of(uvec3(0)), pitch, ivec3(site & 0xffffffu));
    nl_Position position = nl_Position(ivec3(place[0], place[1], place[2]), ivec3(place[3], place[4], place[5]));
    float[RESULTS] results = nl_stage(position);
    ivec3 way = unit_of(flags.x) * int(1 + flags.y) * (flags.z != 0 ? 1 : -1);
    float[3] normal = nl_normal(vec3(results[0], results[1], results[2]), way, pitch, uintBitsToFloat(scratch[at + 3]));
    for (uint axis = 0; axis < 3; ++axis) {
        put(word + axis, uint(place[6 + axis]));
        results[axis] = normal[axis];
    }
    PUT_RESULTS(word + 3)
}
