//! What the benchmarks ask of a peer. Both sides of the shared library include this file.

/// A noise function that a peer has.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum PeerBasis {
    /// Perlin noise.
    Perlin,
    /// Value noise.
    Value,
    /// The peer's simplex noise.
    Simplex,
    /// The Euclidean distance to the nearest point.
    Cellular,
}

/// An fBm with lacunarity 2 and gain 0.5.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Fbm {
    /// What each octave samples.
    pub basis: PeerBasis,
    /// 2 or 3.
    pub dimensions: usize,
    /// How many octaves.
    pub octaves: usize,
    /// That of the first octave.
    pub frequency: f32,
}
