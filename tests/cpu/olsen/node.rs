//! The node: what it reads, its two routes, its level of detail and its bounds.

use approx::abs_diff_eq;
use noiseloom::{Error, Point, Position, RangeError, Region, Threads};

use super::plain::Plain;
use super::*;
use crate::support::*;

/// Half of a cell's last bit, in values. Converting to `f32` adds less than that again.
const HALF_BIT: f64 = 1.0 / (1 << 22) as f64;

fn check_whole_cells<const D: usize>() {
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let settings = random_settings::<D>(&mut random);
        let covers_world = settings.wrap.iter().all(|period| period.count_ones() <= 1);
        let (origin, size) = random_window::<D>(&mut random, if covers_world { 0 } else { 4097 });
        let (stack, region) = (stack(settings), Region::new(origin.map(f64::from), size, 1.0));
        let node = values(&stack, region);
        assert_same_bits(&values(&scalar(&stack), region), &node, (settings, region));

        let (mut plain, window) =
            (Plain::new(settings, SEED), bytes(field(settings), origin, size));
        for ((&value, byte), cell) in node.iter().zip(window).zip(cells(origin, size)) {
            let expected = plain.value(settings.iterations as usize, cell);
            assert!(
                abs_diff_eq!(f64::from(value), expected, epsilon = HALF_BIT),
                "{value} and not {expected} at {cell:?}: {settings:?}"
            );
            assert_eq!(f32::from(byte), (value * 127.5 + 127.5).round_ties_even());
        }
    }
}

#[test]
fn a_whole_coordinate_reads_exactly_its_cell() {
    check_whole_cells::<2>();
    check_whole_cells::<3>();
}

fn check_interpolation<const D: usize>() {
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let settings = random_settings::<D>(&mut random).restore_contrast(false);
        let (dropped, fade) =
            (random.below(settings.iterations + 1), random.pick(&[1.0, 1.25, 1.9]));
        let stack = stack(settings).with_lod(Lod::Spacing(f64::from(1 << dropped) * fade));
        let (mut plain, level) =
            (Plain::<D>::new(settings, SEED), (settings.iterations - dropped) as usize);
        // Eighths stay exact far out.
        let origin =
            random_window::<D>(&mut random, 1 << 20).0.map(|whole| f64::from(whole) + 0.375);
        let region = Region::new(origin, [4; D], f64::from(1 << dropped) * 0.625);
        for (position, value) in region.positions().unwrap().zip(values(&stack, region)) {
            let coarse = level
                .checked_sub(1)
                .map_or(0.0, |above| plain.interpolated(above, position.to_f64()));
            let expected = coarse
                + (plain.interpolated(level, position.to_f64()) - coarse) * (2.0 / fade - 1.0);
            assert!(
                abs_diff_eq!(f64::from(value), expected, epsilon = 16.0 * HALF_BIT),
                "{value} and not {expected}: {settings:?}, {region:?}"
            );
        }
    }
}

#[test]
fn positions_between_cells_and_spacings_between_levels_interpolate() {
    check_interpolation::<2>();
    check_interpolation::<3>();
}

/// A list of points never takes the pyramid.
fn check_routes<const D: usize>(node: Node, region: Region<D>, spacing: f64)
where
    Position<D>: Point,
{
    let stack = stack(node).with_lod(Lod::Spacing(spacing));
    let (points, mut expected) =
        (Vec::from_iter(region.positions().unwrap()), vec![0.0; region.len()]);
    stack.fill_points(&mut expected, &points).unwrap();
    for stack in on_each_simd(&stack).chain([stack.with_threads(Threads::One)]) {
        assert_same_outputs(
            &stack,
            &outputs(&stack, region),
            &[expected.clone()],
            (region, spacing),
        );
    }
}

fn random_node(random: &mut Random) -> Node {
    let olsen = random_settings::<3>(random).iterations(4).wrap([0, 48]);
    let scale = [(); 3].map(|()| random.pick(&[1.0, 1.0, 0.5, -1.0, 0.07, 0.0]));
    let node =
        random.pick(&[olsen.into(), olsen.into(), olsen.translate([0.5, 3.0, -0.2]).scale(scale)]);
    random.pick(&[node.clone(), &node + y() * 1e-9, &node * node.on_xz()])
}

