//! Float values, in regions and at points.

use std::ffi::c_char;
use std::iter::repeat_n;
use std::mem::MaybeUninit;

use noiseloom::{Point, Stack};

use crate::argument::{
    array, buffer, check_apart, given, giving, in_dimensions, parts, text, total,
};
use crate::region::NoiseloomRegion;
use crate::stack::NoiseloomStack;
use crate::status::{Failure, NoiseloomStatus, Result, guard};

/// The value at a point of the stack's plane. For more than a few, noiseloom_fill_points is many
/// times faster.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_sample2(
    stack: Option<&NoiseloomStack>,
    x: f64,
    y: f64,
    out: Option<&mut MaybeUninit<f32>>,
) -> NoiseloomStatus {
    giving(out, || Ok(NoiseloomStack::given(stack)?.sample([x, y])?))
}

/// The value at a point in space.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_sample3(
    stack: Option<&NoiseloomStack>,
    x: f64,
    y: f64,
    z: f64,
    out: Option<&mut MaybeUninit<f32>>,
) -> NoiseloomStatus {
    giving(out, || Ok(NoiseloomStack::given(stack)?.sample([x, y, z])?))
}

/// Writes a value for each sample of a region, x fastest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_fill(
    stack: Option<&NoiseloomStack>,
    region: Option<&NoiseloomRegion>,
    values: *mut f32,
    capacity: usize,
) -> NoiseloomStatus {
    guard(|| {
        let (stack, region) = (NoiseloomStack::given(stack)?, given(region, "region")?);
        in_dimensions!(region.dimensions, |D| {
            let region = region.read::<D>()?;
            // SAFETY: the caller's promise.
            let values = unsafe { buffer((values, capacity), region.len(), "values") }?;
            Ok(stack.fill(values, region)?)
        })
    })
}

/// Writes every output of each region, in one pass: all samples of the first region's first output,
/// then those of its second, and so on. The regions have the same dimensions, as in every batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_fill_outputs(
    stack: Option<&NoiseloomStack>,
    regions: *const NoiseloomRegion,
    count: usize,
    values: *mut f32,
    capacity: usize,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        let (stack, regions) = (NoiseloomStack::given(stack)?, array(regions, count, "regions")?);
        let outputs = stack.output_names().len();
        in_dimensions!(NoiseloomRegion::dimensions_of(regions.first()), |D| {
            if let [region] = regions {
                let region = region.read::<D>()?;
                let values =
                    buffer((values, capacity), region.len().saturating_mul(outputs), "values")?;
                return with_parts(values, outputs, |parts| Ok(stack.fill_outputs(parts, region)?));
            }
            let regions = NoiseloomRegion::read_all::<D>(regions)?;
            let lengths = regions.iter().flat_map(|region| repeat_n(region.len(), outputs));
            let values = buffer((values, capacity), total(lengths.clone()), "values")?;
            Ok(stack.fill_batch_outputs(&mut parts(values, lengths), &regions)?)
        })
    })
}

/// Lends a buffer as `count` equal parts. A few take no allocation, which a small call would feel.
fn with_parts<R>(values: &mut [f32], count: usize, work: impl FnOnce(&mut [&mut [f32]]) -> R) -> R {
    let (mut few, length): ([&mut [f32]; 8], _) = (Default::default(), values.len() / count);
    if count > few.len() {
        return work(&mut parts(values, repeat_n(length, count)));
    }
    few.iter_mut().zip(values.chunks_mut(length.max(1))).for_each(|(place, part)| *place = part);
    work(&mut few[..count])
}

/// A list of points. One of `doubles` and `floats` holds the coordinates of each point in turn, and
/// the other is NULL.
#[repr(C)]
pub struct NoiseloomPoints {
    /// 2 or 3.
    pub dimensions: u32,
    /// The number of points.
    pub count: usize,
    /// Coordinates that are precise anywhere in the world.
    pub doubles: *const f64,
    /// Coordinates as engines usually hold them.
    pub floats: *const f32,
}

/// A parameter that has a value of its own at each point.
#[repr(C)]
pub struct NoiseloomPointParam {
    /// The parameter's.
    pub name: *const c_char,
    /// One for each point.
    pub values: *const f32,
    /// The length of `values`.
    pub count: usize,
}

/// What to compute at a list of points.
struct PointRequest<'a> {
    stack: &'a Stack,
    /// With none, only the first output is wanted.
    params: Option<&'a [(&'a str, &'a [f32])]>,
    values: (*mut f32, usize),
}

impl PointRequest<'_> {
    /// # Safety
    ///
    /// The request's buffer and the points must be null or valid.
    #[inline(always)]
    unsafe fn run(&self, points: Option<&NoiseloomPoints>) -> Result<()> {
        let &NoiseloomPoints { dimensions, count, doubles, floats } = given(points, "points")?;
        // SAFETY: the caller's promise.
        in_dimensions!(dimensions, |D| unsafe {
            match (doubles.is_null(), floats.is_null()) {
                (_, true) => self.fill::<[f64; D]>(array(doubles.cast(), count, "points.doubles")?),
                (true, _) => self.fill::<[f32; D]>(array(floats.cast(), count, "points.floats")?),
                _ => Err(Failure::argument("`points` has both `doubles` and `floats`")),
            }
        })
    }

    /// # Safety
    ///
    /// The request's buffer must be null or valid.
    #[inline(always)]
    unsafe fn fill<P: Point>(&self, points: &[P]) -> Result<()> {
        let Self { stack, params, values } = *self;
        let outputs = params.map_or(1, |_| stack.output_names().len());
        let needed = points.len().saturating_mul(outputs);
        let written = (values.0, needed.min(values.1), "values");
        check_apart(written, points, "points")?;
        for (_, own) in params.unwrap_or_default() {
            check_apart(written, own, "parameters.values")?;
        }
        // SAFETY: the caller's promise. The buffer is apart from all that is read.
        let values = unsafe { buffer(values, needed, "values") }?;
        Ok(match params {
            None => stack.fill_points(values, points),
            Some([]) => with_parts(values, outputs, |it| stack.fill_points_outputs(it, points)),
            Some(params) => {
                with_parts(values, outputs, |it| stack.fill_points_with(it, points, params))
            }
        }?)
    }
}

/// Writes the value at each point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_fill_points(
    stack: Option<&NoiseloomStack>,
    points: Option<&NoiseloomPoints>,
    values: *mut f32,
    capacity: usize,
) -> NoiseloomStatus {
    guard(|| {
        let stack = NoiseloomStack::given(stack)?;
        // SAFETY: the caller's promise.
        unsafe { PointRequest { stack, params: None, values: (values, capacity) }.run(points) }
    })
}

/// Writes the first output at all points, then the second, and so on. The first call with a set of
/// `parameters` compiles a program for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_fill_points_outputs(
    stack: Option<&NoiseloomStack>,
    points: Option<&NoiseloomPoints>,
    parameters: *const NoiseloomPointParam,
    parameter_count: usize,
    values: *mut f32,
    capacity: usize,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        let stack = NoiseloomStack::given(stack)?;
        let read = |&NoiseloomPointParam { name, values, count }| {
            Ok((text(name, "parameters.name")?, array(values, count, "parameters.values")?))
        };
        let params = array(parameters, parameter_count, "parameters")?.iter().map(read);
        let params = params.collect::<Result<Vec<_>>>()?;
        PointRequest { stack, params: Some(&params), values: (values, capacity) }.run(points)
    })
}
