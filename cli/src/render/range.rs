//! Chooses the values that an integer image spans, or refuses to write a flat one.
//!
//! Samples decide only whether to refuse, and never the range, so that tiles still match.

use std::ops::RangeInclusive;

use noiseloom::{Error, Lod, Stack};

use super::canvas::Canvas;
use super::survey::{self, Survey};
use crate::Result;

/// The stack's own range, unless the image would be flat for want of a better one. An image is flat
/// if its values cover less than `least_share` of the range.
pub fn of_stack(stack: &Stack, canvas: Canvas, least_share: f64) -> Result<RangeInclusive<f32>> {
    if let Some(declared) = stack.declared_range() {
        return Ok(declared);
    }
    let (range, output) = (stack.image_range(), stack.output_names().next().unwrap_or_default());
    let least_width = least_share * width(&range);
    let survey = Survey::of(stack, canvas, least_width)?;
    let cause = match stack.try_image_range() {
        _ if survey.width() >= least_width => return Ok(range),
        Err(Error::NoImageRange { .. }) => "its nodes imply no range that fits its values".into(),
        Err(error) => return Err(error.into()),
        Ok(_) if survey.width() == 0.0 || varies_elsewhere(stack, canvas, least_width)? => {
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

/// Whether the range is right, and `canvas` is just a dull part of the world.
fn varies_elsewhere(stack: &Stack, canvas: Canvas, least_width: f64) -> Result<bool> {
    let stack = &stack.with_lod(Lod::Off);
    let is_wide = |canvas: Canvas| match canvas {
        Canvas::Grid(area) => area.bounds(stack).is_ok_and(|it| width(&it) >= least_width),
        // A map of a sphere has no bounds, so only samples can speak for it.
        Canvas::Sphere(_) => false,
    };
    let is_dull_by_bounds = !is_wide(canvas);
    Ok(survey::surroundings(canvas)?.into_iter().any(|around| {
        // Samples would miss a lone island, and bounds that widen with the area do not.
        is_dull_by_bounds && is_wide(around)
            || Survey::brief(stack, around).is_ok_and(|it| it.width() >= least_width)
    }))
}

fn width(range: &RangeInclusive<f32>) -> f64 {
    f64::from(*range.end()) - f64::from(*range.start())
}
