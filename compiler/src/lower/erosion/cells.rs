//! One octave of stripes, blended over the cells of a lattice.
//!
//! Each corner of a cell has a wave that runs along a given direction and peaks at the corner's
//! point, which is jittered by up to half a cell along that direction. A cell is one wave wide.

use std::f64::consts::PI;

use noiseloom_graph::{Entry, Noise, Unary};
use noiseloom_kernels::seed;

use crate::CompileError;
use crate::lower::domain::{Domain, ZERO};
use crate::lower::emitter::Emitter;
use crate::lower::problem::unsupported;
use crate::lower::source::place;
use crate::program::Value;
use crate::program::source::{Pattern, Source, SourceKind};

/// The blended wave at a position. Where the corners disagree it is weaker, and a stripe forks.
pub struct Stripes {
    /// It is highest on a crest.
    pub cosine: Value,
    /// It is above 0 where the wave falls along its direction.
    pub sine: Value,
    /// In world units. It is infinite if the octave never fades.
    pub wavelength: f64,
}

impl Emitter {
    /// The stripes over the lattice of `cells` that lie at right angles to the unit vector `across`.
    pub(super) fn stripes(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        cells: &Noise,
        across: [Value; 3],
    ) -> Result<Stripes, CompileError> {
        // All patterns share this one lattice, so they agree on the cell even at its very border.
        let (kind, seed) = (Pattern::Offset(0), seed::combine(domain.seed, cells.seed));
        let (lattice, to_lattice) =
            place(domain, SourceKind::Pattern(kind), *cells, seed).map_err(unsupported(entry))?;
        let sample = |emitter: &mut Self, pattern| {
            let source = Source { kind: SourceKind::Pattern(pattern), ..lattice.clone() };
            emitter.sample_source(entry, domain, (source, to_lattice), None)
        };

        // For each corner, how far the position is past it along `across`, in half cells.
        let (mut phases, mut shares) = (vec![ZERO], Vec::new());
        for (row, axis) in domain.axes.iter().enumerate() {
            let mut offset = sample(self, Pattern::Offset(row))?;
            if domain.differential.is_some() {
                // It moves as the position does, which costs less to find than its own slopes.
                let coordinate = self.coordinate(domain, axis);
                let half_cells = self.scaled(coordinate, 2.0 * to_lattice.0[row][axis]);
                offset = self.moving_like(domain, offset, half_cells);
            }
            shares.push(self.eased(offset));
            phases[0] = self.scale_and_offset(offset, across[axis], phases[0]);
        }
        for axis in domain.axes.iter() {
            let lower = Vec::from_iter(phases.iter().map(|&it| self.add(it, across[axis])));
            let upper = Vec::from_iter(phases.iter().map(|&it| self.subtract(it, across[axis])));
            phases = [lower, upper].concat();
        }

        let mut angles = Vec::new();
        for (corner, phase) in phases.into_iter().enumerate() {
            let is_upper = [0, 1, 2].map(|row| corner >> row & 1 == 1);
            let jitter = sample(self, Pattern::Corner(is_upper))?;
            let phase = self.add(phase, jitter);
            angles.push(self.scaled(phase, PI));
        }
        let [cosine, sine] = [Unary::Cos, Unary::Sin].map(|function| {
            let corners = angles.iter().map(|&angle| self.unary(function, angle)).collect();
            self.blend_corners(corners, &shares)
        });
        Ok(Stripes { cosine, sine, wavelength: lattice.lattice.wavelength })
    }

    /// The share of a cell's upper side: a smoothstep of an offset from -1 to 1.
    fn eased(&mut self, offset: Value) -> Value {
        let (squared, half) = (self.multiply(offset, offset), self.constant(0.5));
        let rate = self.line(squared, -0.25, 0.75);
        self.scale_and_offset(rate, offset, half)
    }

    /// Blends one value for each corner, where the first axis changes fastest.
    fn blend_corners(&mut self, corners: Vec<Value>, shares: &[Value]) -> Value {
        shares.iter().fold(corners, |corners, &share| {
            let blend = |&[lower, upper]: &[Value; 2]| {
                let rise = self.subtract(upper, lower);
                self.scale_and_offset(rise, share, lower)
            };
            corners.as_chunks().0.iter().map(blend).collect()
        })[0]
    }
}
