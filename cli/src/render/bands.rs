//! Computes a region piece by piece, so that memory does not grow with its size.

use std::io;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use noiseloom::Stack;

use crate::area::Area;
use crate::backend::Backend;

/// The most samples of a band: enough to occupy many threads, in 16 MiB.
pub const BAND_SAMPLES: u32 = 1 << 22;

/// Work that is done sooner shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(300);

pub struct Bands<'a> {
    pub stack: &'a Stack,
    pub backend: &'a mut Backend,
    pub area: Area,
    /// Whether each band of an image has one more sample on each side.
    pub apron: bool,
    /// Whether the rows of an image come last to first.
    pub flip: bool,
}

impl Bands<'_> {
    /// Hands each band's values to `receive`, in the order of the file.
    pub fn for_each(self, mut receive: impl FnMut(&[f32]) -> io::Result<()>) -> io::Result<()> {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
        let progress =
            ProgressBar::with_draw_target(Some(self.area.samples()), ProgressDrawTarget::hidden())
                .with_style(style.expect("the template is valid"))
                .with_finish(ProgressFinish::AndClear);
        let (start, mut values) = (Instant::now(), Vec::new());
        // Enough bands for the bar to move, each with whole rows if the largest would have them.
        let row = self.area.extent().into_iter().find(|&size| size > 1).unwrap_or(1);
        let share = (self.area.samples() / 32).max(row.max(1 << 18).into());
        let mut bands = Vec::from_iter(self.area.bands(share.min(BAND_SAMPLES.into()) as u32));
        let flipped_width = self.area.image_size().filter(|_| self.flip).map(|[width, _]| width);
        if flipped_width.is_some() {
            bands.reverse();
        }
        for band in bands {
            let sampled = if self.apron { band.with_apron(self.area) } else { band };
            values.resize(sampled.samples() as usize, 0.0);
            self.backend.fill(self.stack, &mut [&mut values], sampled).map_err(io::Error::other)?;
            if let Some(width) = flipped_width {
                values.reverse();
                let row = width as usize + 2 * usize::from(self.apron);
                values.chunks_mut(row).for_each(<[f32]>::reverse);
            }
            receive(&values)?;
            if progress.is_hidden() && start.elapsed() > QUIET_TIME {
                // This target draws on a terminal only.
                progress.set_draw_target(ProgressDrawTarget::stderr());
            }
            progress.inc(band.samples());
        }
        Ok(())
    }
}
