//! A game that ships a stack as an artifact. `./run` builds it.

use noiseloom::prelude::*;
use noiseloom::vulkan::Gpu;
use noiseloom::{Error, Region};

static WORLD: &[u8] = include_bytes!("../world.noiseloom");

fn main() -> Result<(), Error> {
    let world = Stack::from_artifact(WORLD)?.with_seed(1337);
    let mut gpu = Gpu::new()?;

    let chunk = Region3::new([2e9, -100.0, 0.0], [64; 3], 3.0);
    let plain = Terrain::from_density();
    let colors = [[92, 154, 72], [142, 104, 70], [138, 132, 124], [224, 176, 64], [244, 246, 250]];
    for terrain in [plain.clone().palette(colors), plain] {
        assert_eq!(gpu.terrain(&world, &terrain, chunk)?, world.terrain(&terrain, chunk)?);
    }
    compare_field(&mut gpu, &world, chunk)?;
    let map = Region2::chunk([-3, 7], 128, 4.0);
    compare_field(&mut gpu, &world, map)?;
    println!("Terrain and fields on {} have the bits of the CPU", gpu.info());

    // The artifact caches shaders for the plane xz, so those for this one are compiled now.
    compare_field(&mut gpu, &world.with_plane(Plane::Yz), map)
}

fn compare_field<const D: usize>(
    gpu: &mut Gpu,
    stack: &Stack,
    region: Region<D>,
) -> Result<(), Error> {
    let (mut on_gpu, mut on_cpu) = (vec![f32::NAN; region.len()], vec![0.0; region.len()]);
    gpu.fill(stack, &mut on_gpu, region)?;
    stack.fill(&mut on_cpu, region)?;
    assert!(on_gpu.into_iter().map(f32::to_bits).eq(on_cpu.into_iter().map(f32::to_bits)));
    Ok(())
}
