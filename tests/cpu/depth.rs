//! The depth below the surface, against a plain count over sampled densities.

use noiseloom::prelude::*;

use crate::support::*;

fn rock() -> Noise {
    Noise::perlin().frequency(0.09).fbm(3)
}

/// Hills with overhangs, around this height.
fn ground(level: f64) -> Node {
    let hills = Noise::open_simplex2().frequency(0.02).fbm(3).on_xz();
    (hills * 6.0 - y() + rock() * 40.0).translate([0.0, -level, 0.0])
}

/// The depths in a region whose step along y is the cell, from the densities in a taller one.
fn counted(density: &Stack, region: Region3, most: u32) -> Vec<f32> {
    let [width, height, length] = region.size();
    let size = [width, height + most, length];
    let taller = Region3::with_steps(region.origin().unwrap(), size, region.steps().unwrap());
    let (densities, mut depths) = (values(density, taller), Vec::new());
    for slice in densities.chunks((size[0] * size[1]) as usize) {
        for start in 0..(width * height) as usize {
            let column = slice[start..].iter().step_by(width as usize).take(most as usize);
            depths.push(column.take_while(|&&density| density > 0.0).count() as f32);
        }
    }
    depths
}

/// Checks every route to the depths of a region, and that the region has each of them.
#[track_caller]
fn assert_counts(density: &Node, region: Region3, most: u32, cell: f64) -> Vec<f32> {
    let expected = counted(&density.compile().unwrap(), region, most);
    assert!((0..=most).all(|depth| expected.contains(&(depth as f32))), "{region:?}");
    let stack = density.surface_depth(most, cell).compile().unwrap();
    let points = Vec::from_iter(region.positions().unwrap());
    for stack in on_each_simd(&stack).chain([stack.without_skipping().unwrap()]) {
        assert_same_bits(&values(&stack, region), &expected, ("grid", region));
        let mut list = vec![f32::NAN; points.len()];
        stack.fill_points(&mut list, &points).unwrap();
        assert_same_bits(&list, &expected, ("list", region));
    }
    for (&point, &expected) in points.iter().zip(&expected).step_by(37) {
        assert_eq!(stack.sample(point).unwrap(), expected, "{point:?}");
    }
    expected
}

#[test]
fn depth_is_the_count_of_solid_cells_also_under_overhangs() {
    let region = Region3::new([-9.0, -30.0, 4.0], [40, 60, 3], 1.0);
    let depths = assert_counts(&ground(0.0), region, 4, 1.0);
    let tops = |x: usize| depths[x..40 * 60].iter().step_by(40).filter(|&&it| it == 1.0).count();
    assert!((0..40).any(|x| tops(x) > 1), "no column has an overhang");
}

#[test]
fn any_cell_counts_the_rows_of_a_region_with_that_step_near_and_far() {
    for (most, cell) in [(1, 1.0), (5, 0.1), (3, 2.5), (64, 0.25)] {
        for centre in [0.0, 512.0, -FAR_EDGE] {
            let origin = [centre - 7.5, centre - 40.0 * cell, centre];
            let region = Region3::with_steps(origin, [17, 80, 2], [3.0, cell, 11.0]);
            assert_counts(&rock().into(), region, most, cell);
        }
    }
    let high = Region3::new([FAR_EDGE, FAR_EDGE - 30.0, 0.0], [20, 60, 2], 1.0);
    assert_counts(&ground(FAR_EDGE), high, 4, 1.0);
}

#[test]
fn warped_interpolated_and_tiled_densities_are_counted_as_they_are_sampled() {
    let region = Region3::new([0.0, -30.0, 0.0], [20, 60, 2], 1.0);
    assert_counts(&ground(0.0).warp(Warp::SUBTLE), region, 4, 1.0);
    assert_counts(&ground(0.0).interpolate([4.0, 8.0, 4.0]), region, 4, 1.0);
    let expected = assert_counts(&rock().tile([24.0; 3]), region, 4, 1.0);
    let inside = rock().surface_depth(4, 1.0).tile([24.0; 3]).compile().unwrap();
    assert_same_bits(&values(&inside, region), &expected, "inside a tile");
}

#[test]
fn a_density_of_0_is_air_and_cells_are_those_of_the_position_that_the_node_sees() {
    let column = |node: Node| {
        values(&node.compile().unwrap(), Region3::new([0.0, -5.0, 0.0], [1, 7, 1], 1.0))
    };
    assert_eq!(column((-y()).surface_depth(3, 1.0)), [3.0, 3.0, 3.0, 2.0, 1.0, 0.0, 0.0]);
    assert_eq!(column((-y()).surface_depth(3, 2.0)), [3.0, 2.0, 2.0, 1.0, 1.0, 0.0, 0.0]);
    let upside_down = (4.0 - y()).surface_depth(3, 1.0).scale([1.0, -1.0, 1.0]);
    assert_eq!(column(upside_down), [0.0, 0.0, 1.0, 2.0, 3.0, 3.0, 3.0]);
}

#[test]
fn a_plane_counts_along_y_if_it_has_that_axis() {
    let [density, depth] = [rock().into(), rock().surface_depth(4, 2.0)];
    let region = Region2::new([-20.0; 2], [30; 2], 2.0);
    for (plane, up) in [(Plane::Xy, 30), (Plane::Yz, 1), (Plane::Xz, 0)] {
        let [densities, depths] =
            [&density, &depth].map(|it| values(&it.compile().unwrap().with_plane(plane), region));
        for index in (0..30 * 26).filter(|index| index % 30 < 26) {
            let count = (0..4).take_while(|cell| densities[index + cell * up] > 0.0).count();
            assert_eq!(depths[index], count as f32, "{plane:?} at {index}");
        }
    }
}

