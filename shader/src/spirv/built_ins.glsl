// GLSL that naga does not know. Each call of a function `op_...` becomes that instruction of SPIR-V
// in patch.rs, so what such a function returns here does not matter.

#define precise
#define restrict
#define writeonly

struct op_Signed { int low; int high; };
struct op_Unsigned { uvec3 low; uvec3 high; };

op_Signed op_s_mul_extended(int a, int b) { return op_Signed(a, b); }
op_Unsigned op_u_mul_extended(uvec3 a, uvec3 b) { return op_Unsigned(a, b); }
uint op_atomic_i_add(uint place, uint scope, uint semantics, uint value) { return value; }
uint op_atomic_u_max(uint place, uint scope, uint semantics, uint value) { return value; }
uint op_atomic_or(uint place, uint scope, uint semantics, uint value) { return value; }
void op_control_barrier(uint execution, uint memory, uint semantics) {}

// Scope 2 is the workgroup, and these semantics order its shared memory. naga's own barrier would
// also order all buffers and images.
#define barrier() op_control_barrier(2u, 2u, 0x108u)

// Scope 1 is the device, and semantics 0 order nothing else.
#define atomicAdd(place, value) op_atomic_i_add(place, 1u, 0u, value)
#define atomicMax(place, value) op_atomic_u_max(place, 1u, 0u, value)
#define atomicOr(place, value) op_atomic_or(place, 1u, 0u, value)

void imulExtended(int a, int b, out int high, out int low) {
    op_Signed product = op_s_mul_extended(a, b);
    high = product.high;
    low = product.low;
}

void umulExtended(uvec3 a, uvec3 b, out uvec3 high, out uvec3 low) {
    op_Unsigned product = op_u_mul_extended(a, b);
    high = product.high;
    low = product.low;
}

uvec3 uaddCarry(uvec3 a, uvec3 b, out uvec3 carry) {
    carry = uvec3(lessThan(a + b, a));
    return a + b;
}
