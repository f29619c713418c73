//! Refuses requests in which an octave could leave the signed 32-bit lattice.

use noiseloom_graph::{Axis, Keyword, POSITION_LIMIT, from_fixed};

use crate::detail::Detail;
use crate::field::Map;
use crate::kernel::interval::Interval;
use crate::program::{Code, Instruction, Value};
use crate::request::{Extent, Instance};
use crate::{RangeError, bounds};

/// 2^31, less a margin for rounding and for the seed's fraction of a cell.
const CELL_LIMIT: f64 = POSITION_LIMIT - 4096.0;

/// Every octave is computed from the first one's coordinates, even when that is absent. Counting no
/// ratio as lower than this keeps those below 2^61.
const LEAST_RATIO: f64 = 1.0 / (1 << 30) as f64;

/// Bounds every lattice coordinate of the first octave, and also its float part alone, because a
/// remainder is never larger than its coordinate. It is NaN if the map has overflowed.
fn first_octave_reach(
    map: &Map,
    coordinates: [f64; 3],
    displacement: [Value; 3],
    bounds: &[Interval<f32>],
) -> f64 {
    let displacement = displacement.map(|value| f64::from(bounds[value.index()].magnitude()));
    let along = |row: &[f32; 6]| -> f64 {
        row.iter()
            .zip(coordinates.iter().chain(&displacement))
            .map(|(&factor, input)| f64::from(factor).abs() * input)
            .sum()
    };
    map.bias + map.local.iter().map(along).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
}

/// A distance from the origin, along every axis, within which [`Instance::check`] always passes.
pub fn safe_radius(code: &Code, bounds: &[Interval<f32>]) -> f64 {
    let radius = |instruction: &Instruction| {
        let shift = code
            .offsets(instruction)
            .map(|offset| from_fixed(offset).abs())
            .into_iter()
            .fold(0.0, f64::max);
        let Some((map, displacement)) = code.mapping(instruction) else {
            return POSITION_LIMIT - shift;
        };
        let ratio = match *instruction {
            Instruction::Noise(field, _) => code.fields[field]
                .octaves
                .iter()
                .map(|octave| f64::from(octave.ratio))
                .fold(0.0, f64::max),
            Instruction::Source(index, _) if code.sources[index].covers_world() => {
                return POSITION_LIMIT - shift;
            }
            _ => 1.0,
        };
        let at_origin = first_octave_reach(map, [0.0; 3], displacement, bounds) * ratio;
        let per_unit =
            map.local.as_flattened().iter().map(|&factor| f64::from(factor).abs()).sum::<f64>()
                * ratio;
        if at_origin < CELL_LIMIT {
            ((CELL_LIMIT - at_origin) / per_unit).min(POSITION_LIMIT) - shift
        } else {
            0.0
        }
    };
    code.instructions.iter().map(radius).fold(POSITION_LIMIT, f64::min) - 1.0
}

impl Instance<'_> {
    /// Checks that every position in `extent` can be sampled at this LOD spacing.
    #[inline]
    pub fn check(&self, extent: &Extent, spacing: f64) -> Result<(), RangeError> {
        let farthest = extent
            .low
            .iter()
            .chain(&extent.high)
            .fold(0, |farthest, end| end.unsigned_abs().max(farthest));
        if ((farthest >> 32) as f64) < self.program.safe_radius {
            Ok(())
        } else {
            self.check_closely(extent, spacing)
        }
    }

    #[cold]
    fn check_closely(&self, extent: &Extent, spacing: f64) -> Result<(), RangeError> {
        let code = &self.program.code;
        for offsets in code.instructions.iter().map(|instruction| code.offsets(instruction)) {
            for (axis, end) in
                (0..3).flat_map(|axis| [(axis, extent.low[axis]), (axis, extent.high[axis])])
            {
                if end.checked_add(offsets[axis]).is_none() {
                    let coordinate = from_fixed(end) + from_fixed(offsets[axis]);
                    return Err(RangeError::Translation { axis: Axis::ALL[axis], coordinate });
                }
            }
        }

        let params: Vec<_> = self.params.iter().copied().map(Interval::point).collect();
        let bounds = bounds::loose(code, &params, Some(extent));
        let mut scratch = Detail::default();
        let detail = self.program.detail(spacing, &mut scratch);
        for instruction in &code.instructions {
            let Some((map, displacement)) = code.mapping(instruction) else { continue };
            let distance =
                |axis: usize, end: [i64; 3]| from_fixed(end[axis] + map.offset[axis]).abs();
            let coordinates =
                [0, 1, 2].map(|axis| distance(axis, extent.low).max(distance(axis, extent.high)));
            let reach = first_octave_reach(map, coordinates, displacement, &bounds);
            let past_limit = |ratio: f32| match reach * f64::from(ratio).max(LEAST_RATIO) {
                cell if cell.is_nan() => Some(f64::INFINITY),
                cell => (cell >= CELL_LIMIT).then_some(cell),
            };
            match *instruction {
                Instruction::Noise(index, _) => {
                    for octave in detail.fields[index].active.clone() {
                        if let Some(cell) = past_limit(code.fields[index].octaves[octave].ratio) {
                            let node = code.field_names[index].clone();
                            return Err(RangeError::Lattice { node, octave: octave + 1, cell });
                        }
                    }
                }
                Instruction::Source(index, _)
                    if detail.sources[index].active > 0 && !code.sources[index].covers_world() =>
                {
                    if let Some(cell) = past_limit(1.0) {
                        return Err(RangeError::Cells {
                            node: code.source_names[index].clone(),
                            cell,
                        });
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
