//! Float fields have the CPU's bits.

use std::time::Duration;

use noiseloom::prelude::*;
use noiseloom::verify::{Passes, Random, with_passes};
use noiseloom::{ChunkState, Region};

use crate::lab::Lab;
use crate::support::*;

#[test]
fn every_case_passes_verification() {
    let lab = Lab::new();
    let outcome = lab.gpu().verify().unwrap();
    assert_eq!(outcome.mismatches, []);
    assert!(outcome.passed() && outcome.compared > 100_000, "{outcome:?}");
}

/// Across 0, across a near anchor's edge and across a far one's, each with and without LOD.
fn random_regions<const D: usize>(random: &mut Random) -> Vec<Region<D>> {
    let places =
        [0.0, -512.0, FAR_EDGE].into_iter().flat_map(|at| [(at, Lod::Off), (at, Lod::Auto)]);
    let region = |(centre, lod)| {
        let (size, step) =
            ([(); D].map(|()| 1 + random.below(24)), random.pick(&[0.1, 1.0, 7.3, 300.0]));
        Region::new(size.map(|size| centre - f64::from(size) * step * 0.5), size, step)
            .with_lod(lod)
    };
    places.map(region).collect()
}

#[test]
fn random_graphs_have_the_bits_of_the_cpu_and_stay_inside_their_bounds() {
    let lab = Lab::new();
    let mut gpu = lab.gpu();
    for (seed, stack) in random_stacks(0).take(12) {
        let random = &mut Random::new(seed);
        match seed % 3 {
            0 => assert_same_fields::<2>(&mut gpu, &stack, &random_regions(random)),
            _ => {
                let regions = random_regions::<3>(random);
                assert_same_fields(&mut gpu, &stack, &regions);
                for region in regions {
                    let (bits, bounds) =
                        (gpu_bits(&mut gpu, &stack, &[region]), stack.bounds_in(region).unwrap());
                    let mut first = bits[..region.len()].iter().map(|&bits| f32::from_bits(bits));
                    assert!(first.all(|value| bounds.contains(&value)), "{seed}");
                }
            }
        }
    }
}

#[test]
fn every_basis_has_the_bits_of_the_cpu_near_and_far() {
    let lab = Lab::new();
    let noise = |basis| Noise::new(basis).fbm(2);
    let sum = noise(Basis::OpenSimplex2) + noise(Basis::Perlin).on_xz() * noise(Basis::Value);
    assert_same_fields::<3>(
        &mut lab.gpu(),
        &sum.compile().unwrap(),
        &random_regions(&mut Random::new(1)),
    );
}

/// At step 0.1, 37×19×11 samples from these cross 0, and anchors' edges near and far.
const SPLIT_ORIGINS: [[f64; 3]; 2] =
    [[-2.05, -0.9, -0.3], [FAR_EDGE - 2.0, -FAR_EDGE - 1.0, 511.5]];

#[test]
fn a_grid_agrees_with_points_and_with_bricks() {
    let (lab, stack) =
        (Lab::new(), (Noise::value().frequency(0.9) + (y() * 9.0).sin() * 2.0).compile().unwrap());
    let mut gpu = lab.gpu();
    for origin in [[-1.0; 3], [FAR_EDGE - 1.0, 511.0, -FAR_EDGE - 1.0]] {
        let region = Region3::new(origin, [16; 3], 0.125);
        let cells = Vec::from_iter((0..4096).map(|at| [at % 16, at / 16 % 16, at / 256]));
        let point =
            |cell: &[u32; 3]| [0, 1, 2].map(|axis| origin[axis] + f64::from(cell[axis]) / 8.0);
        let points = Vec::from_iter(cells.iter().map(point));
        let (grid, mut listed) = (gpu_bits(&mut gpu, &stack, &[region]), vec![0.0; points.len()]);
        stack.fill_points(&mut listed, &points).unwrap();
        assert_same_words(&grid, &Vec::from_iter(listed.iter().map(|it| it.to_bits())), "a list");
        let singles = Vec::from_iter(points.iter().map(|&at| Region3::new(at, [1; 3], 1.0)));
        assert_same_words(&grid, &gpu_bits(&mut gpu, &stack, &singles), "single points");

        let bricks = gpu.terrain(&stack, &Terrain::from_density(), region).unwrap();
        assert_eq!(bricks.state(), ChunkState::Mixed);
        for (cell, bits) in cells.into_iter().zip(grid) {
            assert_eq!(bricks.cell(cell).unwrap().is_solid(), f32::from_bits(bits) > 0.0);
        }
    }
}

#[test]
fn a_region_equals_any_split_of_it() {
    let (lab, stack) = (Lab::new(), small_stack());
    let mut gpu = lab.gpu();
    for origin in SPLIT_ORIGINS {
        let (whole, size) = (Region3::new(origin, [37, 19, 11], 0.1), [37, 19, 11]);
        let mut regions = vec![whole, whole.padded(1)];
        for axis in 0..3 {
            for cut in [1, size[axis] / 2] {
                let (mut low, mut first, mut high) = (size, [0; 3], size);
                (low[axis], first[axis], high[axis]) = (cut, cut, size[axis] - cut);
                regions.extend([whole.subregion([0; 3], low), whole.subregion(first, high)]);
            }
        }
        // The CPU's tests show that its parts are parts of its whole.
        assert_same_fields(&mut gpu, &stack, &regions);
    }
}

