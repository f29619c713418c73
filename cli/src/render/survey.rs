//! What values a stack takes on a canvas, from a bounded number of its samples.

use noiseloom::{Error, Lod, Point, Region, SphereRegion, Stack};

use super::canvas::Canvas;
use crate::area::Area;

/// Enough for nearly every image to show that it is not flat, in about a millisecond.
const FEW: usize = 1 << 10;
/// As many as an image of the default size has.
const MANY: usize = 1 << 18;

/// Values in rising order. There is at least one.
pub struct Survey(Vec<f32>);

impl Survey {
    /// Takes few samples if those already span `enough`, and otherwise many.
    pub fn of(stack: &Stack, canvas: Canvas, enough: f64) -> Result<Self, Error> {
        let brief = Self::brief(stack, canvas)?;
        if brief.width() >= enough { Ok(brief) } else { Self::with(stack, canvas, MANY) }
    }

    pub fn brief(stack: &Stack, canvas: Canvas) -> Result<Self, Error> {
        Self::with(stack, canvas, FEW)
    }

    fn with(stack: &Stack, canvas: Canvas, count: usize) -> Result<Self, Error> {
        let mut values = match canvas {
            Canvas::Grid(Area::Flat(region)) => in_grid(stack, region, count),
            Canvas::Grid(Area::Volume(region)) => in_grid(stack, region, count),
            Canvas::Sphere(region) => on_sphere(stack, region, count),
        }?;
        values.sort_unstable_by(f32::total_cmp);
        Ok(Self(values))
    }

    /// From the lowest value to the highest.
    pub fn width(&self) -> f64 {
        let [low, high] = self.trimmed(0);
        high - low
    }

    /// Round numbers between which an image of the values is not flat.
    pub fn suggestion(&self) -> [f32; 2] {
        // The few values beside a pole would squeeze all others into one level.
        let bulk @ [low, high] = self.trimmed(self.0.len() / 50);
        let has_outliers = low < high && self.width() > 4.0 * (high - low);
        let [low, high] = if has_outliers { bulk } else { self.trimmed(0) };
        let margin = if low < high { 0.0 } else { low.abs().max(1.0) };
        let [low, high] = [low - margin, high + margin];
        let unit = 10f64.powf((high - low).log10().floor() - 1.0);
        [(low / unit).floor(), (high / unit).ceil()]
            .map(|units| ((units * unit) as f32 + 0.0).clamp(f32::MIN, f32::MAX))
    }

    /// The lowest and highest value, without this many at each end.
    fn trimmed(&self, count: usize) -> [f64; 2] {
        [self.0[count], self.0[self.0.len() - 1 - count]].map(f64::from)
    }
}

/// The rest of the canvas's world: its whole sphere, or else ever larger areas around the origin
/// with as many dimensions.
pub fn surroundings(canvas: Canvas) -> Result<Vec<Canvas>, Error> {
    const SIDE: u32 = 1 << 10;
    let area = match canvas {
        Canvas::Grid(area) => area,
        Canvas::Sphere(region) => {
            let whole = SphereRegion::equirectangular(region.radius()?, [2 * SIDE, SIDE]);
            return Ok(vec![Canvas::Sphere(whole)]);
        }
    };
    let areas = (0..32).map(|doublings| {
        let reach = f64::from(1u32 << doublings);
        let step = 2.0 * reach / f64::from(SIDE);
        match area {
            Area::Flat(_) => Area::Flat(Region::new([-reach; 2], [SIDE; 2], step)),
            Area::Volume(_) => Area::Volume(Region::new([-reach; 3], [SIDE; 3], step)),
        }
    });
    Ok(areas.map(Canvas::Grid).collect())
}

/// All of the region's samples, or `count` that are scattered over it.
fn in_grid<const D: usize>(
    stack: &Stack,
    region: Region<D>,
    count: usize,
) -> Result<Vec<f32>, Error>
where
    [f64; D]: Point,
{
    let mut values = vec![0.0; count.min(region.len())];
    if values.len() == region.len() {
        return stack.fill(&mut values, region).map(|()| values);
    }
    let (origin, steps) = (region.origin()?, region.steps()?);
    let point = |sample: [u32; D]| -> [f64; D] {
        std::array::from_fn(|axis| origin[axis] + f64::from(sample[axis]) * steps[axis])
    };
    let points = Vec::from_iter(scattered(region.size(), count).map(point));
    with_step(stack, steps[0]).fill_points(&mut values, &points).map(|()| values)
}

/// All of the map's samples, or `count` that are scattered over it.
fn on_sphere(stack: &Stack, region: SphereRegion, count: usize) -> Result<Vec<f32>, Error> {
    let mut values = vec![0.0; count.min(region.len())];
    if values.len() == region.len() {
        return stack.fill_sphere(&mut values, region).map(|()| values);
    }
    let points = scattered(region.size(), count).map(|sample| region.position(sample));
    let points = points.collect::<Result<Vec<_>, _>>()?;
    with_step(stack, region.spacing()?).fill_points(&mut values, &points).map(|()| values)
}

/// The indices of `count` samples all over a region of this size.
fn scattered<const D: usize>(size: [u32; D], count: usize) -> impl Iterator<Item = [u32; D]> {
    // Multiples of these spread evenly, and fall in step with no pattern as a coarser grid would.
    let strides = [2f64, 3.0, 5.0].map(f64::sqrt);
    (0..count).map(move |index| {
        let share = |axis: usize| (index as f64 * strides[axis]).fract();
        std::array::from_fn(|axis| (share(axis) * f64::from(size[axis])) as u32)
    })
}

/// The stack that gives points the detail of a region with this step.
fn with_step(stack: &Stack, step: f64) -> Stack {
    stack.with_lod(Lod::Spacing(stack.lod().spacing(step)))
}