#[test]
fn the_pyramid_and_the_points_give_the_same_bits() {
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let step = random.pick(&[1.0, 1.0, 0.1, 0.75, 2.0, 3.3, 16.0]);
        let origin =
            [(); 3].map(|()| random.pick(&[-20.0, -7.0, 500.0, FAR_EDGE - 9.0, -FAR_EDGE - 3.3]));
        let size = [(); 3].map(|()| random.pick(&[1, 2, 17, 24, 35]));
        let spacing = random.pick(&[0.0, 0.0, step, 1.5 * step]);
        check_routes(random_node(&mut random), Region3::new(origin, size, step), spacing);
        let plane = Region2::new([origin[0], origin[1]], [size[0] * 3, size[2] * 3], step);
        check_routes(random_node(&mut random), plane, spacing);
    }
}

#[test]
fn grids_of_many_pieces_give_the_same_bits_as_points() {
    let olsen = Olsen::new().iterations(2);
    for node in [olsen.into(), olsen * 2.0] {
        check_routes(node.clone(), Region2::new([-301.0, 7.0], [701, 403], 1.0), 0.0);
        check_routes(node.clone(), Region2::new([-301.5, 7.0], [601, 303], 1.7), 1.7);
        check_routes(node, Region3::new([-31.0, 7.0, 0.0], [131, 270, 11], 1.0), 0.0);
    }
}

#[test]
fn one_level_less_is_the_field_downsampled() {
    let stack = stack(Olsen::new()).with_lod(Lod::Auto);
    let full = values(&stack, Region2::new([-512.0; 2], [1024; 2], 1.0));
    assert!(full == values(&stack.with_lod(Lod::Off), Region2::new([-512.0; 2], [1024; 2], 1.0)));
    let coarse = values(&stack, Region2::new([-511.5; 2], [512; 2], 2.0));
    let window = bytes(field(Olsen::new()).with_dropped_levels(1), [-256; 2], [512; 2]);
    let mut errors = Vec::new();
    for (index, (value, byte)) in coarse.into_iter().zip(window).enumerate() {
        assert_eq!(f32::from(byte), (value * 127.5 + 127.5).round_ties_even());
        let block =
            [0, 1, 1024, 1025].map(|offset| full[index / 512 * 2048 + index % 512 * 2 + offset]);
        errors.push((block.iter().sum::<f32>() / 4.0 - value).abs() * 127.5);
    }
    let (mean, worst) = (
        errors.iter().sum::<f32>() / errors.len() as f32,
        errors.iter().copied().fold(0.0, f32::max),
    );
    assert!(mean < 0.7 && worst < 3.0, "{mean} on average, and {worst} at worst");
}

#[test]
fn from_far_enough_the_field_is_flat_unless_it_opts_out() {
    let region = Region2::new([0.0; 2], [8; 2], 256.0).with_lod(Lod::Auto);
    assert_eq!(values(&stack(Olsen::new()), region), [0.0; 64]);
    assert_eq!(
        values(&stack(Olsen::new().lod(false)), region),
        values(&stack(Olsen::new()), region.with_lod(Lod::Off))
    );
}

#[test]
fn a_plane_in_a_volume_is_the_2d_field_with_its_periods() {
    let olsen = Olsen::new().iterations(3).wrap([8, 24]);
    let volume = values(&stack(olsen.on_xz()), Region3::new([-3.5, 77.0, 20.0], [30, 1, 30], 1.0));
    assert_same_bits(&volume, &values(&stack(olsen), Region2::new([-3.5, 20.0], [30; 2], 1.0)), ());
}

