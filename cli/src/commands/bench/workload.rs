//! The work that a benchmark times.

use std::fmt;
use std::time::{Duration, Instant};

use noiseloom::{Bricks, Mesh, Region2, Region3, Scatter, ScatteredPoints, Stack, Terrain};
use serde::{Serialize, Serializer};

use crate::Result;
use crate::area::{Area, Size};
use crate::backend::{Backend, Timings};
use crate::render::IdType;

/// The largest field of a sweep: 256³ or 4096².
const LARGEST_SWEEP: u64 = 1 << 24;

#[derive(Clone)]
pub enum Workload {
    /// Of one size, each filled by a call of its own.
    Fields(Vec<Area>),
    /// Like fields, with a palette as large as the type.
    Ids(IdType, Vec<Region3>),
    Terrain(Terrain, Vec<Region3>),
    Meshes(Vec<Region3>),
    /// Boxes of one size, all in one call.
    Scatter(Scatter, Vec<Area>),
}

/// What a call makes, where the number of samples does not say how much.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Product {
    Triangles,
    Points,
}

/// The results of a call, whose memory the next one uses again.
#[derive(Default)]
struct Results {
    values: Vec<f32>,
    narrow_ids: Vec<u8>,
    wide_ids: Vec<u16>,
    chunks: Vec<Bricks>,
    meshes: Vec<Mesh>,
    in_plane: Vec<ScatteredPoints<2>>,
    on_surface: Vec<ScatteredPoints<3>>,
}

impl Results {
    /// The triangles or the points.
    fn count(&self) -> usize {
        let triangles = self.meshes.iter().map(|mesh| mesh.indices().len() / 3);
        let points = self.in_plane.iter().map(ScatteredPoints::len);
        triangles.chain(points).chain(self.on_surface.iter().map(ScatteredPoints::len)).sum()
    }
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
    pub made: Option<(Product, usize)>,
}

impl Workload {
    pub fn amount(&self) -> Amount {
        let (size, count) = match self {
            Self::Fields(areas) | Self::Scatter(_, areas) => (areas[0].size(), areas.len()),
            Self::Ids(_, regions) | Self::Terrain(_, regions) | Self::Meshes(regions) => {
                (Size::Volume(regions[0].size()), regions.len())
            }
        };
        let is_batch = matches!(self, Self::Terrain(..) | Self::Meshes(_));
        Amount {
            size,
            chunks: is_batch.then_some(count),
            places: (!is_batch && count > 1).then_some(count),
            samples: size.samples() * count as u64,
        }
    }

    pub fn product(&self) -> Option<Product> {
        match self {
            Self::Fields(_) | Self::Ids(..) | Self::Terrain(..) => None,
            Self::Meshes(_) => Some(Product::Triangles),
            Self::Scatter(..) => Some(Product::Points),
        }
    }

    /// The same kind of work in growing amounts.
    pub fn sweep(&self, stack: &Stack) -> Vec<Self> {
        match self {
            Self::Fields(areas) => {
                growing(areas[0], stack).map(|area| Self::Fields(vec![area])).collect()
            }
            Self::Ids(kind, regions) => growing(Area::Volume(regions[0]), stack)
                .map(|area| Self::Ids(*kind, area.volume().into_iter().collect()))
                .collect(),
            Self::Terrain(terrain, regions) => {
                batches(regions).map(|batch| Self::Terrain(terrain.clone(), batch)).collect()
            }
            Self::Meshes(regions) => batches(regions).map(Self::Meshes).collect(),
            // A larger box than was asked for might hold too many points.
            Self::Scatter(scatter, areas) => [16, 8, 4, 2]
                .map(|share| areas[0].size().extent().map(|side| side / share))
                .into_iter()
                .filter(|size| !size[..2].contains(&0))
                .map(|size| vec![areas[0].part([0; 3], size.map(|side| side.max(1)))])
                .chain(batches(areas))
                .map(|areas| Self::Scatter(scatter.clone(), areas))
                .collect(),
        }
    }

