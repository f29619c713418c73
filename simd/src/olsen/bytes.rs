//! A window of one level's cells, as bytes.

use noiseloom_compiler::request::olsen::Levels;
use noiseloom_kernels::olsen::{byte, value};

use super::pieces::{BoxOutput, Piece, lane_axis, with_margins};
use super::pyramid::{Format, Pyramid, Window};
use crate::cpu::Cpu;
use crate::lanes::{MAX_LANES, Simd, WithLanes};
use crate::scratch::with_scratch;
use crate::threads;

/// Rough nanoseconds for a thousand cells.
const COST: u64 = 150;

impl Cpu {
    /// Fills `bytes`, x fastest, with a window of the last active level. There must be one.
    pub fn fill_olsen(self, levels: &Levels<'_>, window: Window, bytes: &mut [u8]) {
        if bytes.is_empty() {
            return;
        }
        let fill =
            |window, bytes: &mut [u8]| self.set.dispatch(FillBytes { levels, window, bytes });
        let tasks = self.threads.tasks(bytes.len() as u64 * COST / 1000);
        let (Some(axis), 2..) = (window.size.iter().rposition(|&size| size > 1), tasks) else {
            return fill(window, bytes);
        };
        // Slabs across the slowest axis are contiguous.
        let (thickness, layer) =
            (window.size[axis].div_ceil(tasks), bytes.len() / window.size[axis]);
        let slabs = bytes.chunks_mut(thickness * layer).enumerate().collect();
        threads::for_each(slabs, |(index, bytes): (usize, &mut [u8])| {
            let mut slab = window;
            slab.first[axis] += (index * thickness) as i64;
            slab.size[axis] = bytes.len() / layer;
            // A slab that is one layer thick may still hold much work.
            if thickness == 1 { self.fill_olsen(levels, slab, bytes) } else { fill(slab, bytes) }
        });
    }
}

struct FillBytes<'a> {
    levels: &'a Levels<'a>,
    window: Window,
    bytes: &'a mut [u8],
}

impl WithLanes for FillBytes<'_> {
    type Output = ();

    fn scalar(self) {
        unreachable!("windows of bytes run on the best instruction set, which has lanes")
    }

    fn simd<L: Simd>(self) {
        let Self { levels, window, bytes } = self;
        let (ladder, lane) = (levels.ladder, lane_axis(window.size));
        let mut into = BoxOutput::packed(bytes, window.size);
        with_scratch(|pyramid: &mut Pyramid<L>| {
            let mut write = |Piece { first, size }| {
                let part = Window {
                    first: std::array::from_fn(|axis| window.first[axis] + first[axis] as i64),
                    size,
                };
                pyramid.write(
                    ladder,
                    levels.active(),
                    (part, [1; 4]),
                    lane,
                    Bytes(ladder.gain),
                    into.at(first),
                );
            };
            let cells = |size| with_margins(size, ladder.dimensions);
            Piece { first: [0; 4], size: window.size }.for_each_part(lane, &cells, &mut write);
        });
    }
}

/// The bytes nearest to the node's values, with this gain.
#[derive(Clone, Copy)]
struct Bytes(f32);

impl Format for Bytes {
    type Sample = u8;

    #[inline(always)]
    fn write<L: Simd>(self, cells: L, into: &mut [u8]) {
        L::store_bytes(byte(value(cells, L::splat(self.0))), into);
    }

    #[inline(always)]
    fn write_some<L: Simd>(self, cells: L, into: &mut [u8]) {
        let mut bytes = [0; MAX_LANES];
        self.write(cells, &mut bytes);
        into.copy_from_slice(&bytes[..into.len()]);
    }
}

#[cfg(test)]
mod tests {
    use noiseloom_compiler::program::source::Ladder;
    use noiseloom_compiler::program::source::SourceDetail;
    use noiseloom_graph::Olsen;

    use super::*;
    use crate::{InstructionSet, Supported, Threads};

    fn fill(set: Supported, dimensions: usize, size: [usize; 4]) -> Vec<u8> {
        let ladder = Ladder::new(&Olsen::new(), dimensions);
        let levels = Levels::new(&ladder, 1, SourceDetail { active: 8, presence: 1.0 });
        let mut bytes = vec![0; size.iter().product()];
        let window = Window { first: [-7, 0, 0, 0], size };
        Cpu { set, threads: Threads::One }.fill_olsen(&levels, window, &mut bytes);
        bytes
    }

    #[test]
    fn every_instruction_set_gives_the_same_bytes() {
        let sizes =
            [(1, [777, 1, 1, 1]), (2, [67, 30, 1, 1]), (3, [1, 35, 9, 1]), (4, [19, 4, 3, 5])];
        for (dimensions, size) in sizes {
            let expected = fill(Supported::best(), dimensions, size);
            for set in InstructionSet::available().skip(1).filter_map(Supported::new) {
                assert_eq!(fill(set, dimensions, size), expected, "{set:?}, {size:?}");
            }
        }
    }

    #[test]
    fn scratch_memory_does_not_grow_with_the_window() {
        struct ScratchBytes;
        impl WithLanes for ScratchBytes {
            type Output = usize;

            fn scalar(self) -> usize {
                unreachable!()
            }

            fn simd<L: Simd>(self) -> usize {
                with_scratch(|pyramid: &mut Pyramid<L>| pyramid.bytes())
            }
        }
        let set = Supported::best();
        let sizes = [
            (2, [16_384, 16_384, 1, 1]),
            (1, [1 << 22, 1, 1, 1]),
            (3, [2, 900, 900, 1]),
            (4, [40; 4]),
        ];
        for (dimensions, size) in sizes {
            fill(set, dimensions, size);
            assert!((1..4 << 20).contains(&set.dispatch(ScratchBytes)), "{size:?}");
        }
    }
}
