//! What every lane type can do besides arithmetic.

use bytemuck::Pod;
use noiseloom_graph::keywords;
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::position::Fixed;

keywords! {
    /// A way to run on the CPU. All give the same bits.
    #[non_exhaustive]
    pub enum InstructionSet {
        /// The plain reference, one position at a time. It is far slower than the others.
        Scalar = "scalar",
        /// Four lanes of what the build targets: SSE2, NEON or WebAssembly SIMD.
        Portable = "portable",
        /// Eight lanes, on x86-64.
        Avx2 = "avx2",
        /// Sixteen lanes, on x86-64.
        Avx512 = "avx512",
    }
}

/// The most lanes of any type. Buffers that vectors may overrun have this much slack.
pub const MAX_LANES: usize = 16;

/// A SIMD register of `f32`. Buffers of these hold integers too, by their bits.
pub trait Simd: Real + Pod {
    const LANES: usize;
    /// The instructions that its methods use. Only code inside `vectorize!` has them inlined.
    const SET: InstructionSet;
    /// Whether it stands in only for the oldest CPUs, which are not worth everyone's build time.
    /// Gradients then go point by point, and single points have no kernels of their own.
    const IS_FALLBACK: bool = false;

    /// The lanes for large kernels that are seldom used. Whatever runs these runs them too.
    type Narrow: Simd;

    /// Bit `i` is lane `i`.
    fn bitmask(mask: Self::Mask) -> u32;

    /// The lanes of both in turn, starting with the first of `self`.
    fn interleave(self, other: Self) -> [Self; 2];

    /// [`gather`](Real::gather), where `from` has two vectors and every index is inside those.
    #[inline(always)]
    fn gather_near(from: &[f32], index: Self::Int) -> Self {
        Self::gather(from, index)
    }

    /// The lanes whose bits are set, moved to the front in their order. The rest are not defined.
    #[inline(always)]
    fn compress(self, bits: u32) -> Self {
        let (mut moved, mut count) = ([0.0; MAX_LANES], 0);
        for (lane, &value) in self.lanes().iter().enumerate() {
            moved[count] = value;
            count += bits as usize >> lane & 1;
        }
        Self::load(&moved)
    }

    /// The inverse of [`compress`](Self::compress), with the lanes of `rest` where no bit is set.
    #[inline(always)]
    fn expand(self, bits: u32, rest: Self) -> Self {
        let (mut moved, mut count) = ([0.0; MAX_LANES], 0);
        for lane in 0..Self::LANES {
            let bit = bits as usize >> lane & 1;
            moved[lane] = [rest.lanes()[lane], self.lanes()[count]][bit];
            count += bit;
        }
        Self::load(&moved)
    }

    #[inline(always)]
    fn load(from: &[f32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from[..Self::LANES]))
    }

    #[inline(always)]
    fn store(self, into: &mut [f32]) {
        into[..Self::LANES].copy_from_slice(self.lanes());
    }

    /// Stores the lowest eight bits of each lane.
    #[inline(always)]
    fn store_bytes(lanes: Self::Int, into: &mut [u8]) {
        for (byte, lane) in into[..Self::LANES].iter_mut().zip(Self::from_bits(lanes).lanes()) {
            *byte = lane.to_bits() as u8;
        }
    }

    /// Stores as many lanes as `into` holds, which is at most all.
    #[inline(always)]
    fn store_some(self, into: &mut [f32]) {
        into.copy_from_slice(&self.lanes()[..into.len()]);
    }

    #[inline(always)]
    fn lanes(&self) -> &[f32] {
        floats(std::slice::from_ref(self))
    }
}

#[inline(always)]
pub fn floats<L: Simd>(vectors: &[L]) -> &[f32] {
    bytemuck::cast_slice(vectors)
}

#[inline(always)]
pub fn floats_mut<L: Simd>(vectors: &mut [L]) -> &mut [f32] {
    bytemuck::cast_slice_mut(vectors)
}

/// A vector of fixed-point coordinates, from the first of `coordinates`.
#[inline(always)]
pub fn fixed_lanes<L: Simd>(coordinates: &[i64; MAX_LANES]) -> Fixed<L::Int> {
    let (mut whole, mut fraction) = ([0.0; MAX_LANES], [0.0; MAX_LANES]);
    for lane in 0..L::LANES {
        whole[lane] = f32::from_bits((coordinates[lane] >> 32) as u32);
        fraction[lane] = f32::from_bits(coordinates[lane] as u32);
    }
    Fixed { whole: L::load(&whole).to_bits(), fraction: L::load(&fraction).to_bits() }
}

/// Makes `buffer` at least `len` long. It never shrinks, so the steady state allocates nothing.
#[inline(always)]
pub fn reserve<T: Pod>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    #[cold]
    #[inline(never)]
    fn lengthen<T: Pod>(buffer: &mut Vec<T>, len: usize) {
        buffer.resize(len, T::zeroed());
    }
    if buffer.len() < len {
        lengthen(buffer, len);
    }
    &mut buffer[..len]
}
