//! What the tests share.

use std::fmt::Debug;

use ash::vk::Handle;
use noiseloom::prelude::*;
use noiseloom::verify::random_graph;
use noiseloom::vulkan::vulkano::VulkanObject;
use noiseloom::vulkan::vulkano::buffer::Subbuffer;
use noiseloom::vulkan::{Gpu, raw};
use noiseloom::{Bricks, Region};

use crate::lab::GUARD;

/// Where the anchor changes, 2×10⁹ units out.
pub const FAR_EDGE: f64 = 2e9 + 512.0;
/// Lavapipe's storage range, which is the least that Vulkan allows.
pub const STORAGE_RANGE: u64 = 128 << 20;

pub fn example(name: &str) -> Stack {
    let path = format!("{}/stacks/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    Graph::load(path).unwrap().compile().unwrap()
}

/// Two outputs, a parameter, and stages over one, two and three axes, in shaders that compile
/// quickly.
pub fn small_stack() -> Stack {
    let noise = Noise::value().frequency(0.03);
    let ground = noise.on_xz() + noise.seed(1).scale([0.0, 1.0, 0.0]) * 0.1;
    let rough = noise.fbm(3) * Param::new("rough", 0.5, 0.0..=1.0) + &ground;
    let graph = Graph::builder().output("rock", rough).output("ground", ground + x() * 1e-3);
    graph.lod(Lod::Auto).compile().unwrap()
}

/// The bits of each output of each region, end to end.
fn bits<const D: usize>(
    stack: &Stack,
    regions: &[Region<D>],
    fill: impl FnOnce(&mut [&mut [f32]]),
) -> Vec<u32> {
    let lengths = regions.iter().flat_map(|region| stack.output_names().map(|_| region.len()));
    let mut buffers: Vec<_> = lengths.map(|len| vec![f32::from_bits(GUARD); len]).collect();
    fill(&mut buffers.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>());
    buffers.into_iter().flatten().map(f32::to_bits).collect()
}

/// Random stacks with their seeds, without those that a software driver takes minutes to compile.
/// `verify` covers the large kernels.
pub fn random_stacks(first_seed: u64) -> impl Iterator<Item = (u64, Stack)> {
    let stacks = (first_seed..).map(|seed| (seed, random_graph(seed).unwrap().compile().unwrap()));
    stacks.filter(|(_, stack)| stack.to_glsl::<3>("a").unwrap().lines().count() < 3000)
}

pub fn cpu_bits<const D: usize>(stack: &Stack, regions: &[Region<D>]) -> Vec<u32> {
    bits(stack, regions, |buffers| stack.fill_batch_outputs(buffers, regions).unwrap())
}

pub fn gpu_bits<const D: usize>(gpu: &mut Gpu, stack: &Stack, regions: &[Region<D>]) -> Vec<u32> {
    bits(stack, regions, |buffers| gpu.fill_batch_outputs(stack, buffers, regions).unwrap())
}

#[track_caller]
pub fn assert_same_words(actual: &[u32], expected: &[u32], context: impl Debug) {
    if let Some(index) = actual.iter().zip(expected).position(|(a, b)| a != b) {
        let (actual, expected) = (actual[index], expected[index]);
        panic!("word {index} is {actual:#010x} and not {expected:#010x}: {context:?}");
    }
    assert_eq!(actual.len(), expected.len(), "{context:?}");
}

#[track_caller]
pub fn assert_same_fields<const D: usize>(gpu: &mut Gpu, stack: &Stack, regions: &[Region<D>]) {
    assert_same_words(&gpu_bits(gpu, stack, regions), &cpu_bits(stack, regions), (stack, D));
}

/// Gives the chunks, once they are known to be the CPU's.
#[track_caller]
pub fn assert_same_terrain(
    gpu: &mut Gpu,
    stack: &Stack,
    terrain: &Terrain,
    regions: &[Region3],
) -> Vec<Bricks> {
    let mut chunks = vec![Bricks::default(); regions.len()];
    gpu.fill_terrain(stack, &mut chunks, terrain, regions).unwrap();
    for (chunk, &region) in chunks.iter().zip(regions) {
        let expected = stack.terrain(terrain, region).unwrap();
        assert_same_words(chunk.words(), expected.words(), (stack, terrain, region));
        assert_eq!((chunk.side(), chunk.state()), (expected.side(), expected.state()));
    }
    chunks
}

/// What a buffer of `len` guard words should hold once each part is written at its byte offset.
pub fn guarded(len: u64, parts: impl IntoIterator<Item = (u64, Vec<u32>)>) -> Vec<u32> {
    let mut words = vec![GUARD; len as usize];
    for (offset, part) in parts {
        words[offset as usize / 4..][..part.len()].copy_from_slice(&part);
    }
    words
}

pub fn raw_buffer(buffer: &Subbuffer<[u32]>) -> raw::Buffer {
    let handle = buffer.buffer().handle().as_raw();
    raw::Buffer { handle, offset: buffer.offset(), size: buffer.size() }
}

/// A stack as the density itself, with so many materials.
pub fn painted(materials: u8) -> Terrain {
    Terrain::from_density().palette((1..=materials).map(|red| [red, 2, 3]).collect::<Vec<_>>())
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, noiseloom::Error>, cause: &str) {
    let message = result.err().unwrap_or_else(|| panic!("not refused: {cause}")).to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}
