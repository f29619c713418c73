
// origin + index * step, wrapping in 64 bits.
nl_Position grid_position(
    uvec3 origin_whole, uvec3 origin_fraction, uvec3 step_whole, uvec3 step_fraction, uvec3 index
) {
    uvec3 high, low, carry;
    umulExtended(index, step_fraction, high, low);
    uvec3 fraction = uaddCarry(origin_fraction, low, carry);
    uvec3 whole = origin_whole + index * step_whole + high + carry;
    return nl_Position(ivec3(whole), ivec3(fraction));
}
