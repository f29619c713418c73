//! Compares a device's bits with the CPU's.

use std::fmt::{self, Display, Formatter};

use super::Gpu;
use crate::prelude::*;
use crate::verify::cases;
use crate::{Bricks, Error, MeshRegion, Region, Scatter};

/// The outcome of [`Gpu::verify`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Verification {
    /// The 32-bit words that were compared: samples of fields, ids, and words of payloads, meshes and
    /// points.
    pub compared: u64,
    /// One for each output of a region, and each chunk, that differs.
    pub mismatches: Vec<Mismatch>,
    /// As in [`Support`](super::Support).
    pub missing_float_controls: Vec<&'static str>,
}

/// A result in which a device differs from the CPU. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The case, its output and the region.
    pub place: String,
    /// How many of the result's words differ.
    pub count: usize,
    /// The index of the first that does.
    pub index: usize,
    /// The CPU's bits there.
    pub cpu: u32,
    /// The device's bits there.
    pub device: u32,
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { place, count, index, cpu, device } = self;
        write!(
            f,
            "{place}: {count} words differ; word {index} is {device:#010x} on the device and \
             {cpu:#010x} on the CPU"
        )
    }
}

impl Verification {
    /// Whether every bit was the CPU's.
    pub fn passed(&self) -> bool {
        self.mismatches.is_empty()
    }

    /// Payloads of different lengths already differ in their first word.
    fn compare(&mut self, place: impl FnOnce() -> String, pairs: impl Iterator<Item = (u32, u32)>) {
        let pairs = pairs.inspect(|_| self.compared += 1).enumerate();
        let mut differing = pairs.filter(|(_, (cpu, device))| cpu != device);
        if let Some((index, (cpu, device))) = differing.next() {
            let count = 1 + differing.count();
            self.mismatches.push(Mismatch { place: place(), count, index, cpu, device });
        }
    }
}

impl Gpu {
    /// Runs every kind of node, in 2D and 3D, and terrain, block ids, meshes and scattered points,
    /// and compares with the CPU's bits.
    ///
    /// Vulkan leaves devices some freedom, so equal bits are promised only on one that passes.
    /// Nearly all of the time goes into compiling a few dozen shaders.
    pub fn verify(&mut self) -> Result<Verification, Error> {
        let missing_float_controls = self.shaders.missing_float_controls();
        let mut outcome = Verification { missing_float_controls, ..Verification::default() };
        for case in cases()? {
            self.verify_fields(&case.name, &case.stack, &case.volumes, &mut outcome)?;
            self.verify_fields(&case.name, &case.stack, &case.planes, &mut outcome)?;
        }
        self.verify_terrain(&mut outcome)?;
        self.verify_compactions(&mut outcome)?;
        Ok(outcome)
    }

    fn verify_fields<const D: usize>(
        &mut self,
        case: &str,
        stack: &Stack,
        regions: &[Region<D>],
        outcome: &mut Verification,
    ) -> Result<(), Error> {
        let results = || {
            (0..regions.len())
                .flat_map(|region| stack.output_names().map(move |name| (region, name)))
        };
        let mut cpu: Vec<_> = results().map(|(at, _)| vec![f32::NAN; regions[at].len()]).collect();
        let mut device = cpu.clone();
        stack.fill_batch_outputs(&mut cpu, regions)?;
        self.fill_batch_outputs(stack, &mut device, regions)?;
        for (((region, name), cpu), device) in results().zip(cpu).zip(device) {
            let pairs = cpu.into_iter().map(f32::to_bits).zip(device.into_iter().map(f32::to_bits));
            outcome.compare(|| format!("{case}, {name}, {D}D region {region}"), pairs);
        }
        Ok(())
    }

    fn verify_terrain(&mut self, outcome: &mut Verification) -> Result<(), Error> {
        let mut cases = terrain_cases()?.into_iter();
        cases.try_for_each(|(case, stack, terrain)| {
            self.verify_chunks(case, &stack, &terrain, outcome)
        })
    }

    fn verify_compactions(&mut self, outcome: &mut Verification) -> Result<(), Error> {
        let (stack, scatter) = compaction_case()?;
        let blocks = stack.output("blocks")?;
        for (index, (origin, step)) in
            [([490.0, -14.0, -20.0], 1.0), ([2e9, -40.0, -2e9], 2.7)].into_iter().enumerate()
        {
            let region = Region3::new(origin, [38, 30, 22], step);
            let mut compare = |what: &str, [cpu, device]: [Vec<u32>; 2]| {
                let [cpu, device] =
                    [cpu, device].map(|words| [words.len() as u32].into_iter().chain(words));
                outcome.compare(|| format!("{what}, region {index}"), cpu.zip(device));
            };
            let mut ids = [(); 2].map(|()| vec![0u16; region.len()]);
            let sections = [
                blocks.fill_ids(&mut ids[0], 300, region)?,
                self.fill_ids(&blocks, &mut ids[1], 300, region)?,
            ];
            compare("block ids", ids.map(|ids| ids.into_iter().map(u32::from).collect()));
            compare("sections", sections.map(|sections| sections.words));

            let chunk = MeshRegion::new(region).with_coarser(|[x, _, z]| x > z);
            let meshes = [stack.mesh(chunk)?, self.mesh(&stack, chunk)?];
            compare(
                "vertices",
                meshes.each_ref().map(|it| bytemuck::cast_slice(it.vertices()).into()),
            );
            compare("indices", meshes.map(|mesh| mesh.indices().into()));

            let points =
                [stack.scatter(&scatter, region)?, self.scatter(&stack, &scatter, region)?];
            compare("points on a surface", points.map(|points| points.words().into()));
            let square = Region2::new([origin[0], origin[2]], [90, 70], step);
            let points =
                [stack.scatter(&scatter, square)?, self.scatter(&stack, &scatter, square)?];
            compare("points in a plane", points.map(|points| points.words().into()));
        }
        Ok(())
    }