#[test]
fn each_plane_and_a_single_output_have_the_bits_of_the_cpu() {
    let (lab, stack) = (Lab::new(), small_stack());
    let (mut gpu, region) = (lab.gpu(), Region2::new([-100.0, 400.0], [257, 257], 1.0));
    for plane in [Plane::Xy, Plane::Xz, Plane::Yz] {
        let (stack, mut values) = (stack.with_plane(plane), vec![f32::NAN; region.len()]);
        gpu.fill(&stack, &mut values, region).unwrap();
        let bits: Vec<u32> = values.into_iter().map(f32::to_bits).collect();
        assert_same_words(&bits, &cpu_bits(&stack, &[region])[..region.len()], plane);
    }
}

#[test]
fn an_unoptimised_program_gives_the_same_bits() {
    let (lab, stack) = (Lab::new(), small_stack());
    let (mut gpu, regions) = (lab.gpu(), random_regions::<3>(&mut Random::new(2)));
    let off = Passes { fold: false, merge: false, prune: false, hoist: false, skip: false };
    assert_same_fields(&mut gpu, &with_passes(&stack, off).unwrap(), &regions);
}

#[test]
fn a_region_past_the_storage_range_is_filled() {
    let lab = Lab::lavapipe();
    let line = Noise::value().scale([0.0, 1.0, 0.0]);
    let stack = Graph::builder().output("a", x() + &line).output("b", x() * y()).compile().unwrap();
    let (mut gpu, region) = (lab.gpu(), Region2::new([-2000.0, 0.0], [4099, 4111], 1.0));
    assert!(region.len() as u64 * 2 * 4 > STORAGE_RANGE);
    assert_same_fields(&mut gpu, &stack, &[region]);
}

#[test]
fn more_regions_than_one_submission_takes_are_filled() {
    let lab = Lab::new();
    let regions: Vec<_> =
        (0..1300).map(|index| Region3::chunk([index, 0, -index], index as u32 % 4, 2.0)).collect();
    assert_same_fields(&mut lab.gpu(), &small_stack(), &regions);
}

#[test]
fn a_stack_at_the_limit_on_octaves_runs_every_one() {
    let lab = Lab::new();
    let noise = Noise::value().fbm(128).lacunarity(1.01).gain(1.0);
    let sum = (0..32).fold(constant(0.0), |sum, seed| sum + noise.seed(seed));
    let region = Region2::new([500.0, 0.0], [32, 32], 1.0);
    assert_same_fields(&mut lab.gpu(), &sum.compile().unwrap(), &[region]);
}

#[test]
fn primitives_agree_on_awkward_numbers() {
    let lab = Lab::new();
    let [a, b] = ["a", "b"].map(|name| Node::from(Param::new(name, 0.0, f32::MIN..=f32::MAX)));
    let results = [
        a.floor(),
        a.sqrt(),
        -&a,
        a.min(&b),
        a.max(&b),
        &a / &b,
        &a * &b,
        &a + &b,
        (&a * &b).floor(),
        a.less(&b),
        a.equal(&b),
        // Lattice coordinates are the only floats that become integers.
        Noise::value().frequency(1.0).displace(a.clamp(-2e9, 2e9), 0.0, 0.0),
    ];
    let named = results.into_iter().zip(0..).map(|(node, index)| (format!("result {index}"), node));
    let stack = named.fold(Graph::builder(), |graph, (name, node)| graph.output(&name, node));
    let (mut gpu, stack) = (lab.gpu(), stack.compile().unwrap());
    let numbers = [
        -2.5,
        -1.0,
        -1e-9,
        -0.0,
        0.5,
        2.5,
        3.0,
        1e-40,
        -1e-40,
        1e-30,
        -1e-20,
        3e9,
        f32::MAX,
        f32::MIN,
    ];
    for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
        let stack = stack.with_param("a", a).unwrap().with_param("b", b).unwrap();
        let region = [Region2::new([0.0; 2], [1; 2], 1.0)];
        assert_same_words(&gpu_bits(&mut gpu, &stack, &region), &cpu_bits(&stack, &region), (a, b));
    }
}

#[test]
fn constants_come_back_unchanged() {
    let lab = Lab::new();
    // Its shortest decimal gives another float if it is rounded to a double first, as in glslang.
    let twice_rounded = f32::from_bits(0x15ae_43fd);
    let constants = [1.0 / 7.0, 43_758.547, 1e-30, f32::MAX, f32::MIN, twice_rounded];
    let graph = constants
        .iter()
        .fold(Graph::builder(), |graph, &value| graph.output(&value.to_string(), value));
    let region = Region3::new([0.0; 3], [1; 3], 1.0);
    assert_eq!(
        gpu_bits(&mut lab.gpu(), &graph.compile().unwrap(), &[region]),
        constants.map(f32::to_bits)
    );
}

#[test]
fn another_seed_parameter_or_lod_compiles_nothing() {
    let (lab, stack) = (Lab::new(), small_stack());
    let (mut gpu, region) = (lab.gpu(), [Region3::chunk([1, 2, 3], 9, 4.0)]);
    assert_same_fields(&mut gpu, &stack, &region);
    assert_ne!(gpu.timings().compile, Duration::ZERO);
    for other in
        [stack.with_seed(9), stack.with_param("rough", 1.0).unwrap(), stack.with_lod(Lod::Off)]
    {
        assert_ne!(cpu_bits(&other, &region), cpu_bits(&stack, &region));
        assert_same_fields(&mut gpu, &other, &region);
        let timings = gpu.timings();
        assert!(timings.compile.is_zero() && timings.device.is_some(), "{timings:?}");
    }
}
