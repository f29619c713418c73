//! The time of a call into the shared library, over that of the same request made in Rust.
//!
//! The two take turns, and each counts with its first decile of many short rounds, which other
//! programs rarely disturb. Both run on one thread, and Rust builds its region for each call, as
//! the library must.

#![expect(unsafe_code, reason = "it loads and calls the C interface")]

use std::ffi::c_void;
use std::hint::black_box;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use libloading::{Library, library_filename};
use noiseloom::prelude::*;
use noiseloom::{Ray, Scatter, Threads};
use noiseloom_c::bricks::noiseloom_terrain_from_density;
use noiseloom_c::fields::NoiseloomPoints;
use noiseloom_c::mesh::NoiseloomMeshRegion;
use noiseloom_c::rays::{NoiseloomHit, NoiseloomRay};
use noiseloom_c::region::NoiseloomRegion;
use noiseloom_c::scatter::NoiseloomScatter;
use noiseloom_c::stack::NOISELOOM_THREADS_ONE;

const ROUNDS: usize = 400;
const ROUND: Duration = Duration::from_micros(200);

/// The cheapest noise shows the cost of a call most.
const ONE_OCTAVE: &str = "version = 1\noutput = 'n'\nnodes.n = { type = 'noise', basis = 'value' }";
const WORLD: &str = include_str!("../tests/world.toml");

type Handle = *mut c_void;

/// A closure that calls the library's function of this name, which takes the argument types.
macro_rules! function {
    ($library:expr, $name:ident($($argument:ident: $type:ty),+) $(-> $status:ty)?) => {{
        type Function = unsafe extern "C" fn($($type),+) $(-> $status)?;
        // SAFETY: the types are those of the header.
        let symbol = unsafe { $library.get::<Function>(stringify!($name).as_bytes()) };
        let function = *symbol.unwrap();
        move |$($argument: $type),+| {
            // SAFETY: each caller passes live handles, and buffers with their lengths.
            let _status = unsafe { function($($argument),+) };
            $(assert!(_status == <$status>::default());)?
        }
    }};
}

fn time(calls: u32, work: &mut impl FnMut(f64)) -> f64 {
    let start = Instant::now();
    (0..calls).for_each(|call| work(black_box(call.into())));
    start.elapsed().as_secs_f64() / f64::from(calls)
}

/// Each side gets the x of its request.
fn compare<R>(name: &str, mut rust: impl FnMut(f64) -> R, mut c: impl FnMut(f64)) {
    let mut rust = |x| drop(black_box(rust(x)));
    let fastest = (0..20).map(|_| time(4, &mut rust)).fold(f64::MAX, f64::min);
    let calls = (ROUND.as_secs_f64() / fastest).ceil() as u32;
    // Each copy of the code first takes the caches back from the other.
    let rounds = (0..ROUNDS).map(|_| {
        let in_rust = (time(calls.div_ceil(4), &mut rust), time(calls, &mut rust)).1;
        (in_rust, (time(calls.div_ceil(4), &mut c), time(calls, &mut c)).1)
    });
    let times: [Vec<f64>; 2] = rounds.unzip().into();
    let [in_rust, in_c] =
        times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 10, f64::total_cmp).1);
    println!("{name:<34} {:>12.0} {:>9.3}", in_rust * 1e9, in_c / in_rust);
}

fn load(library: &Library, text: &str) -> (Stack, Handle) {
    let from_text = function!(library, noiseloom_stack_from_text(a: *const u8, b: usize, c: Handle, d: usize, e: &mut Handle) -> u32);
    let with_threads =
        function!(library, noiseloom_stack_with_threads(a: Handle, b: u32, c: &mut Handle) -> u32);
    let mut handle = null_mut();
    from_text(text.as_ptr(), text.len(), null_mut(), 0, &mut handle);
    with_threads(handle, NOISELOOM_THREADS_ONE, &mut handle);
    (Graph::from_toml(text).unwrap().compile().unwrap().with_threads(Threads::One), handle)
}

fn region(dimensions: u32, origin: [f64; 3], side: u32) -> NoiseloomRegion {
    NoiseloomRegion { dimensions, size: [side; 3], origin, step: [1.0; 3], ..Default::default() }
}

