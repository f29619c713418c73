
// Computes the coarser level's density at one even sample of a chunk's faces.

void main() {
    if (!enter_items()) return;
    set_up(region.size / 2);
    uvec3 faces = face_samples(), even = uvec3(mesh_size) / 2 + 1;
    uint place = group_in_region * GROUP + LANE;
    if (place >= 2 * (faces.x + faces.y + faces.z)) return;

    uint axis = place < 2 * faces.x ? 0 : place < 2 * (faces.x + faces.y) ? 1 : 2;
    uint rest = place - (axis > 0 ? 2 * faces.x : 0) - (axis > 1 ? 2 * faces.y : 0);
    uint face = axis == 0 ? faces.x : axis == 1 ? faces.y : faces.z;
    uint width = axis == 0 ? even.y : axis == 1 ? even.z : even.x;
    ivec3 unit = unit_of(axis);
    ivec3 at = unit * mesh_size * int(rest / face)
        + 2 * (unit.zxy * int(rest % face % width) + unit.yzx * int(rest % face / width));
    if (nl_on_seam(at)[0] == 0) return;
    region.detail = mesh.coarse_detail;
    scratch[mesh.border + place] = floatBitsToUint(nl_stage(position_of(uvec3(at)))[0]);
}
