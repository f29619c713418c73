//! Computes a region piece by piece, so that memory does not grow with its size.

use std::io;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use noiseloom::Stack;

use super::canvas::Canvas;
use super::layout::Layout;
use crate::Result;
use crate::backend::Backend;

/// The most samples of a band: enough to occupy many threads, in 16 MiB.
pub const BAND_SAMPLES: u32 = 1 << 22;

/// Work that is done sooner shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(300);

pub struct Bands<'a> {
    pub stack: &'a Stack,
    pub backend: &'a mut Backend,
    pub canvas: Canvas,
    pub layout: Layout,
    /// Whether each band of an image has one more sample on each side.
    pub apron: bool,
}

impl Bands<'_> {
    /// Hands each band's values to `receive`, in the order of the file.
    pub fn for_each(self, mut receive: impl FnMut(&[f32]) -> io::Result<()>) -> io::Result<()> {
        self.for_each_part(|_, values| receive(values))
    }

    /// Like [`for_each`](Self::for_each), with the part of the canvas that the values cover.
    pub fn for_each_part(
        self,
        receive: impl FnMut(Canvas, &[f32]) -> io::Result<()>,
    ) -> io::Result<()> {
        self.for_each_filled(Canvas::fill, receive)
    }

    /// Like [`for_each_part`](Self::for_each_part), with samples that `fill` computes.
    pub fn for_each_filled<T: Copy + Default>(
        self,
        mut fill: impl FnMut(Canvas, &mut Backend, &Stack, &mut [T]) -> Result,
        mut receive: impl FnMut(Canvas, &[T]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (size, samples) = (self.canvas.size(), self.canvas.size().samples());
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
        let progress = ProgressBar::with_draw_target(Some(samples), ProgressDrawTarget::hidden())
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        let (start, mut values) = (Instant::now(), Vec::new());
        // Enough bands for the bar to move, each with whole rows if the largest would have them.
        let share = (samples / 32).max(self.layout.extent()[0].max(1 << 18).into());
        for (first, extent) in self.layout.bands(share.min(BAND_SAMPLES.into()) as u32) {
            let band = self.canvas.part(first, extent);
            let sampled = if self.apron { band.with_apron(size) } else { band };
            values.resize(sampled.size().samples() as usize, T::default());
            fill(sampled, self.backend, self.stack, &mut values).map_err(io::Error::other)?;
            self.layout.arrange(&mut values, sampled.size().extent());
            receive(sampled, &values)?;
            if progress.is_hidden() && start.elapsed() > QUIET_TIME {
                // This target draws on a terminal only.
                progress.set_draw_target(ProgressDrawTarget::stderr());
            }
            progress.inc(band.size().samples());
        }
        Ok(())
    }
}
