//! Block ids on the CPU: a compaction whose sink is the caller's array.

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::ids::{Palette, SECTION_SIDE, SEVERAL, choose_id, sections};
use noiseloom_kernels::interval::Interval;

use crate::compaction::pack::{Packed, Packing};
use crate::compaction::{CellPlan, Classify, PILLAR_SIDE, Sink, corners, spans};
use crate::cpu::Cpu;
use crate::forecast::Part;
use crate::lanes::Supported;
use crate::plan::Planned;
use crate::threads;

/// The state of a section that has no cell yet.
const UNSEEN: u32 = SEVERAL - 1;

impl Cpu {
    /// Fills the bytes of each grid's ids, and the id of each of its sections or [`SEVERAL`].
    pub fn fill_ids<'a>(
        self,
        program: Planned<'_, CellPlan>,
        palette: Palette,
        grids: &[Grid],
        results: impl Iterator<Item = (&'a mut [u8], &'a mut [u32])>,
    ) {
        let (set, plan, culling) = (self.set, &program.plan.plan, program.instance.program.skips);
        self.batch(plan, grids, results, |batch, grid, (mut ids, mut states)| {
            states.fill(UNSEEN);
            let [width, height, depth] = grid.size;
            // Slabs across z are contiguous in both arrays.
            let slabs =
                spans(if grid.is_empty() { 0 } else { depth }, PILLAR_SIDE).map(|(z, depth)| {
                    let grid = grid.part([0, 0, z], [width, height, depth]);
                    let count: usize = sections(grid.size).iter().map(|&it| it as usize).product();
                    let ids = ids.split_off_mut(..grid.len() as usize * palette.width);
                    let (ids, states) =
                        ids.zip(states.split_off_mut(..count)).expect("both are checked");
                    (grid, ids, states)
                });
            threads::for_each_if(self.threads.tasks(plan.grid_time(grid)) > 1, slabs, |slab| {
                let (grid, ids, states) = slab;
                let packed = [0; size_of::<Packed>()];
                let sink = &mut Slab { palette, size: grid.size, ids, states, packed };
                Classify { set, batch, program, culling, grid, sink }.run();
            });
        });
    }
}

struct Slab<'a> {
    palette: Palette,
    size: [u32; 3],
    ids: &'a mut [u8],
    /// For each section, its one id so far, [`SEVERAL`] or [`UNSEEN`].
    states: &'a mut [u32],
    packed: Packed,
}

/// The place of a cell or a section in an array of this size, with x fastest.
#[inline(always)]
fn place([width, height, _]: [u32; 3], [x, y, z]: [u32; 3]) -> usize {
    x as usize + width as usize * (y as usize + height as usize * z as usize)
}

impl Slab<'_> {
    /// Notes that the section of a cell has this id, or [`SEVERAL`].
    #[inline(always)]
    fn note(&mut self, cell: [u32; 3], id: impl FnOnce(&Self) -> u32) {
        let section = place(sections(self.size), cell.map(|it| it / SECTION_SIDE));
        self.states[section] = match self.states[section] {
            UNSEEN => id(self),
            SEVERAL => SEVERAL,
            known if known == id(self) => known,
            _ => SEVERAL,
        };
    }

    /// Copies a part's rows from `packed`, where they start at `from` and are `stride` bytes apart.
    fn copy_rows(&mut self, part: Part, from: usize, stride: usize) {
        // With a known length, a row is one move.
        match part.size[0] as usize * self.palette.width {
            4 => self.copy_rows_of(4, part, from, stride),
            8 => self.copy_rows_of(8, part, from, stride),
            16 => self.copy_rows_of(16, part, from, stride),
            32 => self.copy_rows_of(32, part, from, stride),
            len => self.copy_rows_of(len, part, from, stride),
        }
    }

    #[inline(always)]
    fn copy_rows_of(&mut self, len: usize, Part { first, size }: Part, from: usize, stride: usize) {
        let bytes = |cell| place(self.size, cell) * self.palette.width;
        let (start, row, layer) = (bytes(first), bytes([0, 1, 0]), bytes([0, 0, 1]));
        let [_, height, depth] = size.map(|it| it as usize);
        for z in 0..depth {
            for y in 0..height {
                let from = &self.packed[from + (y * depth + z) * stride..][..len];
                self.ids[start + y * row + z * layer..][..len].copy_from_slice(from);
            }
        }
    }
}

impl Sink for Slab<'_> {
    fn class(&self, Interval { low, high }: Interval<f32>) -> Option<u16> {
        let id = |value: f32| choose_id(value, self.palette.last.into()).0 as u16;
        Some(id(low)).filter(|&lowest| lowest == id(high))
    }

    fn fill(&mut self, part: Part, id: u16) {
        let pair = if self.palette.width == 1 { [id as u8; 2] } else { id.to_ne_bytes() };
        self.packed.as_chunks_mut().0[..PILLAR_SIDE as usize].fill(pair);
        self.copy_rows(part, 0, 0);
        for corner in corners(part.size, SECTION_SIDE) {
            self.note([0, 1, 2].map(|axis| part.first[axis] + corner[axis]), |_| id.into());
        }
    }

    fn take(&mut self, set: Supported, parts: &[Part], values: &[f32]) {
        Packing::Id(self.palette).pack(set, values, &mut self.packed);
        let width = self.palette.width;
        let len = parts[0].size.iter().product::<u32>() as usize * width;
        for (index, &part) in parts.iter().enumerate() {
            self.copy_rows(part, index * len, part.size[0] as usize * width);
            self.note(part.first, |slab| match &slab.packed[index * len..][..len] {
                ids if ids[width..] != ids[..len - width] => SEVERAL,
                &[first, second, ..] if width == 2 => u16::from_ne_bytes([first, second]).into(),
                ids => ids[0].into(),
            });
        }
    }
}
