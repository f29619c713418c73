//! Refuses requests whose positions could take an octave off the signed 32-bit lattice.
//!
//! Displacements are no reason to: `confine` keeps those on it.

use noiseloom_graph::{Axis, FIXED_ONE, Keyword, POSITION_LIMIT, from_fixed};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::place::Part;
use noiseloom_kernels::position::ANCHOR_SPACING;

use super::Instance;
use crate::RangeError;
use crate::bounds::{Cuboid, Extent, Loose, takes_coordinates};
use crate::program::field::Map;
use crate::program::query::{Ask, Query, Sample, Subject};
use crate::program::source::SourceKind;
use crate::program::{CELL_LIMIT, Code, Detail, LEAST_RATIO, Sampling, Value};

/// Bounds the first octave's lattice coordinates without the map's bias, for inputs of these
/// magnitudes. It is NaN if the map has overflowed.
fn first_octave_reach(map: &Map, coordinates: [f64; 3], displacement: [f64; 3]) -> f64 {
    let along = |row: &[f32; 6]| -> f64 {
        row.iter()
            .zip(coordinates.iter().chain(&displacement))
            .map(|(&factor, input)| f64::from(factor).abs() * input)
            .sum()
    };
    map.local.iter().map(along).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
}

/// Whether a sample gives the anchor of a point near its position.
fn is_anchor(
    code: &Code,
    &Sample { query: Query { subject, ask, .. }, part, .. }: &Sample<Value>,
) -> bool {
    match subject {
        Subject::Field(_) => ask == Ask::Nearest && part >= 3,
        Subject::Source(index) => {
            matches!(code.sources[index].kind, SourceKind::Place(Part::Anchor, _))
        }
    }
}

/// A distance from the origin, along every axis, within which [`Instance::check`] always passes.
pub fn safe_radius(code: &Code, params: &[Interval<f32>], full_detail: &Detail) -> f64 {
    let passes = |&radius: &i64| {
        let extent = Extent { low: [-radius; 3], high: [radius; 3] };
        check_closely(code, params, full_detail, &extent).is_ok()
    };
    let mut radii = (0..12).map(|step| (i64::MAX - FIXED_ONE) >> (2 * step));
    radii.find(passes).map_or(0.0, |radius| (radius >> 32) as f64 - 1.0)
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
            self.checked_bounds(extent, spacing).map(drop)
        }
    }

    /// Loose bounds on each value in `extent`, if every position there can be sampled.
    #[cold]
    pub(crate) fn checked_bounds(
        &self,
        extent: &Extent,
        spacing: f64,
    ) -> Result<Vec<Interval<f32>>, RangeError> {
        let mut params: Vec<_> = self.params.iter().copied().map(Interval::point).collect();
        for &index in &self.program.code.varying_params {
            params[index] = self.program.param_ranges[index];
        }
        check_closely(&self.program.code, &params, &self.program.detail_at(spacing), extent)
    }
}

fn check_closely(
    code: &Code,
    params: &[Interval<f32>],
    detail: &Detail,
    extent: &Extent,
) -> Result<Vec<Interval<f32>>, RangeError> {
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

    let mut inputs = Loose { code, params, cuboid: Some(Cuboid::splat(extent)) };
    let (mut bounds, positions) = (Vec::with_capacity(code.instructions.len()), code.undisplaced());
    for (value, instruction) in code.values() {
        bounds.push(instruction.bound(&bounds, &mut inputs));
        let magnitude = |value: Value| f64::from(bounds[value.index()].magnitude());
        let Some(Sampling { subject, map, displacement, anchors, .. }) = code.sampling(instruction)
        else {
            continue;
        };
        let distance = |axis: usize, end: [i64; 3]| from_fixed(end[axis] + map.offset[axis]).abs();
        let coordinates = [0, 1, 2].map(|axis| match anchors {
            // Bounds that span the world say nothing of the values, and cells wrap alike everywhere.
            Some(anchors) => Some(magnitude(anchors[axis]) * f64::from(ANCHOR_SPACING))
                .filter(|&coordinate| coordinate < POSITION_LIMIT)
                .unwrap_or(0.0),
            None if map.period[axis] > 0 => from_fixed(map.period[axis]),
            None => distance(axis, extent.low).max(distance(axis, extent.high)),
        });
        let undisplaced = |value: Value| match takes_coordinates(code, subject) {
            true => positions[value.index()].map_or(0.0, magnitude),
            false => 0.0,
        };
        let whole = map.bias + first_octave_reach(map, coordinates, displacement.map(undisplaced));
        // The leeway leaves the position at least half of the float part, which it may overrun.
        let leeway = f64::from(match subject {
            Subject::Field(index) => code.fields[index].leeway(detail.fields[index].active.clone()),
            Subject::Source(index) => code.sources[index].leeway(),
        });
        let remainders = coordinates.map(|size| size.min(f64::from(ANCHOR_SPACING) / 2.0));
        let displacement = displacement.map(|value| magnitude(value).min(leeway));
        let float_part = first_octave_reach(map, remainders, displacement);
        let reach = if float_part > whole { float_part } else { whole };
        if instruction.sample().is_some_and(|sample| is_anchor(code, sample)) {
            // A point is a few cells from the position that found it, and its anchor half a spacing more.
            let anchor =
                (whole / f64::from(ANCHOR_SPACING) + 0.51).floor().min(POSITION_LIMIT) as f32;
            bounds[value.index()] = Interval { low: -anchor, high: anchor }.flushed();
        }
        let past_limit = |ratio: f64| match reach * ratio.max(LEAST_RATIO) {
            cell if cell.is_nan() => Some(f64::INFINITY),
            cell => (cell >= CELL_LIMIT).then_some(cell),
        };
        match subject {
            Subject::Field(index) => {
                for octave in detail.fields[index].active.clone() {
                    if let Some(cell) = past_limit(code.fields[index].octaves[octave].ratio.into())
                    {
                        let node = code.field_names[index].clone();
                        return Err(RangeError::Lattice { node, octave: octave + 1, cell });
                    }
                }
            }
            Subject::Source(index) => {
                let source = &code.sources[index];
                let is_absent = source.levels() > 0 && detail.sources[index].active == 0;
                if let Some(cell) =
                    past_limit(source.growth()).filter(|_| !is_absent && !source.covers_world())
                {
                    return Err(RangeError::Cells { node: code.source_names[index].clone(), cell });
                }
            }
        }
    }
    Ok(bounds)
}