    /// Does the work once, and gives the time of all its calls on a Vulkan device.
    fn run(
        &self,
        stack: &Stack,
        backend: &mut Backend,
        results: &mut Results,
    ) -> Result<Option<Timings>> {
        let mut timings = None;
        let mut record = |backend: &Backend| {
            timings = timings.into_iter().chain(backend.timings()).reduce(Timings::plus);
        };
        let samples = self.amount().size.samples() as usize;
        match self {
            Self::Fields(areas) => {
                for &area in areas {
                    backend.fill(stack, &mut [sized(&mut results.values, samples)], area)?;
                    record(backend);
                }
            }
            Self::Ids(kind, regions) => {
                let (Results { narrow_ids, wide_ids, .. }, palette) = (results, kind.capacity());
                for &region in regions {
                    match kind {
                        IdType::U8 => {
                            backend.fill_ids(stack, sized(narrow_ids, samples), palette, region)?
                        }
                        IdType::U16 => {
                            backend.fill_ids(stack, sized(wide_ids, samples), palette, region)?
                        }
                    }
                    record(backend);
                }
            }
            Self::Terrain(terrain, regions) => {
                let chunks = sized(&mut results.chunks, regions.len());
                backend.fill_terrain(stack, chunks, terrain, regions)?;
                record(backend);
            }
            Self::Meshes(regions) => {
                backend.fill_meshes(stack, sized(&mut results.meshes, regions.len()), regions)?;
                record(backend);
            }
            Self::Scatter(scatter, areas) => {
                if let Area::Flat(_) = areas[0] {
                    let regions: Vec<Region2> = areas.iter().filter_map(|it| it.flat()).collect();
                    let points = sized(&mut results.in_plane, areas.len());
                    backend.fill_scatter(stack, points, scatter, &regions)?;
                } else {
                    let regions: Vec<Region3> = areas.iter().filter_map(|it| it.volume()).collect();
                    let points = sized(&mut results.on_surface, areas.len());
                    backend.fill_scatter(stack, points, scatter, &regions)?;
                }
                record(backend);
            }
        }
        Ok(timings)
    }

    /// Repeats the work for about `budget`, after a call that compiles and allocates.
    pub fn measure(
        &self,
        stack: &Stack,
        backend: &mut Backend,
        budget: Duration,
    ) -> Result<Measurement> {
        let mut results = Results::default();
        let mut call = || -> Result<Measurement> {
            let start = Instant::now();
            let timings = self.run(stack, backend, &mut results)?;
            // A coarse clock must not make a rate infinite.
            let elapsed = start.elapsed().max(Duration::from_nanos(1));
            let made = self.product().map(|product| (product, results.count()));
            Ok(Measurement { elapsed, timings, made })
        };
        let first = call()?;
        let (start, mut calls) = (Instant::now(), Vec::new());
        while calls.is_empty() || start.elapsed() < budget {
            calls.push(call()?);
        }
        calls.sort_by_key(|call| call.elapsed);
        let Measurement { elapsed, timings, made } = calls[calls.len() / 2];
        let timings = timings.zip(first.timings);
        let timings = timings.map(|(median, first)| Timings { compile: first.compile, ..median });
        Ok(Measurement { elapsed, timings, made })
    }
}

/// Squares or cubes from the area's origin, each twice as wide as the last.
fn growing(area: Area, stack: &Stack) -> impl Iterator<Item = Area> {
    let smallest = if matches!(area, Area::Flat(_)) { 64 } else { 16 };
    (0..)
        .map(move |doublings| area.part([0; 3], [smallest << doublings; 3]))
        .take_while(|area| area.samples() <= LARGEST_SWEEP && area.bounds(stack).is_ok())
}

/// The first 1, 4, 16 and so on, and then all.
fn batches<T: Clone>(all: &[T]) -> impl Iterator<Item = Vec<T>> {
    let counts = (0..).map(|power| 4_usize.pow(power)).take_while(|&count| count < all.len());
    counts.chain([all.len()]).map(|count| all[..count].to_vec())
}

fn sized<T: Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    buffer.resize_with(length, T::default);
    buffer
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