    fn verify_chunks(
        &mut self,
        case: &str,
        stack: &Stack,
        terrain: &Terrain,
        outcome: &mut Verification,
    ) -> Result<(), Error> {
        let regions = [
            Region3::new([490.0, -40.0, -20.0], [64; 3], 1.0),
            Region3::new([2e9 + 500.0, -30.0, -2e9], [32; 3], 1.7),
            Region3::new([-3000.0, -100.0, 0.0], [16; 3], 9.0),
            Region3::chunk([0, 9, 0], 8, 1.0),
        ];
        let mut cpu = vec![Bricks::default(); regions.len()];
        let mut device = cpu.clone();
        stack.fill_terrain(&mut cpu, terrain, &regions)?;
        self.fill_terrain(stack, &mut device, terrain, &regions)?;
        for (index, (cpu, device)) in cpu.iter().zip(&device).enumerate() {
            let pairs = cpu.words().iter().copied().zip(device.words().iter().copied());
            outcome.compare(|| format!("terrain with {case}, chunk {index}"), pairs);
        }
        Ok(())
    }
}

/// The stack whose ids, meshes and points `verify` compares.
pub(super) fn compaction_case() -> Result<(Stack, Scatter), Error> {
    let hills = Noise::value().frequency(0.02).on_xz() * 9.0;
    let density = hills + Noise::open_simplex2().frequency(0.04).fbm(3) * 8.0 - y();
    let builder = Graph::builder().output("density", &density).output("blocks", density * 0.3);
    let stack = builder.output("moss", Noise::value() + 0.6).lod(Lod::Auto).compile()?;
    Ok((stack, Scatter::new(1.7).density("moss")))
}

/// The terrain that `verify` compares, each with its name.
pub(super) fn terrain_cases() -> Result<[(&'static str, Stack, Terrain); 5], Error> {
    // A stage over two axes, bounds under a displacement, noise that is dropped, and the exit
    // between octaves.
    let hills = Noise::open_simplex2().frequency(0.004).fbm(3).on_xz() * 30.0;
    let caves = Noise::perlin().frequency(0.02).ridged(4).weighted_strength(0.5);
    let caves = caves.displace(Noise::value() * 20.0, 0.0, 0.0);
    let caves = (hills - y()).min((0.7 - caves) / 0.025).compile()?.with_lod(Lod::Auto);
    // Olsen noise in 2D and 3D, and enough fields of one formula to share a loop.
    let olsen = Olsen::new().iterations(3);
    let ground = (olsen + olsen.on_xz()) * 12.0 - y();
    let rough = |sum, seed| sum + Noise::value().frequency(0.03).seed(seed) * 2.0;
    let rough = (0..7).fold(ground, rough).compile()?.with_lod(Lod::Auto);
    // Materials in beds that bounds decide, with veins that they do not.
    let beds = (Noise::perlin().on_xz() * 9.0 - y()) / 14.0 + Noise::value().frequency(0.06);
    let beds = Graph::builder().output("density", 9.0 - y()).output("beds", beds).compile()?;

    // So high that the density counts from a datum, and so gentle that the chunks are mixed.
    let high = Terrain::new().height(40.0).vertical_scale(0.002).amplitude(-120.0);
    let bumps = Noise::value().frequency(0.1).compile()?;
    let (terrain, colors) = (Terrain::from_density(), [[1, 2, 3], [4, 5, 6], [7, 8, 9]]);
    Ok([
        ("caves", caves, terrain.clone()),
        ("Olsen noise and a shared loop", rough.clone(), terrain.clone()),
        ("materials", beds, terrain.clone().palette(colors)),
        ("high ground", bumps, high),
        ("no culling", rough, terrain.culling(false)),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mismatch_gives_its_place_and_both_sets_of_bits() {
        let mut outcome = Verification::default();
        outcome.compare(|| "equal".into(), [(1, 1)].into_iter());
        assert!(outcome.passed());
        outcome.compare(|| "perlin".into(), [(1, 1), (2, 0x8000_0002), (3, 3), (4, 5)].into_iter());
        assert_eq!((outcome.passed(), outcome.compared), (false, 5));
        assert_eq!(
            outcome.mismatches.iter().map(Mismatch::to_string).collect::<Vec<_>>(),
            [
                "perlin: 2 words differ; word 1 is 0x80000002 on the device and 0x00000002 on the CPU"
            ]
        );
    }
}