#[test]
fn depth_is_flat_and_within_its_most() {
    let depth = ground(0.0).surface_depth(6, 1.0);
    let stack = depth.clone().compile().unwrap();
    assert_eq!([stack.bounds(), stack.image_range()], [0.0..=6.0, 0.0..=6.0]);
    let at = |y| stack.bounds_in(Region3::new([0.0, y, 0.0], [8; 3], 1.0)).unwrap();
    assert_eq!([at(100.0), at(-100.0)], [0.0..=0.0, 6.0..=6.0]);

    let region = Region3::new([0.0, -20.0, 0.0], [9, 40, 2], 1.0);
    // There are no second derivatives, but a count needs none.
    for depth in [depth, (rock().slope() - 0.1).surface_depth(3, 1.0)] {
        let [found, expected] = [(&depth * y()).gradient(Axis::Y), depth]
            .map(|it| values(&it.compile().unwrap(), region));
        assert_same_bits(&found, &expected, "the product rule");
    }
}

#[test]
fn a_heightmap_is_computed_once_for_all_cells() {
    let region = Region3::chunk([0; 3], 32, 1.0);
    let flat_values = |node: &Node| {
        let text = node.compile().unwrap().explain(region).unwrap();
        text.lines().filter(|line| line.contains(" xz  [")).count()
    };
    let hills = Noise::open_simplex2().on_xz();
    let fading = layers([Layer::new(&hills).feature_size(50.0)]);
    let ridges = Noise::perlin().fractal_sum(Octaves::new(Fractal::Ridged, 3)).on_xz();
    for height in [hills.warp(Warp::SUBTLE).on_xz(), fading, ridges] {
        let density = height * 30.0 - y() + rock();
        assert!(flat_values(&density) > 1);
        assert_eq!(flat_values(&density.surface_depth(8, 1.0)), flat_values(&density));
    }
}

#[test]
fn each_cell_is_computed_only_above_a_solid_one_and_only_for_its_sign() {
    let stack = ground(0.0).surface_depth(4, 1.0).compile().unwrap();
    let text = stack.explain(Region3::chunk([0; 3], 32, 1.0)).unwrap();
    let is_solid_noise = |line: &&str| line.contains(" = field ") && line.contains(" xyz [");
    let copies = text.lines().filter(is_solid_noise).flat_map(|it| it.split_whitespace().next());
    let areas = Vec::from_iter(text.lines().filter(|line| line.contains(": area ")));
    let outer = |&area: &usize| -> Option<usize> {
        areas[area].split_once("is in area ")?.1.split(' ').next()?.parse().ok()
    };
    // How many tests for a solid cell stand before each copy.
    let guards = copies.map(|copy| {
        assert!(text.contains(&format!(" {copy} stops once its other octaves")), "{text}");
        let needs = |area: &&str| {
            let values = area.split_once("only it needs ").unwrap_or_default().1;
            values.split(", ").any(|it| it == copy)
        };
        let around = std::iter::successors(areas.iter().position(needs), outer);
        around.filter(|&area| areas[area].contains(" is above 0")).count()
    });
    assert_eq!(Vec::from_iter(guards), [0, 1, 2, 3], "{text}");
}

#[test]
fn bad_settings_are_refused_by_name() {
    let cells = [0.0, -1.0, 1e6, f64::NAN].map(|cell| (4, cell, "cell"));
    for (most, cell, key) in [(0, 1.0, "most"), (65, 1.0, "most")].into_iter().chain(cells) {
        let message = refusal(y().surface_depth(most, cell).named("soil"));
        assert!(message.contains("soil") && message.contains(&format!("`{key}`")), "{message}");
    }
}

#[test]
fn a_file_may_name_its_own_nodes_and_functions_like_the_type() {
    let load = |rest: &str| {
        let text = format!("version = 1\noutput = 'out'\n{rest}");
        Graph::from_toml(&text).unwrap().compile().unwrap().sample([0.0, -9.0, 0.0]).unwrap()
    };
    let node = "[nodes]\nsurface_depth = { type = 'expr', value = '-y' }\n\
                out = { type = 'surface_depth', source = 'surface_depth' }";
    let function = "[functions.surface_depth]\narguments = ['source']\nvalue = 'source * 2'\n\
                    [nodes]\nout = { type = 'surface_depth', source = 'y' }";
    assert_eq!([load(node), load(function)], [4.0, -18.0]);
}

#[test]
fn the_example_has_grass_only_below_air_and_some_under_overhangs() {
    let region = Region3::new([780.0, -60.0, 0.0], [480, 180, 1], 1.0);
    let [blocks, densities] = &outputs(&example("blocks"), region)[..] else { panic!() };
    let (mut is_sheltered, above) = (false, |index: usize| (index + 480..480 * 180).step_by(480));
    for (index, &block) in blocks.iter().enumerate() {
        assert_eq!(densities[index] > 0.0, block != 0.0 && block != 2.0, "{block} at {index}");
        if block == 4.0 {
            assert_eq!(blocks[index + 480], 0.0, "above the grass at {index}");
            is_sheltered |= above(index).any(|it| blocks[it] == 4.0);
        }
    }
    assert!(is_sheltered && (0..=5).all(|id| blocks.contains(&(id as f32))));
}
