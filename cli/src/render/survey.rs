//! What values a stack takes in an area, from a bounded number of its samples.

use noiseloom::{Error, Lod, Region, Stack};

use crate::area::Area;

/// Enough for nearly every image to show that it is not flat, in about a millisecond.
const FEW: usize = 1 << 10;
/// As many as an image of the default size has.
const MANY: usize = 1 << 18;

/// Values in rising order. There is at least one.
pub struct Survey(Vec<f32>);

impl Survey {
    /// Takes few samples if those already span `enough`, and otherwise many.
    pub fn of(stack: &Stack, area: Area, enough: f64) -> Result<Self, Error> {
        let brief = Self::brief(stack, area)?;
        if brief.width() >= enough { Ok(brief) } else { Self::with(stack, area, MANY) }
    }

    pub fn brief(stack: &Stack, area: Area) -> Result<Self, Error> {
        Self::with(stack, area, FEW)
    }

    fn with(stack: &Stack, area: Area, count: usize) -> Result<Self, Error> {
        let mut values = match area {
            Area::Flat(region) => samples(stack, region, count),
            Area::Volume(region) => samples(stack, region, count),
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

/// Ever larger areas around the world's origin, with as many dimensions as `area`.
pub fn surroundings(area: Area) -> impl Iterator<Item = Area> {
    const SIDE: u32 = 1 << 10;
    (0..32).map(move |doublings| {
        let reach = f64::from(1u32 << doublings);
        let step = 2.0 * reach / f64::from(SIDE);
        match area {
            Area::Flat(_) => Area::Flat(Region::new([-reach; 2], [SIDE; 2], step)),
            Area::Volume(_) => Area::Volume(Region::new([-reach; 3], [SIDE; 3], step)),
        }
    })
}

/// All of the region's samples, or `count` that are scattered over it.
fn samples<const D: usize>(
    stack: &Stack,
    region: Region<D>,
    count: usize,
) -> Result<Vec<f32>, Error>
where
    [f64; D]: noiseloom::Point,
{
    let mut values = vec![0.0; count.min(region.len())];
    if values.len() == region.len() {
        return stack.fill(&mut values, region).map(|()| values);
    }
    // Multiples of these spread evenly, and fall in step with no pattern as a coarser grid would.
    let strides = [2f64, 3.0, 5.0].map(f64::sqrt);
    let (origin, steps, size) = (region.origin()?, region.steps()?, region.size());
    let point = |index: usize| -> [f64; D] {
        std::array::from_fn(|axis| {
            let share = (index as f64 * strides[axis]).fract();
            origin[axis] + (share * f64::from(size[axis])).floor() * steps[axis]
        })
    };
    let stack = stack.with_lod(Lod::Spacing(stack.lod().spacing(steps[0])));
    stack.fill_points(&mut values, &Vec::from_iter((0..count).map(point)))?;
    Ok(values)
}