#[test]
fn bounds_on_a_box_hold_and_are_narrow() {
    for seed in 0..400 {
        let mut random = Random::new(seed);
        let (settings, (origin, size)) =
            (random_settings::<3>(&mut random), random_window::<3>(&mut random, 9999));
        let stack = stack(settings).with_lod(Lod::Spacing(random.pick(&[0.0, 1.5, 4.0, 21.0])));
        let (origin, step) =
            (origin.map(|whole| f64::from(whole) + 0.25), random.pick(&[0.1, 1.0, 5.0]));
        let (volume, plane) = (
            Region3::new(origin, size, step),
            Region2::new([origin[0], origin[1]], [size[0], size[1]], step),
        );
        for (bounds, values) in [
            (stack.bounds_in(volume), values(&stack, volume)),
            (stack.bounds_in(plane), values(&stack, plane)),
        ] {
            let bounds = bounds.unwrap();
            assert!(values.iter().all(|value| bounds.contains(value)), "{settings:?}, {volume:?}");
        }
    }
    let stack = stack(Olsen::new());
    let bricks = (0..100)
        .map(|index| stack.bounds_in(Region3::chunk([index * 37, index, -index], 4, 1.0)).unwrap());
    let width = bricks.map(|bounds| bounds.end() - bounds.start()).sum::<f32>() / 100.0;
    assert!(width < 0.35, "{width}");
    assert_eq!(stack.bounds(), -1.0..=1.0);
}

#[test]
fn terrain_is_solid_where_the_density_is_positive() {
    let (olsen, terrain) = (Olsen::new().iterations(5), Terrain::new().amplitude(40.0));
    let beside_scattered = olsen + Noise::open_simplex2() * 0.1;
    for node in [olsen.into(), olsen.on_xz(), olsen.warp(Warp::SUBTLE), beside_scattered] {
        for region in [(1.0, Lod::Off), (3.0, Lod::Auto)].map(|(step, lod)| {
            Region3::new([-9.0, -31.0 * step, 500.0], [64; 3], step).with_lod(lod)
        }) {
            let density = values(&stack(&node * 40.0 - y()), region);
            let bricks = stack(&node).terrain(&terrain, region).unwrap();
            let solid = cells([0; 3], [64; 3])
                .map(|cell| bricks.cell(cell.map(|index| index as u32)).unwrap().is_solid());
            assert!(solid.eq(density.iter().map(|&density| density > 0.0)), "{region:?}");
        }
    }
}

#[test]
fn a_request_past_the_last_cell_is_refused() {
    let stack = stack(Olsen::new().named("rough").scale([4.0; 3]));
    let error = stack.sample([6e8, 0.0]).unwrap_err();
    assert!(
        matches!(error, Error::Range(RangeError::Cells { .. }))
            && error.to_string().contains("rough"),
        "{error}"
    );
    assert!(stack.sample([5e8, 0.0]).is_ok());
}

#[test]
fn a_stack_file_sets_periods_and_is_told_the_valid_ones() {
    let load = |keys: &str| {
        Graph::from_toml(&format!("version = 1\noutput = 'a'\n[nodes.a]\ntype = 'olsen'\n{keys}"))
    };
    let expected = Graph::builder().output("a", Olsen::new().wrap([256, 512])).build().unwrap();
    assert_eq!(load("wrap = [256, 512.0]").unwrap().fingerprint(), expected.fingerprint());
    for (keys, reason) in [
        ("wrap = [256, 500]", "384 and 512"),
        ("wrap = [-128]", "each element of `wrap` must be a whole number"),
        ("wrap = 256", "a list of up to 3 periods"),
        ("wrap = [0, 0, 0, 0]", "a list of up to 3 periods"),
        ("iterations = 17", "from 0 to 16"),
    ] {
        let error = load(keys).unwrap_err();
        assert!(error.message().contains(reason) && error.line() == Some(5), "{error}");
    }
}

#[test]
fn explain_lists_the_level_stages() {
    let text =
        example("olsen").explain(Region2::new([0.0; 2], [64; 2], 3.0).with_lod(Lod::Auto)).unwrap();
    for line in
        ["7 of 8 levels active, level 6 at 33%", "level 0, cell width 128", "level 6, cell width 2"]
    {
        assert!(text.contains(line), "{text}");
    }
    assert!(!text.contains("level 7, cell width"), "{text}");
}
