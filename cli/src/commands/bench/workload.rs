//! The work that a benchmark times.

use std::fmt;
use std::time::{Duration, Instant};

use noiseloom::{Bricks, ChunkState, Region3, Stack, Terrain};
use serde::{Serialize, Serializer};

use crate::area::{Area, Size};
use crate::backend::{Backend, Timings};
use crate::options::RegionFlags;
use crate::{Result, memory};

/// The surface is looked for this many chunks above and below the origin.
const SEARCH_REACH: u32 = 32;
/// The search ends after this many columns of chunks in a row without it.
const SEARCH_PATIENCE: u32 = 64;
/// The largest field of a sweep: 256³ or 4096².
const LARGEST_SWEEP: u64 = 1 << 24;

#[derive(Clone)]
pub enum Workload {
    /// Of one size, each filled by a call of its own.
    Fields(Vec<Area>),
    Terrain(Terrain, Vec<Region3>),
}

/// How much work one call does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Amount {
    /// Of the field, or of each chunk.
    #[serde(serialize_with = "as_text")]
    pub size: Size,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunks: Option<usize>,
    /// Set if the field is filled at several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub places: Option<usize>,
    pub samples: u64,
}

/// The median call of several.
#[derive(Clone, Copy)]
pub struct Measurement {
    pub elapsed: Duration,
    /// On a Vulkan device. Its `compile` is that of the first call.
    pub timings: Option<Timings>,
}

impl Workload {
    /// `count` chunks that each hold both air and solid, shared out among no more places than that.
    /// Any other chunk is decided from its bounds, and would flatter the result.
    pub fn surface(
        stack: &Stack,
        terrain: Terrain,
        places: &[RegionFlags],
        side: u32,
        count: u32,
    ) -> Result<Self> {
        let (mut regions, mut bytes) = (Vec::new(), 0);
        for (index, place) in places.iter().enumerate() {
            let share = (count - regions.len() as u32).div_ceil((places.len() - index) as u32);
            regions.extend(Self::surface_near(stack, &terrain, place, [side, share], &mut bytes)?);
        }
        Ok(Self::Terrain(terrain, regions))
    }

    /// Adds the memory that they take to `bytes`.
    fn surface_near(
        stack: &Stack,
        terrain: &Terrain,
        placement: &RegionFlags,
        [side, count]: [u32; 2],
        bytes: &mut usize,
    ) -> Result<Vec<Region3>> {
        let corner = placement.lowered(SEARCH_REACH * side).volume([side; 3]).map_err(|error| {
            format!("the search for a surface starts {SEARCH_REACH} chunks below --origin: {error}")
        })?;
        let (mut regions, mut barren) = (Vec::new(), 0);
        let width = count.isqrt();
        for (x, z) in (0..).flat_map(|z| (0..width).map(move |x| (x, z))) {
            barren += 1;
            for y in 0..2 * SEARCH_REACH {
                let region = corner.subregion([x, y, z].map(|index| index * side), [side; 3]);
                if stack.density_bounds(terrain, region)?.contains(&0.0)
                    && let chunk = stack.terrain(terrain, region)?
                    && chunk.state() == ChunkState::Mixed
                {
                    regions.push(region);
                    barren = 0;
                    // A payload's vector may have up to twice its length.
                    *bytes += 2 * size_of_val(chunk.words());
                    memory::check(*bytes).map_err(|error| format!("--chunks: {error}"))?;
                }
                if regions.len() == count as usize {
                    return Ok(regions);
                }
            }
            if barren == SEARCH_PATIENCE {
                break;
            }
        }
        Err(format!(
            "found only {} of {count} chunks that cross the surface, within {SEARCH_REACH} chunks of \
             the origin's height; change --origin, --height or --amplitude",
            regions.len()
        )
        .into())
    }

    pub fn amount(&self) -> Amount {
        match self {
            Self::Fields(areas) => Amount {
                size: areas[0].size(),
                chunks: None,
                places: (areas.len() > 1).then_some(areas.len()),
                samples: areas.iter().map(|area| area.samples()).sum(),
            },
            Self::Terrain(_, regions) => Amount {
                size: Size::Volume(regions[0].size()),
                chunks: Some(regions.len()),
                places: None,
                samples: regions.iter().map(|region| region.len() as u64).sum(),
            },
        }
    }

    /// The same kind of work in growing amounts.
    pub fn sweep(&self, stack: &Stack) -> Vec<Self> {
        match self {
            Self::Fields(areas) => {
                let area = areas[0];
                let smallest = if matches!(area, Area::Flat(_)) { 64 } else { 16 };
                (0..)
                    .map(|doublings| area.part([0; 3], [smallest << doublings; 3]))
                    .take_while(|area| {
                        area.samples() <= LARGEST_SWEEP && area.bounds(stack).is_ok()
                    })
                    .map(|area| Self::Fields(vec![area]))
                    .collect()
            }
            Self::Terrain(terrain, regions) => (0..)
                .map(|power| 4_usize.pow(power))
                .take_while(|&count| count < regions.len())
                .chain([regions.len()])
                .map(|count| Self::Terrain(terrain.clone(), regions[..count].into()))
                .collect(),
        }
    }

    /// Repeats the work for about `budget`, after a call that compiles and allocates.
    pub fn measure(
        &self,
        stack: &Stack,
        backend: &mut Backend,
        budget: Duration,
    ) -> Result<Measurement> {
        let (mut values, mut chunks) = (Vec::new(), Vec::new());
        let mut call = || -> Result<Measurement> {
            let (start, mut timings) = (Instant::now(), None);
            match self {
                Self::Fields(areas) => {
                    values.resize(areas[0].samples() as usize, 0.0);
                    for &area in areas {
                        backend.fill(stack, &mut [&mut values], area)?;
                        timings =
                            timings.into_iter().chain(backend.timings()).reduce(Timings::plus);
                    }
                }
                Self::Terrain(terrain, regions) => {
                    chunks.resize_with(regions.len(), Bricks::default);
                    backend.fill_terrain(stack, &mut chunks, terrain, regions)?;
                    timings = backend.timings();
                }
            }
            // A coarse clock must not make a rate infinite.
            let elapsed = start.elapsed().max(Duration::from_nanos(1));
            Ok(Measurement { elapsed, timings })
        };
        let first = call()?;
        let (start, mut calls) = (Instant::now(), Vec::new());
        while calls.is_empty() || start.elapsed() < budget {
            calls.push(call()?);
        }
        calls.sort_by_key(|call| call.elapsed);
        let Measurement { elapsed, timings } = calls[calls.len() / 2];
        let timings = timings.zip(first.timings);
        let timings = timings.map(|(median, first)| Timings { compile: first.compile, ..median });
        Ok(Measurement { elapsed, timings })
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.chunks {
            None => match self.places {
                Some(count) => write!(f, "{} at {count} places", self.size),
                None => write!(f, "{}", self.size),
            },
            Some(1) => write!(f, "1 chunk of {}", self.size),
            Some(count) => write!(f, "{count} chunks of {}", self.size),
        }
    }
}

fn as_text<S: Serializer>(size: &Size, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(size)
}
