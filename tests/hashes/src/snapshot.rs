//! The text of `tests/released/cases.values`. `tests/cpu/frozen.rs` includes this file too.

use noiseloom::prelude::*;
use noiseloom::verify::cases;
use noiseloom::{Error, InstructionSet, MeshRegion, Ray, Region, Scatter};
use noiseloom_graph::Hasher;

/// A line for each output of each case, and for a terrain payload and the other compactions.
pub fn hashes(set: InstructionSet) -> Result<String, Error> {
    let mut text = String::new();
    for case in cases()? {
        let stack = case.stack.with_plane(Plane::Xy).with_instruction_set(set)?;
        let mut hashers: Vec<_> = stack.output_names().map(|_| Hasher::default()).collect();
        case.volumes.iter().try_for_each(|&region| hash(&stack, region, &mut hashers))?;
        case.planes.iter().try_for_each(|&region| hash(&stack, region, &mut hashers))?;
        for (name, hasher) in stack.output_names().zip(hashers) {
            text += &format!("{} {}: {name}\n", hasher.finish(), case.name);
        }
    }
    let bricks = reference_terrain()?.with_instruction_set(set)?.terrain(
        &Terrain::new().height(64.0).amplitude(96.0),
        Region3::new([0.0, -64.0, 0.0], [64; 3], 4.0),
    )?;
    let mut hasher = Hasher::default();
    hasher.write(&bricks.to_bytes());
    Ok(text + &format!("{} terrain payload\n", hasher.finish()) + &compactions(set)?)
}

/// A line each for block ids, a mesh with seams, a ray, and points in a plane and on a surface.
fn compactions(set: InstructionSet) -> Result<String, Error> {
    let density = Noise::open_simplex2().frequency(0.06).fbm(3) * 9.0 - y();
    let builder = Graph::builder()
        .output("density", density)
        .output("moss", Noise::value().frequency(0.3) + 0.6);
    let stack = builder.lod(Lod::Auto).seed(5).compile()?.with_instruction_set(set)?;
    let region = Region3::new([2e9, -9.0, -7.0], [14, 12, 10], 1.7);
    let (scatter, mut ids) = (Scatter::new(1.9).density("moss").seed(2), vec![0u8; region.len()]);
    stack.fill_ids(&mut ids, 7, region)?;
    let hit = stack.raycast(Ray::new([2e9, 30.0, 1.0], [0.3, -1.0, 0.2], 90.0))?.into_iter();
    let bytes = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let square = Region2::new([-2e9, -7.0], [30, 20], 1.0);
    let results = [
        ("block ids", ids),
        ("mesh", stack.mesh(MeshRegion::new(region).with_coarser(|[x, _, z]| x > z))?.to_bytes()),
        ("ray", hit.flat_map(|hit| hit.distance.to_le_bytes()).collect()),
        (
            "points in a plane",
            bytes(stack.with_plane(Plane::Xz).scatter(&scatter, square)?.words()),
        ),
        ("points on a surface", bytes(stack.scatter(&scatter, region)?.words())),
    ];
    let line = |(name, bytes): (&str, Vec<u8>)| {
        let mut hasher = Hasher::default();
        hasher.write(&bytes);
        format!("{} {name}, {} bytes\n", hasher.finish(), bytes.len())
    };
    Ok(results.map(line).concat())
}

/// `stacks/terrain.toml`, for builds that cannot read stack files.
pub fn reference_terrain() -> Result<Stack, Error> {
    let noise = Noise::open_simplex2().rotation(Rotation::None).frequency(0.003).fbm(6);
    Ok(noise.compile()?.with_seed(1337).with_lod(Lod::Auto))
}

/// Adds the samples of each output to its hasher.
pub fn hash<const D: usize>(
    stack: &Stack,
    region: Region<D>,
    hashers: &mut [Hasher],
) -> Result<(), Error> {
    let mut samples = vec![f32::NAN; hashers.len() * region.len()];
    stack.fill_outputs(&mut samples.chunks_mut(region.len()).collect::<Vec<_>>(), region)?;
    for (hasher, output) in hashers.iter_mut().zip(samples.chunks(region.len())) {
        output.iter().for_each(|value| hasher.write(&value.to_le_bytes()));
    }
    Ok(())
}
