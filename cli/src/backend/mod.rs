//! What computes the values: an instruction set of the CPU, or a Vulkan device.

#[cfg_attr(not(feature = "vulkan"), path = "no_vulkan.rs")]
pub mod vulkan;

use std::time::Duration;

use noiseloom::{
    BlockId, Bricks, InstructionSet, Mesh, Region, Region3, Scatter, ScatteredPoints, SphereRegion,
    Stack, Terrain, Threads,
};

use crate::area::Area;
use crate::{Result, memory, messages};

const MAX_THREADS: i64 = 1024;

const NO_SPHERES: &str = "--projection runs on the CPU only, as Vulkan fills just regular grids; \
                          leave out --backend vulkan and --device";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The plain reference, one sample at a time
    Scalar,
    /// The CPU's vector instructions
    Simd,
    /// A Vulkan device
    Vulkan,
}

impl Kind {
    pub fn of(set: InstructionSet) -> Self {
        if set == InstructionSet::Scalar { Self::Scalar } else { Self::Simd }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Back end")]
pub struct Choice {
    /// What computes the values; all give the same bits
    #[arg(long, ignore_case = true)]
    backend: Option<Kind>,
    /// Force an instruction set that `noiseloom devices` lists
    #[arg(long, value_name = "SET", conflicts_with = "device")]
    instruction_set: Option<InstructionSet>,
    /// Use the Vulkan device with this number in `noiseloom devices`
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub device: Option<usize>,
    /// The number of CPU threads [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub threads: Option<u16>,
}

impl Choice {
    /// Starts the threads, and gives the kind of back end that the flags name, if they name one.
    pub fn start(&self) -> Result<Option<Kind>> {
        start_threads(self.threads.map(usize::from))?;
        let implied = match self.instruction_set {
            Some(set) => Some((Kind::of(set), format!("--instruction-set {set}"))),
            None => self.device.map(|device| (Kind::Vulkan, format!("--device {device}"))),
        };
        match (self.backend, implied) {
            (Some(named), Some((kind, flag))) if named != kind => {
                Err(format!("{flag} belongs to another --backend; leave one of them out").into())
            }
            (named, implied) => Ok(named.or(implied.map(|(kind, _)| kind))),
        }
    }

    /// The instruction sets of this kind that the flags allow, slowest first.
    pub fn instruction_sets(&self, kind: Option<Kind>) -> Result<Vec<InstructionSet>> {
        let available = InstructionSet::available();
        match self.instruction_set {
            None => {
                Ok(available.filter(|&set| kind.is_none_or(|kind| kind == Kind::of(set))).collect())
            }
            Some(set) if InstructionSet::available().any(|other| other == set) => Ok(vec![set]),
            Some(set) => {
                Err(format!("this CPU does not support {set}; it has {}", available_sets()).into())
            }
        }
    }

    /// Refuses flags that name a back end which cannot fill a map of a sphere.
    pub fn check_for_spheres(&self) -> Result {
        let is_vulkan = self.backend == Some(Kind::Vulkan) || self.device.is_some();
        if is_vulkan { Err(NO_SPHERES.into()) } else { Ok(()) }
    }

    /// The one back end that the flags name, or else the fastest instruction set.
    pub fn open(&self) -> Result<Backend> {
        let kind = self.start()?;
        match self.instruction_sets(kind)?.last() {
            Some(&set) => Ok(Backend::Cpu(set, Threads::Pool)),
            None => Backend::vulkan(self.device.unwrap_or(0)),
        }
    }
}

/// Starts one for each core, unless `wanted` says otherwise.
fn start_threads(wanted: Option<usize>) -> Result {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let most = memory::most_threads().filter(|&most| most < wanted.unwrap_or_else(cores));
    if let (Some(most), Some(wanted)) = (most, wanted) {
        messages::note(format_args!(
            "warning: the limit on memory has room for {most} of the {wanted} threads"
        ));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(most.or(wanted).unwrap_or(0));
    Ok(pool.build_global().map_err(|error| format!("cannot start the threads: {error}"))?)
}

/// The names of this CPU's instruction sets.
pub fn available_sets() -> String {
    InstructionSet::available().map(|set| set.to_string()).collect::<Vec<_>>().join(", ")
}

/// A Vulkan device, as the user is told of it.
pub struct Description {
    /// Its name, and whether it is a GPU or a software driver.
    pub name: String,
    pub driver: String,
    pub software: bool,
}

/// Where the time of a call on a Vulkan device went.
#[derive(Clone, Copy)]
pub struct Timings {
    pub compile: Duration,
    /// `None` on a device without timestamps.
    pub device: Option<Duration>,
    pub readback: Duration,
}

impl Timings {
    /// Those of two calls together.
    pub fn plus(self, other: Self) -> Self {
        Self {
            compile: self.compile + other.compile,
            device: self.device.zip(other.device).map(|(a, b)| a + b),
            readback: self.readback + other.readback,
        }
    }
}

/// The outcome of comparing a back end's bits with the reference's.
#[derive(Default)]
pub struct Verdict {
    /// How many were compared.
    pub words: u64,
    pub mismatches: Vec<String>,
    pub missing_float_controls: Vec<&'static str>,
}

pub enum Backend {
    Cpu(InstructionSet, Threads),
    Vulkan(vulkan::Device),
}

impl Backend {
    pub fn vulkan(index: usize) -> Result<Self> {
        vulkan::Device::open(index).map(Self::Vulkan)
    }

    pub fn name(&self) -> String {
        match self {
            Self::Cpu(set, _) => set.to_string(),
            Self::Vulkan(device) => device.description().name,
        }
    }

    /// Fills a buffer for each of the stack's outputs.
    pub fn fill(&mut self, stack: &Stack, buffers: &mut [&mut [f32]], area: Area) -> Result {
        match area {
            Area::Flat(region) => self.fill_region(stack, buffers, region),
            Area::Volume(region) => self.fill_region(stack, buffers, region),
        }
    }

    /// Fills a buffer with the stack's first output on a map of a sphere.
    pub fn fill_sphere(&self, stack: &Stack, buffer: &mut [f32], region: SphereRegion) -> Result {
        match self {
            Self::Cpu(set, threads) => {
                Ok(on_cpu(stack, *set, *threads)?.fill_sphere(buffer, region)?)
            }
            Self::Vulkan(_) => Err(NO_SPHERES.into()),
        }
    }

    /// Overwrites a chunk for each region.
    pub fn fill_terrain(
        &mut self,
        stack: &Stack,
        chunks: &mut [Bricks],
        terrain: &Terrain,
        regions: &[Region3],
    ) -> Result {
        match self {
            Self::Cpu(set, threads) => {
                Ok(on_cpu(stack, *set, *threads)?.fill_terrain(chunks, terrain, regions)?)
            }
            Self::Vulkan(device) => device.fill_terrain(stack, chunks, terrain, regions),
        }
    }

    /// Fills a buffer with the ids that the stack's first output chooses.
    pub fn fill_ids<T: BlockId>(
        &mut self,
        stack: &Stack,
        ids: &mut [T],
        palette: u32,
        region: Region3,
    ) -> Result {
        match self {
            Self::Cpu(set, threads) => {
                Ok(on_cpu(stack, *set, *threads)?.fill_ids(ids, palette, region).map(drop)?)
            }
            Self::Vulkan(device) => device.fill_ids(stack, ids, palette, region),
        }
    }

    /// Overwrites a mesh for each region.
    pub fn fill_meshes(
        &mut self,
        stack: &Stack,
        meshes: &mut [Mesh],
        regions: &[Region3],
    ) -> Result {
        match self {
            Self::Cpu(set, threads) => {
                Ok(on_cpu(stack, *set, *threads)?.fill_meshes(meshes, regions)?)
            }
            Self::Vulkan(device) => device.fill_meshes(stack, meshes, regions),
        }
    }

    /// Overwrites the points of each region.
    pub fn fill_scatter<const D: usize>(
        &mut self,
        stack: &Stack,
        points: &mut [ScatteredPoints<D>],
        scatter: &Scatter,
        regions: &[Region<D>],
    ) -> Result {
        match self {
            Self::Cpu(set, threads) => {
                Ok(on_cpu(stack, *set, *threads)?.fill_scatter(points, scatter, regions)?)
            }
            Self::Vulkan(device) => device.fill_scatter(stack, points, scatter, regions),
        }
    }

    /// Those of the latest call, on a Vulkan device.
    pub fn timings(&self) -> Option<Timings> {
        match self {
            Self::Cpu(..) => None,
            Self::Vulkan(device) => Some(device.timings()),
        }
    }

    fn fill_region<const D: usize>(
        &mut self,
        stack: &Stack,
        buffers: &mut [&mut [f32]],
        region: Region<D>,
    ) -> Result {
        match self {
            Self::Cpu(set, threads) => {
                Ok(on_cpu(stack, *set, *threads)?.fill_outputs(buffers, region)?)
            }
            Self::Vulkan(device) => device.fill(stack, buffers, region),
        }
    }
}

fn on_cpu(stack: &Stack, set: InstructionSet, threads: Threads) -> Result<Stack> {
    Ok(stack.with_instruction_set(set)?.with_threads(threads))
}
