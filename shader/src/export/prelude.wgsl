
// A position in 32.32 fixed point.
struct nl_Position { whole: vec3<i32>, fraction: vec3<i32> }

// Always 0, which no compiler can tell. So it cannot fuse or reorder across a fence.
var<private> nl_zero: u32;

fn nl_fence(value: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(value) ^ nl_zero);
}

fn nl_stir(state: u32, word: u32) -> u32 {
    let product = (state ^ word ^ (word >> 16)) * 0x9e3779b1u;
    return product ^ (product >> 16);
}

fn nl_float(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}

fn nl_multiply_high(a: i32, b: i32) -> i32 {
    let first = (a >> 16) * (b & 0xffff) + i32((u32(a & 0xffff) * u32(b & 0xffff)) >> 16);
    let second = (a & 0xffff) * (b >> 16) + (first & 0xffff);
    return (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16);
}

// Which cell of a width, a power of two, holds the narrowest cell with this index.
fn nl_cell_of_width(index: i32, width: i32) -> i32 {
    return i32(u32(index) >> firstTrailingBit(u32(width)));
}
