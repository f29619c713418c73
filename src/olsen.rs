//! Olsen noise as windows of bytes, without a graph.

use noiseloom_compiler::program::source::Ladder;
use noiseloom_compiler::program::source::SourceDetail;
use noiseloom_compiler::request::olsen::Levels;
use noiseloom_graph::check_olsen;
use noiseloom_graph::limits::MAX_REGION_SAMPLES;
use noiseloom_kernels::seed;
use noiseloom_simd::{Cpu, Supported, Window};

use crate::{Error, Olsen, RegionError, Threads};

/// An endless field of [`Olsen`] noise in 1 to 4 dimensions, read in windows of bytes.
///
/// Windows agree wherever they overlap. In 2D and 3D, a byte is the node's value at that cell, with
/// [-1, 1] mapped to 0 to 255 and rounded to nearest.
///
/// ```
/// use noiseloom::{Olsen, OlsenBytes};
///
/// let field = OlsenBytes::new(Olsen::new().wrap([256, 0]))?.with_seed(1337);
/// let (mut page, mut cell) = (vec![0; 640 * 480], [0]);
/// field.fill(&mut page, [-320, 1_000_000], [640, 480])?;
/// field.fill(&mut cell, [-320 + 256, 1_000_001], [1, 1])?;
/// assert_eq!(cell[0], page[640]);
/// # Ok::<(), noiseloom::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct OlsenBytes {
    settings: Olsen,
    seed: u64,
    dropped_levels: u32,
    threads: Threads,
}

impl OlsenBytes {
    /// The field with these settings, once they are checked.
    pub fn new(settings: Olsen) -> Result<Self, Error> {
        check_olsen(settings)?;
        Ok(Self { settings, seed: 0, dropped_levels: 0, threads: Threads::default() })
    }

    /// The field that the node has in a stack with this seed. Default 0.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The field at `1 / 2^levels` of its resolution, which skips that many of its finest levels.
    /// Origins and sizes then count the larger cells. Past the iterations, the field is flat.
    pub fn with_dropped_levels(self, levels: u32) -> Self {
        Self { dropped_levels: levels, ..self }
    }

    /// The field with another choice of threads.
    pub fn with_threads(self, threads: Threads) -> Self {
        Self { threads, ..self }
    }

    /// Fills `buffer` with `size` cells along each axis from `origin` on, x fastest. Their numbers
    /// must be equal. `D` is the field's number of dimensions: a window that is one cell thick is a
    /// slice of that field, and not the field of one dimension less.
    pub fn fill<const D: usize>(
        &self,
        buffer: &mut [u8],
        origin: [i32; D],
        size: [u32; D],
    ) -> Result<(), Error> {
        const { assert!(1 <= D && D <= 4, "a window has 1 to 4 dimensions") };
        let mut window = Window { first: [0; 4], size: [1; 4] };
        for axis in 0..D {
            (window.first[axis], window.size[axis]) = (origin[axis].into(), size[axis] as usize);
        }
        self.fill_window(buffer, window, D)
    }

    fn fill_window(
        &self,
        buffer: &mut [u8],
        window: Window,
        dimensions: usize,
    ) -> Result<(), Error> {
        let cells =
            window.size.iter().fold(1, |cells: u64, &size| cells.saturating_mul(size as u64));
        if cells > MAX_REGION_SAMPLES {
            return Err(RegionError::TooLarge.into());
        }
        let mut lasts =
            window.first.iter().zip(window.size).map(|(first, size)| first + size as i64 - 1);
        if let Some(last) = lasts.find(|&last| last > i32::MAX.into()) {
            return Err(RegionError::Position(last as f64).into());
        }
        if buffer.len() as u64 != cells {
            let expected = cells.try_into().unwrap_or(usize::MAX);
            return Err(Error::BufferLength { expected, found: buffer.len() });
        }

        let ladder = Ladder::new(&self.settings, dimensions);
        let active = ladder.levels().saturating_sub(self.dropped_levels as usize);
        if active == 0 {
            // The mean is 127.5, and ties go to even.
            buffer.fill(128);
            return Ok(());
        }
        let seed = seed::combine(self.seed, Ladder::seed(&self.settings, 0));
        let levels = Levels::new(&ladder, seed, SourceDetail { active, presence: 1.0 });
        Cpu { set: Supported::best(), threads: self.threads }.fill_olsen(&levels, window, buffer);
        Ok(())
    }
}
