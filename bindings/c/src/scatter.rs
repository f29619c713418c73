//! Points that keep their distance.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use noiseloom::{Scatter, ScatteredPoints, Stack};

use crate::argument::{array, buffer, check_apart, given, giving, if_wanted, in_dimensions, text};
use crate::few::Few;
use crate::region::NoiseloomRegion;
use crate::stack::NoiseloomStack;
use crate::status::{NoiseloomStatus, Result, free, guard};

/// How points are scattered.
#[repr(C)]
pub struct NoiseloomScatter {
    /// No two points are nearer than this, in world units.
    pub spacing: f64,
    /// Combines with the stack's seed, so that trees and rocks get different points.
    pub seed: u64,
    /// The output that gives the share of the points that is kept, or NULL to keep all.
    pub density: *const c_char,
}

impl NoiseloomScatter {
    /// # Safety
    ///
    /// The density must be null or valid.
    pub(crate) unsafe fn read(scatter: Option<&Self>) -> Result<Scatter> {
        let &Self { spacing, seed, density } = given(scatter, "scatter")?;
        let scatter = Scatter::new(spacing).seed(seed);
        if density.is_null() {
            return Ok(scatter);
        }
        // SAFETY: the caller's promise.
        Ok(scatter.density(unsafe { text(density, "scatter.density") }?))
    }
}

/// The scattered points of one region, in a fixed order.
pub struct NoiseloomScattered {
    points: Points,
    value_count: usize,
}

enum Points {
    InPlane(ScatteredPoints<2>),
    OnSurface(ScatteredPoints<3>),
}

impl From<ScatteredPoints<2>> for Points {
    fn from(points: ScatteredPoints<2>) -> Self {
        Self::InPlane(points)
    }
}

impl From<ScatteredPoints<3>> for Points {
    fn from(points: ScatteredPoints<3>) -> Self {
        Self::OnSurface(points)
    }
}

impl NoiseloomScattered {
    fn count_and_words(&self) -> (usize, &[u32]) {
        match &self.points {
            Points::InPlane(points) => (points.len(), points.words()),
            Points::OnSurface(points) => (points.len(), points.words()),
        }
    }
}

/// How many scattered points there are. The pointer lives as long as their handle.
#[repr(C)]
pub struct NoiseloomScatteredView {
    /// The number of points.
    pub count: usize,
    /// The values of each: all outputs in a plane, and those after the first on a surface.
    pub value_count: usize,
    /// The points as Vulkan writes them, with exact positions. docs/vulkan.md has their layout.
    pub words: *const u32,
    /// The length of `words`.
    pub word_count: usize,
}

/// One scattered point.
#[repr(C)]
pub struct NoiseloomScatteredPoint {
    /// In a plane, its two coordinates and then 0.
    pub position: [f64; 3],
    /// A random number of its own, which is the same in every region that holds it.
    pub id: u64,
    /// The unit normal of the surface, which points into the air, or of the plane.
    pub normal: [f32; 3],
}

fn scatter_over<const D: usize>(
    stack: &Stack,
    scatter: &Scatter,
    regions: &[NoiseloomRegion],
    out: &mut [MaybeUninit<Box<NoiseloomScattered>>],
) -> Result<()>
where
    Points: From<ScatteredPoints<D>>,
{
    let mut found = Few::of(regions, |_| ScatteredPoints::default());
    stack.fill_scatter(&mut found, scatter, &NoiseloomRegion::read_all::<D>(regions)?)?;
    let value_count = stack.output_names().len() - usize::from(D == 3);
    found.hand_out(out, |it| NoiseloomScattered { points: it.into(), value_count });
    Ok(())
}

/// Scatters points over the box of each region. In 2D they lie in the stack's plane, and in 3D on
/// the surface where the first output passes 0. `out` gets `count` handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_scattered_new(
    stack: Option<&NoiseloomStack>,
    scatter: Option<&NoiseloomScatter>,
    regions: *const NoiseloomRegion,
    count: usize,
    out: *mut MaybeUninit<Box<NoiseloomScattered>>,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        let (stack, scatter) = (NoiseloomStack::given(stack)?, NoiseloomScatter::read(scatter)?);
        let (regions, out) =
            (array(regions, count, "regions")?, buffer((out, count), count, "out")?);
        let dimensions = NoiseloomRegion::dimensions_of(regions.first());
        in_dimensions!(dimensions, |D| scatter_over::<D>(stack, &scatter, regions, out))
    })
}

/// Counts the points, and lends their words.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_scattered_view(
    scattered: Option<&NoiseloomScattered>,
    out: Option<&mut MaybeUninit<NoiseloomScatteredView>>,
) -> NoiseloomStatus {
    giving(out, || {
        let scattered = given(scattered, "scattered")?;
        let ((count, words), value_count) = (scattered.count_and_words(), scattered.value_count);
        Ok(NoiseloomScatteredView {
            count,
            value_count,
            words: words.as_ptr(),
            word_count: words.len(),
        })
    })
}

fn copy<const D: usize>(
    from: &ScatteredPoints<D>,
    points: &mut [MaybeUninit<NoiseloomScatteredPoint>],
    mut values: &mut [f32],
) {
    for (place, point) in points.iter_mut().zip(from.iter()) {
        let mut position = [0.0; 3];
        position[..D].copy_from_slice(&point.position.to_f64());
        place.write(NoiseloomScatteredPoint { position, id: point.id, normal: point.normal });
        if let Some(own) = values.split_off_mut(..point.values.len()) {
            own.copy_from_slice(point.values);
        }
    }
}

/// Writes the points, and the values of each point in turn. `values` may be NULL, with a capacity
/// of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_scattered_copy(
    scattered: Option<&NoiseloomScattered>,
    points: *mut MaybeUninit<NoiseloomScatteredPoint>,
    capacity: usize,
    values: *mut f32,
    value_capacity: usize,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise. The two buffers are apart.
    guard(|| unsafe {
        let scattered = given(scattered, "scattered")?;
        let points = buffer((points, capacity), scattered.count_and_words().0, "points")?;
        let wanted = if_wanted((values, value_capacity), || points.len() * scattered.value_count);
        check_apart((values, wanted.min(value_capacity), "values"), points, "points")?;
        let values = buffer((values, value_capacity), wanted, "values")?;
        match &scattered.points {
            Points::InPlane(from) => copy(from, points, values),
            Points::OnSurface(from) => copy(from, points, values),
        }
        Ok(())
    })
}

/// Frees scattered points.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_scattered_free(scattered: Option<Box<NoiseloomScattered>>) {
    free(scattered);
}
