//! Rays, and the ground under points.

use std::mem::MaybeUninit;

use noiseloom::{Ground, Hit, Ray};

use crate::argument::{array, buffer, given};
use crate::few::Few;
use crate::stack::NoiseloomStack;
use crate::status::{NoiseloomStatus, guard};

/// A line from a point.
#[repr(C)]
pub struct NoiseloomRay {
    /// Where it starts.
    pub origin: [f64; 3],
    /// It can have any size but 0.
    pub direction: [f64; 3],
    /// In world units.
    pub length: f64,
    /// The ray never passes through a wall that is thicker than this. 0 stands for 0.25.
    pub tolerance: f64,
}

impl NoiseloomRay {
    fn read(&self) -> Ray {
        let ray = Ray::new(self.origin, self.direction, self.length);
        if self.tolerance == 0.0 { ray } else { ray.tolerance(self.tolerance) }
    }
}

/// Which way is down, and where the ground may lie.
#[repr(C)]
pub struct NoiseloomGround {
    /// The least y of the ground, or on a planet its least distance from the centre.
    pub low: f64,
    /// The greatest y of the ground, or on a planet its greatest distance from the centre.
    pub high: f64,
    /// As of a ray. 0 stands for 0.25.
    pub tolerance: f64,
    /// 0 for a flat world, where down is along -y.
    pub is_planet: u32,
    /// That of a planet.
    pub centre: [f64; 3],
}

impl NoiseloomGround {
    fn read(&self) -> Ground {
        let ground = match self.is_planet {
            0 => Ground::flat(self.low..=self.high),
            _ => Ground::planet(self.centre, self.low..=self.high),
        };
        if self.tolerance == 0.0 { ground } else { ground.tolerance(self.tolerance) }
    }
}

/// Whether a ray crosses the surface, and which way.
pub type NoiseloomCrossing = u32;
/// It does not, and the rest of the hit is 0.
pub const NOISELOOM_CROSSING_NONE: NoiseloomCrossing = 0;
/// It goes from air into solid.
pub const NOISELOOM_CROSSING_ENTERS: NoiseloomCrossing = 1;
/// It began inside, and comes out.
pub const NOISELOOM_CROSSING_LEAVES: NoiseloomCrossing = 2;

/// Where a ray meets the surface.
#[repr(C)]
#[derive(Default)]
pub struct NoiseloomHit {
    /// The point on the ray.
    pub position: [f64; 3],
    /// From the ray's origin. That of a ground query starts at the top of its range.
    pub distance: f64,
    /// The surface's unit normal, which points into the air.
    pub normal: [f32; 3],
    /// Whether there is a hit.
    pub crossing: NoiseloomCrossing,
}

fn write(places: &mut [MaybeUninit<NoiseloomHit>], hits: Vec<Option<Hit>>) {
    let convert = |hit: Hit| NoiseloomHit {
        position: hit.position.to_f64(),
        distance: hit.distance,
        normal: hit.normal,
        crossing: if hit.enters { NOISELOOM_CROSSING_ENTERS } else { NOISELOOM_CROSSING_LEAVES },
    };
    for (place, hit) in places.iter_mut().zip(hits) {
        place.write(hit.map(convert).unwrap_or_default());
    }
}

/// Writes where each ray first crosses the surface of the first output, a density that is solid
/// above 0. Rays cost less in one call than one by one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_raycast(
    stack: Option<&NoiseloomStack>,
    rays: *const NoiseloomRay,
    count: usize,
    hits: *mut MaybeUninit<NoiseloomHit>,
    capacity: usize,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise. The rays are copied before the hits are lent.
    guard(|| unsafe {
        let stack = NoiseloomStack::given(stack)?;
        let rays = Few::of(array(rays, count, "rays")?, NoiseloomRay::read);
        write(buffer((hits, capacity), count, "hits")?, stack.raycast_batch(&rays)?);
        Ok(())
    })
}

/// Writes the top surface on the vertical line through each of `count` points. `points` has the x,
/// y and z of each in turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_ground(
    stack: Option<&NoiseloomStack>,
    ground: Option<&NoiseloomGround>,
    points: *const f64,
    count: usize,
    hits: *mut MaybeUninit<NoiseloomHit>,
    capacity: usize,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise. The points are copied before the hits are lent.
    guard(|| unsafe {
        let (stack, ground) = (NoiseloomStack::given(stack)?, given(ground, "ground")?.read());
        let points = Few::of(array::<[f64; 3]>(points.cast(), count, "points")?, |&point| point);
        write(buffer((hits, capacity), count, "hits")?, stack.ground_batch(&ground, &points)?);
        Ok(())
    })
}
