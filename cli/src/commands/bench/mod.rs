//! `noiseloom bench`.

mod crossover;
mod row;
mod surface;
mod workload;

use std::time::Duration;

use noiseloom::verify::Random;
use noiseloom::{Scatter, Stack, Terrain, Threads};

use crate::area::Size;
use crate::backend::{Backend, Choice, Kind, vulkan};
use crate::messages::{note, print};
use crate::options::{Chunk, RegionFlags};
use crate::render::IdType;
use crate::source::Source;
use crate::{Result, memory, parse};
use row::Row;
use workload::Workload;

/// The time for each row.
const BUDGET: Duration = Duration::from_millis(150);
/// The results of one call are held in memory. As floats, this many take 1 GiB.
const MAX_SAMPLES: u64 = 1 << 28;
/// The cells of a default batch: 32 chunks of 32³.
const DEFAULT_CELLS: u32 = 1 << 20;

#[derive(clap::Args)]
#[command(mut_group("chunk", |group| group.requires("batch")))]
#[command(group = clap::ArgGroup::new("work").args(["ids", "scatter", "terrain", "mesh"]))]
#[command(group = clap::ArgGroup::new("batch").args(["terrain", "mesh"]))]
pub struct Args {
    /// The number of samples along each axis
    #[arg(long, value_name = "WxH[xD]", default_value = "64x64x64")]
    #[arg(value_parser = parse::size, allow_hyphen_values = true)]
    size: Size,
    /// Measure over this many places around the origin, since a stack's cost depends on the place
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=4096))]
    places: Option<u32>,
    /// How far those places are from the origin at most, along each level axis
    #[arg(long, value_name = "R", default_value = "20000", requires = "places")]
    #[arg(allow_negative_numbers = true)]
    reach: u32,
    /// Print an array of objects in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    placement: RegionFlags,
    #[command(flatten)]
    source: Source,
    /// Measure block ids of this type in a 3D region, in place of a field
    #[arg(long, value_name = "TYPE", ignore_case = true)]
    ids: Option<IdType>,
    /// Measure a scatter with this spacing: in a plane for WxH, and on the surface for WxHxD
    #[arg(long, value_name = "SPACING", value_parser = parse::finite::<f64>, allow_hyphen_values = true)]
    scatter: Option<f64>,
    /// Measure the meshes of a batch of chunks that cross the surface; takes --chunks and --side
    #[arg(long, conflicts_with_all = ["size", "height", "amplitude", "vertical_scale", "palette", "material", "no_cull"])]
    mesh: bool,
    /// Measure a batch of terrain chunks that cross the surface, in place of a field
    #[arg(long, conflicts_with = "size", help_heading = "Terrain")]
    terrain: bool,
    /// The chunks in the batch [default: 32 at side 32, fewer at larger sides]
    #[arg(long, value_name = "N", requires = "batch", help_heading = "Terrain")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true)]
    chunks: Option<u32>,
    #[command(flatten, next_help_heading = "Terrain")]
    chunk: Chunk,
    #[command(flatten)]
    backend: Choice,
}

impl Args {
    pub fn run(self) -> Result {
        let kind = self.backend.start()?;
        let (stack, workload) = self.workload()?;
        let backends = self.backends(kind)?;
        if !self.json {
            let (path, amount) = (self.source.path.display(), workload.amount());
            print(format_args!("{path}, {amount}\n{}", Row::header(amount, workload.product())))?;
        }
        let mut rows = Vec::new();
        for mut backend in backends {
            let measurement = workload.measure(&stack, &mut backend, BUDGET)?;
            let crossover = match backend {
                Backend::Cpu(..) => None,
                Backend::Vulkan(_) => Some(crossover::find(&stack, &workload, &mut backend)?),
            };
            let row = Row::new(&backend, workload.amount(), measurement, crossover);
            if self.json { rows.push(row) } else { print(row)? }
        }
        if self.json { print(serde_json::to_string_pretty(&rows)?) } else { Ok(()) }
    }

