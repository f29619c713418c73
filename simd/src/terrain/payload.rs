//! Writes a payload from the solid cells of each brick, and their materials.

use std::collections::TryReserveError;

use noiseloom_compiler::request::bricks::{
    self, BRICK_SIDE, CELL_WORDS, ChunkState, HEADER_WORDS, Layout, MIXED_BRICK_WORDS, Materials,
    UNIFORM, choose_material,
};
use noiseloom_graph::Terrain;
use noiseloom_kernels::interval::Interval;

use crate::block::BRICK_CELLS;
use crate::compaction::pack::{Packed, Packing, solid_bricks};
use crate::compaction::{Sink, corners};
use crate::forecast::Part;
use crate::lanes::Supported;

/// Until the cells are written, a directory entry has the material of a brick's solid cells in
/// these low bits, or 0 if they differ. The others are 0 if the brick is uniform. Otherwise they
/// count, from 1, into [`Mixed::masks`] if there is a material and [`Mixed::materials`] if not.
const MATERIAL_BITS: u32 = u8::BITS;
const AIR: u32 = 0;
const SOLID: u32 = 1;

/// The bricks of a slab that are not uniform. In each, cell `x + 4 * z + 16 * y` comes at that place.
#[derive(Clone, Debug, Default)]
struct Mixed {
    /// A bit for each solid cell, of every brick of air and one material.
    masks: Vec<u64>,
    /// The material of each cell, or 0 for air.
    materials: Vec<[u8; BRICK_CELLS]>,
    /// Set if a brick was left out for lack of memory.
    failure: Option<TryReserveError>,
}

impl Mixed {
    fn has_air(&self) -> bool {
        !self.masks.is_empty() || self.materials.as_flattened().contains(&0)
    }
}

/// Appends a brick, and gives its number as it stands in a directory entry.
#[inline]
fn append<T>(bricks: &mut Vec<T>, brick: T, failure: &mut Option<TryReserveError>) -> u32 {
    if let Err(error) = bricks.try_reserve(1) {
        *failure = Some(error);
        return 0;
    }
    bricks.push(brick);
    (bricks.len() as u32) << MATERIAL_BITS
}

/// A chunk's words, with memory that the next chunk can reuse.
#[derive(Clone, Debug)]
pub struct Payload {
    /// The payload, exactly as long as it is used.
    pub words: Vec<u32>,
    /// Its side.
    pub layout: Layout,
    /// What it holds.
    pub state: ChunkState,
    /// One for each slab.
    mixed: Vec<Mixed>,
}

impl Default for Payload {
    fn default() -> Self {
        let start = Layout::SMALLEST.cells_start();
        let directory = (1..start).map(|_| AIR);
        let terrain = Terrain::new();
        let words = [start].into_iter().chain(directory).chain(bricks::palette(&terrain));
        Self::new(Layout::SMALLEST, words.collect())
    }
}

/// The bricks of a range of x. All start as air.
pub struct Slab<'a> {
    materials: Materials,
    layout: Layout,
    directory: &'a mut [u32],
    mixed: &'a mut Mixed,
}

impl Sink for Slab<'_> {
    fn class(&self, Interval { low, high }: Interval<f32>) -> Option<u16> {
        let material = |value: f32| choose_material(value, self.materials.count().into()) as u16;
        match (low > 0.0, high > 0.0) {
            (false, is_mixed) => (!is_mixed).then_some(0),
            (true, _) if self.materials == Materials::ONE => Some(1),
            (true, _) => Some(material(low)).filter(|&lowest| lowest == material(high)),
        }
    }

    fn fill(&mut self, Part { first, size }: Part, material: u16) {
        let (first, stride) = (self.index(first), self.layout.bricks_per_side() as usize);
        let [width, height, depth] = size.map(|cells| (cells / BRICK_SIDE) as usize);
        for x in 0..if material == 0 { 0 } else { width } {
            for y in 0..height {
                self.directory[first + (x * stride + y) * stride..][..depth].fill(material.into());
            }
        }
    }

    fn take(&mut self, set: Supported, parts: &[Part], values: &[f32]) {
        if self.materials == Materials::ONE {
            return solid_bricks(set, parts, values, |first, solid| self.set(first, solid));
        }
        let mut cells = [0; size_of::<Packed>() / 2];
        Packing::Material(self.materials).pack(set, values, &mut cells);
        let (Part { first, size }, side) = (parts[0], parts[0].size[0] as usize);
        if size == [BRICK_SIDE; 3] {
            let bricks = parts.iter().zip(cells.as_chunks().0);
            return bricks.for_each(|(part, cells)| self.set_cells(part.first, cells));
        }
        for corner @ [x, y, z] in corners(size, BRICK_SIDE) {
            let cells = &cells[x as usize + side * (z as usize + side * y as usize)..];
            let mut brick = [0; BRICK_CELLS];
            for (row, into) in brick.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                into.copy_from_slice(&cells[side * (row % 4 + side * (row / 4))..][..4]);
            }
            self.set_cells([0, 1, 2].map(|axis| first[axis] + corner[axis]), &brick);
        }
    }
}

