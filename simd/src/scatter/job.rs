//! Takes each box of a batch through the steps of scattering.

use std::collections::TryReserveError;

use noiseloom_compiler::request::scatter::{POINT_WORDS, Plot, Sowing};
use noiseloom_graph::fixed_position;
use noiseloom_kernels::surface::normal;

use super::plane::InPlane;
use super::surface::on_surface;
use super::survivor::Survivor;
use crate::cpu::Cpu;
use crate::plan::Planned;
use crate::scratch::{Scratch, with_scratch};
use crate::surface::Surface;
use crate::threads;

/// The cells of a slab. Those of a plane all have a candidate, and few around a surface do.
const SLAB_CELLS: [u64; 2] = [1 << 14, 1 << 20];

/// The points whose outputs are computed together.
const POINTS: usize = 2048;

/// What points lie on.
#[derive(Clone, Copy, Debug)]
pub enum Bed<'a> {
    /// A plane, with the program of all outputs in it.
    Plane(Planned<'a>),
    /// A density's surface.
    Surface(&'a Surface<'a>),
}

impl<'a> Bed<'a> {
    /// The program of a point's floats.
    fn outputs(self) -> Planned<'a> {
        match self {
            Self::Plane(outputs) => outputs,
            Self::Surface(surface) => surface.shading,
        }
    }
}

/// A box's points, with memory that the next box can reuse.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PointData {
    /// The words of each point in turn.
    pub words: Vec<u32>,
    /// Set if there was no memory for them, so that there are none.
    pub is_lost: bool,
}

impl PointData {
    /// Appends the words of some points, if there is memory for them.
    pub fn extend(&mut self, words: &[u32]) {
        // Growing by a quarter leaves little unused.
        let is_full = self.words.capacity() - self.words.len() < words.len();
        let room = if is_full { words.len() + self.words.len() / 4 } else { 0 };
        match !self.is_lost && self.words.try_reserve_exact(room).is_ok() {
            true => self.words.extend_from_slice(words),
            false => *self = Self { words: Vec::new(), is_lost: true },
        }
    }

    /// Removes all points.
    pub fn clear(&mut self) {
        self.words.clear();
        self.is_lost = false;
    }
}

#[derive(Default)]
struct Workspace {
    survivors: Vec<Survivor>,
    results: Vec<f32>,
}

impl Scratch for Workspace {
    fn is_worth_keeping(&self) -> bool {
        self.survivors.capacity() <= 1 << 15
    }
}

impl Cpu {
    /// Appends the points of each plot.
    pub fn scatter(
        self,
        bed: Bed<'_>,
        sowing: &Sowing,
        plots: &[Plot],
        results: &mut [&mut PointData],
    ) {
        let most = SLAB_CELLS[usize::from(sowing.is_on_surface())];
        let slabs = |(index, plot): (usize, &Plot)| plot.slabs(most).map(move |slab| (index, slab));
        let cells =
            plots.iter().map(|plot| plot.grid.len() as usize).fold(0, usize::saturating_add);
        let tasks = self.threads.tasks(bed.outputs().plan.list_time(cells));
        // A few slabs at a time, so that their points are not all held twice.
        let (mut slabs, mut wave) = (plots.iter().enumerate().flat_map(slabs), Vec::new());
        let mut found = vec![PointData::default(); tasks];
        loop {
            wave.clear();
            wave.extend(slabs.by_ref().take(tasks));
            if wave.is_empty() {
                return;
            }
            threads::for_each_if(true, wave.iter().zip(&mut found), |((_, slab), points)| {
                points.clear();
                let words = &mut points.words;
                points.is_lost =
                    with_scratch(|it| self.sow(it, bed, (sowing, slab), words)).is_err();
            });
            for (&(index, _), points) in wave.iter().zip(&found) {
                results[index].is_lost |= points.is_lost;
                results[index].extend(&points.words);
            }
        }
    }

    fn sow(
        self,
        Workspace { survivors, results }: &mut Workspace,
        bed: Bed<'_>,
        (sowing, plot): (&Sowing, &Plot),
        words: &mut Vec<u32>,
    ) -> Result<(), TryReserveError> {
        survivors.clear();
        match bed {
            Bed::Plane(_) => self.set.dispatch(InPlane { sowing, plot, into: survivors }),
            Bed::Surface(surface) => on_surface(self, surface, (sowing, plot), survivors)?,
        }
        let (outputs, spacing) = (bed.outputs(), plot.grid.spacing);
        let floats = outputs.instance.program.code.outputs.len();
        // A program in a plane takes its two coordinates first.
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|&axis| !sowing.space.contains(axis));
        for survivors in survivors.chunks(POINTS) {
            let position = |it: &Survivor| fixed_position(axes.map(|axis| it.position[axis]));
            let positions = Vec::from_iter(survivors.iter().map(position));
            let results = self.list(outputs, spacing, &positions, results);
            words.try_reserve(survivors.len() * (POINT_WORDS + floats))?;
            for (index, survivor) in survivors.iter().enumerate() {
                let result = |output: usize| results[output * survivors.len() + index];
                if sowing.density.is_some_and(|output| !survivor.draw.is_kept(result(output))) {
                    continue;
                }
                let ([x, y, z], id) =
                    (survivor.position.map(|it| it as u64), survivor.draw.id().get());
                words.extend([x, y, z, id].map(|it| [it as u32, (it >> 32) as u32]).as_flattened());
                if let Some(passage) = survivor.passage {
                    words.extend(normal([0, 1, 2].map(result), passage).map(f32::to_bits));
                }
                let first = if sowing.is_on_surface() { 3 } else { 0 };
                words.extend((first..floats).map(|output| result(output).to_bits()));
            }
        }
        Ok(())
    }
}
