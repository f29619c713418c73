
// A position in 32.32 fixed point.
struct nl_Position { ivec3 whole; ivec3 fraction; };

int nl_multiply_high(int a, int b) {
    int high, low;
    imulExtended(a, b, high, low);
    return high;
}

// Which cell of a width, a power of two, holds the narrowest cell with this index.
int nl_cell_of_width(int index, int width) {
    return int(uint(index) >> findLSB(width));
}
