//! Chooses the values that an integer image spans, or refuses to write a flat one.
//!
//! Samples decide only whether to refuse, and never the range, so that tiles still match.

use std::ops::RangeInclusive;

use noiseloom::{Error, Lod, Stack};

use super::survey::{self, Survey};
use crate::Result;
use crate::area::Area;

/// The stack's own range, unless the image would be flat for want of a better one. An image is flat
/// if its values cover less than `least_share` of the range.
pub fn of_stack(stack: &Stack, area: Area, least_share: f64) -> Result<RangeInclusive<f32>> {
    if let Some(declared) = stack.declared_range() {
        return Ok(declared);
    }
    let (range, output) = (stack.image_range(), stack.output_names().next().unwrap_or_default());
    let least_width = least_share * width(&range);
    let survey = Survey::of(stack, area, least_width)?;
    let cause = match stack.try_image_range() {
        _ if survey.width() >= least_width => return Ok(range),
        Err(Error::NoImageRange { .. }) => "its nodes imply no range that fits its values".into(),
        Err(error) => return Err(error.into()),
        Ok(_) if survey.width() == 0.0 || varies_elsewhere(stack, area, least_width) => {
            return Ok(range);
        }
        Ok(range) => {
            format!(
                "its nodes imply {:?} to {:?}, far more than it takes",
                range.start(),
                range.end()
            )
        }
    };
    let [low, high] = survey.suggestion();
    Err(format!(
        "the image of output {output:?} would be flat, as {cause}. Give the node a `range` in the \
         stack file, or pass --range; this region suits range = [{low:?}, {high:?}] or \
         --range {low:?},{high:?}"
    )
    .into())
}

/// Whether the range is right, and `area` is just a dull part of the world.
fn varies_elsewhere(stack: &Stack, area: Area, least_width: f64) -> bool {
    let stack = &stack.with_lod(Lod::Off);
    let is_wide = |area: Area| area.bounds(stack).is_ok_and(|it| width(&it) >= least_width);
    let is_dull_by_bounds = !is_wide(area);
    survey::surroundings(area).any(|around| {
        // Samples would miss a lone island, and bounds that widen with the area do not.
        is_dull_by_bounds && is_wide(around)
            || Survey::brief(stack, around).is_ok_and(|it| it.width() >= least_width)
    })
}

fn width(range: &RangeInclusive<f32>) -> f64 {
    f64::from(*range.end()) - f64::from(*range.start())
}