impl Slab<'_> {
    /// Sets the solid cells of the brick with this first sample. They are of the first material.
    #[inline]
    fn set(&mut self, first: [u32; 3], solid: u64) {
        self.directory[self.index(first)] = match solid {
            0 => AIR,
            u64::MAX => SOLID,
            _ => append(&mut self.mixed.masks, solid, &mut self.mixed.failure) | SOLID,
        };
    }

    /// Sets the material of each cell of the brick with this first sample, where 0 is air.
    #[inline]
    fn set_cells(&mut self, first: [u32; 3], cells: &[u8; BRICK_CELLS]) {
        let Mixed { masks, materials, failure } = &mut *self.mixed;
        let (low, high) =
            cells.iter().fold((u8::MAX, 0), |(low, high), &it| (low.min(it), high.max(it)));
        let entry = if low == high {
            high.into()
        } else if cells.iter().fold(true, |same, &cell| same & ((cell == high) | (cell == 0))) {
            // The product gathers the lowest bit of each byte in the top byte.
            let solid = cells.map(|cell| u8::from(cell != 0));
            let bytes = solid
                .as_chunks()
                .0
                .iter()
                .map(|&it| u64::from_le_bytes(it).wrapping_mul(0x0102_0408_1020_4080) >> 56);
            append(masks, bytes.rfold(0, |mask, byte| mask << 8 | byte), failure) | u32::from(high)
        } else {
            append(materials, *cells, failure)
        };
        self.directory[self.index(first)] = entry;
    }

    #[inline]
    fn index(&self, first: [u32; 3]) -> usize {
        self.layout.brick_index(first.map(|sample| sample / BRICK_SIDE)) as usize
    }
}

impl Payload {
    /// A payload of these words, whose state the caller has yet to set.
    pub fn new(layout: Layout, words: Vec<u32>) -> Self {
        Self { words, layout, state: ChunkState::Empty, mixed: Vec::new() }
    }

    /// Clears the payload and lends out its directory, in slabs that are `width` samples thick.
    pub(super) fn start(
        &mut self,
        layout: Layout,
        width: u32,
        materials: Materials,
    ) -> Result<impl ExactSizeIterator<Item = Slab<'_>>, TryReserveError> {
        let count = (layout.side() / width) as usize;
        self.layout = layout;
        self.words.clear();
        self.words.try_reserve_exact(layout.cells_start() as usize)?;
        self.words.resize(layout.cells_start() as usize, AIR);
        self.mixed.resize_with(count, Mixed::default);
        let directories =
            self.words[HEADER_WORDS as usize..].chunks_mut(layout.bricks() as usize / count);
        Ok(directories.zip(&mut self.mixed).map(move |(directory, mixed)| {
            mixed.masks.clear();
            mixed.materials.clear();
            Slab { materials, layout, directory, mixed }
        }))
    }

    /// Takes the words that another back end wrote, if there is memory for them.
    pub fn copy_from(&mut self, layout: Layout, state: ChunkState, words: &[u32]) {
        self.words.clear();
        if self.words.try_reserve_exact(words.len()).is_err() {
            return self.overflow();
        }
        self.words.extend_from_slice(words);
        (self.layout, self.state) = (layout, state);
    }

    /// Frees the memory of a chunk that there was not enough for.
    pub(super) fn overflow(&mut self) {
        (self.words, self.mixed) = Default::default();
        *self = Self { state: ChunkState::Overflow, ..Self::default() };
    }

    /// Writes the cells in directory order, then the palette.
    pub(super) fn finish(&mut self, terrain: &Terrain) -> Result<(), TryReserveError> {
        self.mixed.iter().try_for_each(|mixed| mixed.failure.clone().map_or(Ok(()), Err))?;
        let (layout, start) = (self.layout, self.layout.cells_start());
        let stored = self.words.iter().filter(|&&entry| entry != AIR).count() as u32;
        let mixed = self.words.iter().filter(|&&entry| entry >> MATERIAL_BITS != 0).count() as u32;
        let any_air = stored < layout.bricks() || self.mixed.iter().any(Mixed::has_air);
        self.state = bricks::chunk_state(any_air, stored > 0);
        let cells = (stored - mixed) * CELL_WORDS + mixed * MIXED_BRICK_WORDS;
        self.words.try_reserve_exact((cells + Materials::of(terrain).palette_words()) as usize)?;

        let cell = |material: u8| match material {
            0 => [0; CELL_WORDS as usize],
            _ => bricks::solid_cell(terrain, material),
        };
        // The four cells along z for each pattern of their bits, which are four apart in a mask.
        let runs_of = |material: u8| -> [[[u32; 2]; 4]; 16] {
            std::array::from_fn(|bits| [0, 1, 2, 3].map(|z| cell((bits >> z & 1) as u8 * material)))
        };
        let (mut runs, mut runs_material) = (runs_of(1), 1);
        let run_starts = || (0..16).map(|run| run / 4 + run % 4 * 16);
        let per_slab = layout.bricks() as usize / self.mixed.len();
        for (mixed, first) in
            self.mixed.iter().zip((HEADER_WORDS as usize..start as usize).step_by(per_slab))
        {
            for entry in first..first + per_slab {
                let (offset, word) = (self.words.len() as u32, self.words[entry]);
                match ((word >> MATERIAL_BITS) as usize, word as u8) {
                    (0, 0) => {}
                    (0, material) => {
                        self.words[entry] = offset | UNIFORM;
                        self.words.extend(bricks::solid_cell(terrain, material));
                    }
                    (number, 0) => {
                        self.words[entry] = offset;
                        let materials = &mixed.materials[number - 1];
                        for run in run_starts() {
                            let cells = [0, 4, 8, 12].map(|z| cell(materials[run + z]));
                            self.words.extend_from_slice(cells.as_flattened());
                        }
                    }
                    (number, material) => {
                        self.words[entry] = offset;
                        if material != runs_material {
                            (runs, runs_material) = (runs_of(material), material);
                        }
                        let mask = mixed.masks[number - 1];
                        for run in run_starts() {
                            let bits = ((mask >> run & 0x1111) * 0x1248) >> 12 & 15;
                            self.words.extend_from_slice(runs[bits as usize].as_flattened());
                        }
                    }
                }
            }
        }
        self.words[0] = self.words.len() as u32;
        self.words.extend(bricks::palette(terrain));
        Ok(())
    }
}
