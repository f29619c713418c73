//! A colour for each whole number.
//!
//! The palette is found with integers alone, so it is the same on every platform.

use std::sync::LazyLock;

type Rgb = [u8; 3];

/// The colour of id 0, which no other id has: a pale sky.
const AIR: Rgb = [0xe4, 0xf1, 0xfb];

/// The other ids' colours repeat after this many.
const PERIOD: usize = 256;

/// Most pictures have only the first few ids, so those are chosen to look well together, and to suit
/// a block world that starts with stone, water, dirt, grass and sand.
const FIRST: [Rgb; 12] = [
    [0x7a, 0x7e, 0x87],
    [0x2a, 0x64, 0xd0],
    [0x8a, 0x52, 0x28],
    [0x4f, 0xb0, 0x3e],
    [0xee, 0xd0, 0x70],
    [0xf0, 0x8c, 0xc0],
    [0x26, 0x28, 0x32],
    [0xf2, 0x8c, 0x1e],
    [0x30, 0xc4, 0xc8],
    [0x8a, 0x3c, 0xb8],
    [0x14, 0x66, 0x3c],
    [0xd6, 0x33, 0x30],
];

/// The least [`distance`] from a colour to the one before it.
const NEIGHBOUR_DISTANCE: u32 = 200;

static PALETTE: LazyLock<Vec<Rgb>> = LazyLock::new(palette);

/// The colour of the whole number nearest to `value`. Halves go up, as for terrain's materials.
pub fn color(value: f32) -> Rgb {
    match (f64::from(value) + 0.5).floor() as i64 {
        0 => AIR,
        id => PALETTE[id.wrapping_sub(1).rem_euclid(PERIOD as i64) as usize],
    }
}

/// After [`FIRST`], each colour is the one that is farthest from all before it.
fn palette() -> Vec<Rgb> {
    let gap = |color: Rgb| FIRST.into_iter().chain([AIR]).map(|it| distance(color, it)).min();
    // Every colour of three hex digits, with its distance to the nearest that is taken.
    let colors = (0..0x1000_u16).map(|digits| [8, 4, 0].map(|at| (digits >> at & 0xf) as u8 * 17));
    let mut candidates = Vec::from_iter(colors.map(|color| (gap(color).unwrap_or(0), color)));
    let mut palette = FIRST.to_vec();
    while palette.len() < PERIOD {
        // The last colour is also next to the first, when they repeat.
        let after = (palette.len() == PERIOD - 1).then_some(&FIRST[0]);
        let stands_out = |&(_, color): &(u32, Rgb)| {
            let mut neighbours = palette.last().into_iter().chain(after);
            neighbours.all(|&other| distance(color, other) >= NEIGHBOUR_DISTANCE)
        };
        let best = candidates.iter().copied().filter(stands_out).max();
        let (_, next) = best.expect("most colours are far from any two");
        candidates.iter_mut().for_each(|(gap, color)| *gap = distance(*color, next).min(*gap));
        palette.push(next);
    }
    palette
}

/// How different two colours look, from 0 to 765. The eye tells greens apart best, and blues worst.
fn distance(a: Rgb, b: Rgb) -> u32 {
    let square = |channel: usize| u32::from(a[channel].abs_diff(b[channel])).pow(2);
    (3 * square(0) + 4 * square(1) + 2 * square(2)).isqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(id: i16) -> Rgb {
        color(id.into())
    }

    #[test]
    fn ids_up_to_256_are_far_apart_and_neighbours_farther() {
        for id in 1..=256 {
            let nearest = (0..id).map(|other| distance(of(id), of(other))).min().unwrap();
            assert!(nearest >= if id <= 16 { 120 } else { 55 }, "{id} is {nearest} from another");
        }
        for id in -300..600 {
            assert!(distance(of(id), of(id + 1)) >= 150, "{id} looks like the next");
        }
    }

    #[test]
    fn a_value_has_the_colour_of_its_nearest_id() {
        assert_eq!([-0.5, 0.49, 0.5, 1.49, 257.0].map(color), [AIR, AIR, of(1), of(1), of(1)]);
        assert!([256.0, -256.0, f32::MAX, f32::MIN].into_iter().all(|id| color(id) != AIR));
    }

    #[test]
    fn the_colours_are_stable() {
        let channels = (0..=256).flat_map(of).map(u32::from);
        assert_eq!(
            channels.fold(0, |hash: u32, it| hash.wrapping_mul(31).wrapping_add(it)),
            1_755_839_750
        );
    }
}
