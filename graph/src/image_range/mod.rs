//! The range that an integer image spans.
//!
//! It is apart from the compiler's bounds on purpose: those may tighten, while these rules are part
//! of every baked heightmap and must not change.

mod fit;
mod product;
mod span;

use std::ops::RangeInclusive;

use crate::{Arena, Entry, Graph, Output};
use span::{Arithmetic, Ends, width};

/// A range this many times too wide leaves 8 of the 256 levels of a byte.
const TOO_WIDE: f64 = 32.0;

/// The share of its width by which rounding may move an end of a span.
const ROUNDING: f64 = 1.0 / 65536.0;

/// The declared range of one of the graph's outputs, or else the one that its nodes imply.
///
/// Plain interval arithmetic gives the implied range, and baked images depend on it. So the range
/// that fits takes its place only where it would leave an image flat or clipped.
pub fn image_range(graph: &Graph, output: &Output) -> RangeInclusive<f32> {
    output.range.clone().unwrap_or_else(|| {
        let entries = entries_up_to(graph, output);
        let (plain, fit) = (plain_span(entries), fit::span(entries, Arithmetic::FINITE));
        let is_flat = width(fit) > 0.0 && width(plain) > TOO_WIDE * width(fit);
        let overhang = width([fit[0], plain[0]]).max(width([plain[1], fit[1]]));
        let [low, high] = if is_flat || overhang > ROUNDING * width(plain) { fit } else { plain };
        low..=high
    })
}

/// Whether the output declares a range, or its nodes limit its values to one that suits an image.
pub fn has_image_range(graph: &Graph, output: &Output) -> bool {
    let implied = || fit::span(entries_up_to(graph, output), Arithmetic::ENDLESS);
    output.range.is_some() || implied().iter().all(|end| end.is_finite())
}

fn entries_up_to<'a>(graph: &'a Graph, output: &Output) -> &'a [Entry] {
    &graph.entries()[..=output.node.index()]
}

/// The span of the last entry.
fn plain_span(entries: &[Entry]) -> Ends {
    let mut spans: Vec<Ends> = Vec::new();
    for entry in entries {
        let inputs: Vec<Ends> = entry.inputs.iter().map(|input| spans[input.index()]).collect();
        spans.push(Arithmetic::FINITE.node(&entry.op, &inputs));
    }
    spans[entries.len() - 1]
}
