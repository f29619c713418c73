
// The 32.32 fixed-point coordinate nearest to a float, as its whole part and its fraction.
ivec2 nl_fixed(float coordinate) {
    uint bits = floatBitsToUint(coordinate), mantissa = bits & 0x7fffffu | 0x800000u;
    int up = int(bits >> 23 & 0xffu) - 118;
    uint high = up <= 0 ? 0u : up < 32 ? mantissa >> 32 - up : mantissa << (up - 32 & 31);
    uint low = up < 32 ? mantissa << (up & 31) : 0u;
    if (up < 0) {
        // Ties go to the even neighbour.
        int down = min(-up, 26);
        low = mantissa + (1u << down - 1) - 1u + (mantissa >> down & 1u) >> down;
    }
    return bits >> 31 == 0u ? ivec2(high, low) : ivec2(~high + (low == 0u ? 1u : 0u), 0u - low);
}
