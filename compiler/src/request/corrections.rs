//! Which requests give other values than in release 1.0, whose values there were wrong.
//!
//! Only those get new cache keys.

use noiseloom_graph::Hasher;
use noiseloom_kernels::interval::Interval;

use super::{Grid, Instance};
use crate::program::field::presence;
use crate::program::{Corrections, Instruction, Leeway};

impl Instance<'_> {
    /// Whether any of a grid's values may differ from those of release 1.0.
    fn is_corrected(&self, grid: &Grid) -> bool {
        let (code, cutoff) = (&self.program.code, self.program.nyquist * grid.spacing);
        let Corrections { has_reseeded_warp, turned_in_plane, finest_folded } = &code.corrections;
        self.datum != 0
            || *has_reseeded_warp
            || turned_in_plane.contains(&true)
            || finest_folded.is_some_and(|wavelength| presence(wavelength, cutoff) < 1.0)
            || !grid.is_empty() && self.meets_large_values(grid)
    }

    /// Changes a grid's cache key if the grid has corrected values.
    pub fn hash_corrections(&self, grid: &Grid, hasher: &mut Hasher) {
        if self.is_corrected(grid) {
            hasher.write(b"corrected");
            let turned = &self.program.code.corrections.turned_in_plane;
            turned.iter().for_each(|&is_turned| hasher.write(&[is_turned.into()]));
        }
    }

    /// Whether a remainder may need the long division, or a displacement may be confined.
    fn meets_large_values(&self, grid: &Grid) -> bool {
        let code = &self.program.code;
        let may_be_large = |bounds: &[Interval<f32>]| {
            code.instructions.iter().any(|instruction| match *instruction {
                Instruction::Confine(leeway, value) => {
                    let least = match leeway {
                        Leeway::Fixed(bits) => f32::from_bits(bits),
                        Leeway::OfField(index) => self.program.full_detail.fields[index].leeway,
                    };
                    bounds[value.index()].magnitude() > least
                }
                _ => instruction.may_divide_long(bounds),
            })
        };
        // A request that is refused has no values to correct.
        may_be_large(&self.program.bounds)
            && self.checked_bounds(&grid.extent(), grid.spacing).is_ok_and(|it| may_be_large(&it))
    }
}