    fn workload(&self) -> Result<(Stack, Workload)> {
        let (side, is_batch) = (self.chunk.side, self.terrain || self.mesh);
        let (size, count) = match is_batch {
            true => (
                Size::Volume([side; 3]),
                self.chunks.unwrap_or(DEFAULT_CELLS.div_ceil(side.pow(3))),
            ),
            false => (self.size, self.places.unwrap_or(1)),
        };
        let area = self.placement.area(size)?;
        let samples = area.samples() * u64::from(count);
        if samples > MAX_SAMPLES {
            let flag = match (is_batch, self.places) {
                (true, _) => "--chunks",
                (false, Some(_)) => "--size and --places",
                (false, None) => "--size",
            };
            let limit = format!("a benchmark has at most {MAX_SAMPLES} samples");
            return Err(format!("{flag}: {limit}, not {samples}").into());
        }
        self.source.check_plane(area)?;
        let stack = self.source.load_terrain(&self.chunk)?;
        let places = self.places(size);
        if places.len() > count as usize {
            return Err(
                format!("--places: {count} chunks cannot cover {} places", places.len()).into()
            );
        }
        let areas = places.iter().map(|place| place.area(size)).collect::<Result<Vec<_>>>();
        let areas = areas.map_err(|error| format!("--reach: {error}"))?;
        for area in &areas {
            area.bounds(&stack).map_err(|error| self.source.blame(error))?;
        }
        let check_memory = |sample_bytes: usize| {
            memory::check(area.samples() as usize * sample_bytes)
                .map_err(|error| format!("--size: {error}"))
        };
        let workload = if self.terrain {
            let terrain = self.chunk.terrain()?;
            let regions = surface::chunks(&stack, &terrain, &places, side, count)?;
            Workload::Terrain(terrain, regions)
        } else if self.mesh {
            let density = Terrain::new().height(0.0).amplitude(1.0).vertical_scale(0.0);
            Workload::Meshes(surface::chunks(&stack, &density, &places, side, count)?)
        } else if let Some(spacing) = self.scatter {
            Workload::Scatter(Scatter::new(spacing), areas)
        } else if let Some(kind) = self.ids {
            check_memory(kind.bytes())?;
            let regions: Option<_> = areas.iter().map(|area| area.volume()).collect();
            Workload::Ids(kind, regions.ok_or("--ids needs a 3D region, such as --size 16x384x16")?)
        } else {
            check_memory(size_of::<f32>())?;
            Workload::Fields(areas)
        };
        Ok((stack, workload))
    }

    /// The origin, or the scattered places, which are the same in every run.
    fn places(&self, size: Size) -> Vec<RegionFlags> {
        let Some(count) = self.places else { return vec![self.placement] };
        let mut random = Random::new(1);
        let mut offset = || (random.between(-1.0..1.0) * f64::from(self.reach)).trunc();
        (0..count).map(|_| self.placement.moved(size, [offset(), offset()])).collect()
    }

    /// Every back end that the flags allow.
    fn backends(&self, kind: Option<Kind>) -> Result<Vec<Backend>> {
        let threads: &[Threads] = match (self.backend.threads, rayon::current_num_threads()) {
            (_, 1) => &[Threads::One],
            (Some(_), _) => &[Threads::Pool],
            (None, _) => &[Threads::One, Threads::Pool],
        };
        let sets = self.backend.instruction_sets(kind)?.into_iter();
        let mut backends: Vec<Backend> = sets
            .flat_map(|set| threads.iter().map(move |&threads| Backend::Cpu(set, threads)))
            .collect();
        match (kind, self.backend.device) {
            (_, Some(index)) => backends.push(Backend::vulkan(index)?),
            (Some(Kind::Vulkan), None) => backends.extend(every_device()?),
            // Vulkan was not asked for by name, so it may be missing.
            (None, None) if self.backend.threads.is_none() => match every_device() {
                Ok(devices) => backends.extend(devices),
                Err(error) => note(format_args!("note: {error}")),
            },
            _ => {}
        }
        Ok(backends)
    }
}

fn every_device() -> Result<Vec<Backend>> {
    (0..vulkan::devices()?.len()).map(Backend::vulkan).collect()
}
