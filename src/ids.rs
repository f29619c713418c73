//! Block ids, and the sections that hold only one.

use std::fmt::Debug;
use std::marker::PhantomData;

use noiseloom_compiler::request::ids::{Palette, SECTION_SIDE, choose_id, sections};

/// The most cells of a box.
pub(crate) const MAX_CELLS: u64 = 1 << 32;

/// A type that block ids are stored in: `u8` or `u16`.
pub trait BlockId: Copy + Debug + Eq + Send + Into<u32> + TryFrom<u32> + sealed::Sealed {}

mod sealed {
    pub trait Sealed: bytemuck::Pod {}
    impl Sealed for u8 {}
    impl Sealed for u16 {}
}

impl BlockId for u8 {}
impl BlockId for u16 {}

/// Why block ids cannot be filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IdError {
    /// The palette is empty, or has ids that their type cannot hold.
    #[error("a palette of u{bits} ids must have from 1 to {} entries, not {palette}", 1u32 << bits)]
    #[non_exhaustive]
    Palette {
        /// What was given.
        palette: u32,
        /// Those of the type.
        bits: u32,
    },
    /// The box has this size, which is too large.
    #[error("a region of block ids may have at most {MAX_CELLS} cells, not {}x{}x{}", .0[0], .0[1], .0[2])]
    Size([u32; 3]),
}

/// Checks that `T` holds the ids of a palette with this many entries.
pub(crate) fn checked_palette<T: BlockId>(palette: u32) -> Result<Palette, IdError> {
    let (width, bits) = (size_of::<T>(), 8 * size_of::<T>() as u32);
    match (1..=1 << bits).contains(&palette) {
        true => Ok(Palette { last: (palette - 1) as u16, width }),
        false => Err(IdError::Palette { palette, bits }),
    }
}

/// The id that a value chooses in a palette of this many entries, up to 65,536, as in
/// [`Stack::fill_ids`](crate::Stack::fill_ids): the nearest whole number, halves upwards, from 0 to
/// `palette - 1`.
#[inline]
pub fn block_id(value: f32, palette: u32) -> u32 {
    choose_id(value, palette.saturating_sub(1).min(u16::MAX.into()) as f32).0 as u32
}

/// Which sections of a box hold only one id. They are cubes of 16 cells from its first on, and
/// those at its far sides may be cut short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sections<T> {
    size: [u32; 3],
    /// An id, or a number past all ids.
    pub(crate) words: Vec<u32>,
    id: PhantomData<T>,
}

impl<T: BlockId> Sections<T> {
    /// The cells along each side of a section.
    pub const SIDE: u32 = SECTION_SIDE;

    /// Those of a checked box, yet to be filled.
    pub(crate) fn of(cells: [u32; 3]) -> Self {
        let size = sections(cells);
        let count =
            if size.contains(&0) { 0 } else { size.iter().map(|&it| it as usize).product() };
        Self { size, words: vec![0; count], id: PhantomData }
    }

    /// How many there are along each axis.
    pub fn size(&self) -> [u32; 3] {
        self.size
    }

    /// The id of all cells of the section with this index, or `None` if they differ or there is no
    /// such section.
    pub fn uniform(&self, index: [u32; 3]) -> Option<T> {
        let ([x, y, z], [width, height, _]) = (index.map(|it| it as usize), self.size);
        let is_inside = (0..3).all(|axis| index[axis] < self.size[axis]);
        let word = is_inside.then(|| self.words[x + width as usize * (y + height as usize * z)])?;
        T::try_from(word).ok()
    }

    /// [`uniform`](Self::uniform) for each section, x fastest.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<T>> {
        self.words.iter().map(|&word| T::try_from(word).ok())
    }
}