fn fields(library: &Library) {
    let (stack, handle) = load(library, ONE_OCTAVE);
    let sample2 =
        function!(library, noiseloom_sample2(a: Handle, x: f64, y: f64, b: &mut f32) -> u32);
    let sample3 = function!(library, noiseloom_sample3(a: Handle, x: f64, y: f64, z: f64, b: &mut f32) -> u32);
    let fill = function!(library, noiseloom_fill(a: Handle, b: &NoiseloomRegion, c: *mut f32, d: usize) -> u32);
    let fill_points = function!(library, noiseloom_fill_points(a: Handle, b: &NoiseloomPoints, c: *mut f32, d: usize) -> u32);

    compare(
        "one 2D sample",
        |x| stack.sample([x, x]).unwrap(),
        |x| sample2(handle, x, x, &mut 0.0),
    );
    compare(
        "one 3D sample",
        |x| stack.sample([x; 3]).unwrap(),
        |x| sample3(handle, x, x, x, &mut 0.0),
    );
    let mut values = vec![0.0; 1024 * 1024];
    let start = values.as_mut_ptr();
    // Both write to one buffer, as its alignment changes the speed.
    // SAFETY: each call has the buffer to itself, and asks for no more than it has.
    let buffer = |length| unsafe { std::slice::from_raw_parts_mut(start, length) };
    for side in [4, 32, 1024] {
        let length = (side * side) as usize;
        compare(
            &format!("a region of {side}x{side}"),
            |x| {
                stack.fill(buffer(length), Region2::new([x; 2], [side; 2], black_box(1.0))).unwrap()
            },
            |x| fill(handle, &region(2, [x; 3], side), start, length),
        );
    }
    for count in [16, 65536] {
        let points = Vec::from_iter((0..count).map(|at| [at as f64; 3]));
        let list = NoiseloomPoints {
            dimensions: 3,
            count,
            doubles: points.as_ptr().cast(),
            floats: null(),
        };
        compare(
            &format!("{count} points"),
            |_| stack.fill_points(buffer(count), &points).unwrap(),
            |_| fill_points(handle, &list, start, count),
        );
    }
}

fn chunks(library: &Library) {
    let (stack, handle) = load(library, WORLD);
    let terrain = noiseloom_terrain_from_density();
    let fill_ids = function!(library, noiseloom_fill_ids8(a: Handle, b: &NoiseloomRegion, c: usize, d: u32, e: *mut u8, f: usize, g: Handle, h: usize) -> u32);
    let bricks = function!(library, noiseloom_bricks_new(a: Handle, b: *const c_void, c: &NoiseloomRegion, d: usize, e: &mut Handle) -> u32);
    let mesh = function!(library, noiseloom_mesh_new(a: Handle, b: &NoiseloomMeshRegion, c: usize, d: &mut Handle) -> u32);
    let scatter = function!(library, noiseloom_scattered_new(a: Handle, b: &NoiseloomScatter, c: &NoiseloomRegion, d: usize, e: &mut Handle) -> u32);
    let raycast = function!(library, noiseloom_raycast(a: Handle, b: &NoiseloomRay, c: usize, d: &mut NoiseloomHit, e: usize) -> u32);
    let free_bricks = function!(library, noiseloom_bricks_free(a: Handle));
    let free_mesh = function!(library, noiseloom_mesh_free(a: Handle));
    let free_scattered = function!(library, noiseloom_scattered_free(a: Handle));

    let mut made = null_mut();
    for side in [8, 64] {
        let origin = |x| [x, -f64::from(side / 2), 0.0];
        let (rust, c) =
            (|x| Region3::new(origin(x), [side; 3], 1.0), |x| region(3, origin(x), side));
        let [mut ours, mut theirs] = [(); 2].map(|()| vec![0u8; rust(0.0).len()]);
        compare(
            &format!("ids of {side}^3"),
            |x| stack.fill_ids(&mut ours, 3, rust(x)).unwrap(),
            |x| fill_ids(handle, &c(x), 1, 3, theirs.as_mut_ptr(), theirs.len(), null_mut(), 0),
        );
        compare(
            &format!("bricks of {side}^3"),
            |x| stack.terrain(&Terrain::from_density(), rust(x)).unwrap(),
            |x| {
                bricks(handle, (&raw const terrain).cast(), &c(x), 1, &mut made);
                free_bricks(made);
            },
        );
        compare(
            &format!("a mesh of {side}^3"),
            |x| stack.mesh(rust(x)).unwrap(),
            |x| {
                mesh(handle, &NoiseloomMeshRegion { region: c(x), coarser: 0 }, 1, &mut made);
                free_mesh(made);
            },
        );
        compare(
            &format!("scatter over {side}^3"),
            |x| stack.scatter(&Scatter::new(2.0), rust(x)).unwrap(),
            |x| {
                let trees = NoiseloomScatter { spacing: 2.0, seed: 0, density: null() };
                scatter(handle, &trees, &c(x), 1, &mut made);
                free_scattered(made);
            },
        );
    }
    let (direction, length) = ([0.0, -1.0, 0.0], 20.0);
    compare(
        "one ray",
        |x| stack.raycast(Ray::new([x, 10.0, 0.0], direction, length)).unwrap(),
        |x| {
            let ray = NoiseloomRay { origin: [x, 10.0, 0.0], direction, length, tolerance: 0.0 };
            raycast(handle, &ray, 1, &mut NoiseloomHit::default(), 1);
        },
    );
}

fn main() {
    let path = std::env::current_exe().unwrap().with_file_name(library_filename("noiseloom_c"));
    // SAFETY: cargo has built the library beside this program.
    let library = unsafe { Library::new(path) }.unwrap();
    println!("{:<34} {:>12} {:>9}", "request", "ns in Rust", "C / Rust");
    fields(&library);
    chunks(&library);
}
