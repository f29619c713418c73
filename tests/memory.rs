//! What requests allocate. This is a target of its own because it replaces the allocator.

#![expect(unsafe_code, reason = "a global allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use noiseloom::Threads;
use noiseloom::prelude::*;

struct Counting;

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

fn count(change: isize) {
    let (held, peak) = HELD.get();
    HELD.set((held + change, peak.max(held + change)));
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The most bytes that `work` holds at once on this thread.
fn peak_bytes(work: impl FnOnce()) -> usize {
    HELD.set((0, 0));
    work();
    HELD.get().1 as usize
}

fn example(name: &str) -> Stack {
    let graph = Graph::load(format!("{}/stacks/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    graph.compile().unwrap().with_threads(Threads::One)
}

#[test]
fn the_steady_state_allocates_nothing() {
    for stack in ["world", "warped", "fbm-perlin"].map(example) {
        let (mut buffer, points) =
            (vec![0.0; 16 * 16 * 16], vec![[1.5, -2.0, 900.0]; 16 * 16 * 16]);
        let mut work = |index: i32| {
            stack.fill(&mut buffer, Region3::chunk([index, 0, 1], 16, 1.0)).unwrap();
            stack.fill_points(&mut buffer, &points).unwrap();
            stack.sample([f64::from(index), 0.0, 0.0]).unwrap();
        };
        work(0);
        assert_eq!(peak_bytes(|| work(1)), 0);
    }
}

#[test]
fn scratch_does_not_grow_with_the_region() {
    let (stack, mut buffer) = (example("world"), vec![0.0; 1 << 24]);
    let scratch =
        |size| peak_bytes(|| stack.fill(&mut buffer, Region3::new([0.0; 3], size, 1.0)).unwrap());
    let total: usize = [[256; 3], [4096, 1, 4096], [1, 1 << 24, 1]].map(scratch).iter().sum();
    assert!(total < 512 << 10, "{total} bytes");
}

#[test]
fn terrain_needs_little_more_than_its_payload() {
    let (stack, mut payload) = (example("terrain"), 0);
    for culling in [true, false] {
        let terrain = Terrain::new().height(64.0).amplitude(96.0).culling(culling);
        let region = Region3::new([0.0, -64.0, 0.0], [256; 3], 1.0);
        let peak =
            peak_bytes(|| payload = stack.terrain(&terrain, region).unwrap().words().len() * 4);
        // Growing the payload holds its directory twice. A dense volume would be 64 MiB.
        assert!(peak < payload + (2 << 20), "{peak} bytes for a payload of {payload}");
    }
}

#[test]
fn materials_need_at_most_a_quarter_of_the_payload_more() {
    let (stack, mut payload) = (example("strata"), 0);
    let terrain = Terrain::from_density().palette([[0; 3]; 5]);
    let region = Region3::new([0.0, -90.0, 0.0], [256; 3], 1.0);
    let peak = peak_bytes(|| payload = stack.terrain(&terrain, region).unwrap().words().len() * 4);
    assert!(peak < payload + payload / 4 + (2 << 20), "{peak} bytes for a payload of {payload}");
}

#[test]
fn a_program_with_very_many_live_values_leaves_no_scratch_behind() {
    let stack =
        (0..20_000).fold(x(), |rest, index| (x() * y() + z() * index) - rest).compile().unwrap();
    let (stack, mut buffer) = (stack.with_threads(Threads::One), vec![0.0; 16 * 16 * 16]);
    let peak = peak_bytes(|| stack.fill(&mut buffer, Region3::chunk([0; 3], 16, 1.0)).unwrap());
    assert!(peak < 32 << 20 && HELD.get().0 < 1 << 20, "{peak} bytes, then {}", HELD.get().0);
}
