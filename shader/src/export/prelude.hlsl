
// A position in 32.32 fixed point.
struct nl_Position { int3 whole; int3 fraction; };

// Always 0, which no compiler can tell. So it cannot fuse or reorder across a fence.
static uint nl_zero = 0u;

#ifdef NOISELOOM_TRUST_PRECISE
#define nl_fence(value) (value)
#else
#define nl_fence(value) asfloat(asuint(value) ^ nl_zero)
#endif

uint nl_stir(uint state, uint word) {
    uint product = (state ^ word ^ (word >> 16)) * 0x9e3779b1u;
    return product ^ (product >> 16);
}

int nl_multiply_high(int a, int b) {
    int first = (a >> 16) * (b & 0xffff) + int((uint(a & 0xffff) * uint(b & 0xffff)) >> 16);
    int second = (a & 0xffff) * (b >> 16) + (first & 0xffff);
    return (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16);
}

// Which cell of a width, a power of two, holds the narrowest cell with this index.
int nl_cell_of_width(int index, int width) {
    return int(uint(index) >> firstbitlow(uint(width)));
}
