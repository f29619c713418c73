//! The benchmarks, each a [`Row`]: Noiseloom beside a peer or beside itself.
//!
//! Our side is built as a user's crate would be, with no flags and the default release profile.
//! The peers are a shared library built with `target-cpu=native` and link-time optimisation.
//!
//! - `cargo run --release -p noiseloom-benches -- [FILTER]...` prints the ratios.
//! - `cargo bench -p noiseloom-benches -- [FILTER]` runs the same rows under criterion.
//! - `--features vulkan` adds rows for each Vulkan device.
//!
//! To add benchmarks, write a module that returns rows and list it in [`rows`].

mod authoring;
mod cliffs;
mod compactions;
mod fields;
#[cfg(feature = "vulkan")]
mod gpu;
mod nodes;
mod olsen;
mod peers;
mod scaling;
mod terrain;
mod worlds;

use std::hint::black_box;
use std::time::{Duration, Instant};

use noiseloom::prelude::*;
use noiseloom::{Region, Threads};

use peers::Fbm;

/// One side of a comparison.
pub struct Contender {
    /// Who it is.
    pub name: String,
    /// The samples of one run.
    pub samples: usize,
    /// Allocates what a run needs, and returns the run, which times itself.
    pub prepare: Box<dyn Fn() -> Box<dyn FnMut() -> Duration>>,
}

/// A workload, done by us and by what we compare with.
pub struct Row {
    /// The workload.
    pub name: String,
    /// Noiseloom.
    pub ours: Contender,
    /// A peer, or another way to use Noiseloom.
    pub against: Contender,
}

/// Every benchmark.
pub fn rows() -> Vec<Row> {
    let groups = [
        worlds::rows(),
        authoring::rows(),
        fields::rows(),
        cliffs::rows(),
        nodes::rows(),
        scaling::rows(),
        terrain::rows(),
        compactions::rows(),
        olsen::rows(),
        #[cfg(feature = "vulkan")]
        gpu::rows(),
    ];
    groups.into_iter().flatten().collect()
}

impl Contender {
    /// Runs `run` on a state that `state` makes.
    fn new<S: 'static>(
        name: &str,
        samples: usize,
        state: impl Fn() -> S + 'static,
        run: impl Fn(&mut S) + Clone + 'static,
    ) -> Self {
        Self::timed(name, samples, state, move |state| {
            let start = Instant::now();
            run(state);
            start.elapsed()
        })
    }

    /// Like [`new`](Self::new), for a run that says how long the part of interest took.
    fn timed<S: 'static>(
        name: &str,
        samples: usize,
        state: impl Fn() -> S + 'static,
        run: impl Fn(&mut S) -> Duration + Clone + 'static,
    ) -> Self {
        let prepare = move || -> Box<dyn FnMut() -> Duration> {
            let (mut state, run) = (state(), run.clone());
            Box::new(move || run(black_box(&mut state)))
        };
        Self { name: name.into(), samples, prepare: Box::new(prepare) }
    }

    /// Fills a buffer that starts on a cache line, so that neither side is lucky with its address.
    fn filling(name: &str, samples: usize, fill: impl Fn(&mut [f32]) + Clone + 'static) -> Self {
        Self::new(
            name,
            samples,
            move || vec![0.0f32; samples + 16],
            move |buffer| {
                let start = buffer.as_ptr().align_offset(64);
                fill(&mut buffer[start..start + samples]);
            },
        )
    }

    fn region<const D: usize>(name: &str, stack: &Stack, region: Region<D>) -> Self {
        let stack = stack.clone();
        Self::filling(name, region.len(), move |out| stack.fill(out, region).unwrap())
    }

    /// quick-noise on a square or a cube.
    fn peer_grid(fbm: Fbm, side: u32) -> Self {
        let side = side as usize;
        let fill = move |out: &mut [f32]| peers::quick_grid(&fbm, side, out);
        Self::filling("quick-noise", side.pow(fbm.dimensions as u32), fill)
    }
}

/// An example stack, on one thread and with every octave, as the peers have.
fn example(name: &str) -> Stack {
    let path = format!("{}/../stacks/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    on_one_thread(Graph::load(path).unwrap()).with_lod(Lod::Off)
}

fn on_one_thread(source: impl Compile) -> Stack {
    source.compile().unwrap().with_threads(Threads::One)
}

/// The standard region: 512² or 64³ at step 1.
fn standard<const D: usize>(origin: f64) -> Region<D> {
    Region::new([origin; D], [if D == 2 { 512 } else { 64 }; D], 1.0)
}
