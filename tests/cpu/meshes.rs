//! Meshes: that they close, what they enclose, and what their vertices hold.

use std::collections::HashMap;

use noiseloom::prelude::*;
use noiseloom::verify::Random;
use noiseloom::{Mesh, MeshRegion, Position, Rings};

use crate::support::{every_way, example, random_densities, values};

const RADIUS: f64 = 40.0;

/// With `Lod::Auto`, each level up to a step of 4 has another surface.
fn bumpy_ball(centre: [f64; 3]) -> Stack {
    let bumps = Noise::open_simplex2().frequency(0.03).fbm(4) * 6.0;
    let builder = Graph::builder().output("density", bumps - distance(centre, RADIUS));
    builder.output("moss", Noise::perlin().frequency(0.05).fbm(3)).compile().unwrap()
}

fn meshes(stack: &Stack, regions: &[impl Into<MeshRegion> + Copy]) -> Vec<Mesh> {
    let mut meshes = vec![Mesh::default(); regions.len()];
    stack.fill_meshes(&mut meshes, regions).unwrap();
    meshes
}

/// Meshes with their equal vertices joined.
struct Welded {
    /// From the first mesh's origin.
    positions: Vec<[f64; 3]>,
    triangles: Vec<[usize; 3]>,
}

impl Welded {
    /// Checks that chunks agree on all that a shared vertex holds.
    fn new(meshes: &[Mesh]) -> Self {
        let origin = Position::try_from(meshes[0].origin()).unwrap().to_fixed();
        let (mut positions, mut triangles, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for mesh in meshes {
            let vertices = mesh.world_positions().zip(mesh.vertices().chunks(mesh.stride()));
            let numbers = Vec::from_iter(vertices.map(|(position, vertex)| {
                let (number, first) = *known.entry(position).or_insert((positions.len(), vertex));
                assert_eq!(vertex[3..], first[3..], "{position:?}");
                let offset =
                    |axis: usize| (position.to_fixed()[axis] - origin[axis]) as f64 / 2f64.powi(32);
                positions.extend((number == positions.len()).then(|| [0, 1, 2].map(offset)));
                number
            }));
            let own = mesh.indices().as_chunks::<3>().0.iter();
            triangles.extend(own.map(|triangle| triangle.map(|index| numbers[index as usize])));
        }
        Self { positions, triangles }
    }

    /// Checks that every edge is run along equally often both ways, and gives how many are run along
    /// more than once.
    #[track_caller]
    fn assert_closed(&self) -> usize {
        let mut uses = HashMap::new();
        for &[a, b, c] in &self.triangles {
            assert!(a != b && b != c && c != a);
            [(a, b), (b, c), (c, a)]
                .into_iter()
                .for_each(|edge| *uses.entry(edge).or_insert(0) += 1);
        }
        assert!(uses.len() > 100);
        for (&(a, b), count) in &uses {
            assert_eq!(uses.get(&(b, a)), Some(count), "a crack at {:?}", self.positions[a]);
        }
        uses.values().filter(|&&count| count > 1).count()
    }

    fn volume(&self) -> f64 {
        let cone = |triangle: &[usize; 3]| {
            let [a, b, c] = triangle.map(|index| self.positions[index]);
            (0..3)
                .map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]))
                .sum::<f64>()
        };
        self.triangles.iter().map(cone).sum::<f64>() / 6.0
    }
}

/// The volume of the ball at the origin, by counting samples.
fn counted_volume() -> f64 {
    let samples = values(&bumpy_ball([0.0; 3]), Region3::new([-48.0; 3], [192; 3], 0.5));
    samples.iter().filter(|&&density| density > 0.0).count() as f64 / 8.0
}

fn cube_of_indices(range: std::ops::Range<i32>) -> Vec<[i32; 3]> {
    let plane = Vec::from_iter(range.clone().flat_map(|y| range.clone().map(move |z| (y, z))));
    range.flat_map(|x| plane.iter().map(move |&(y, z)| [x, y, z])).collect()
}

#[test]
fn a_bumpy_ball_is_closed_and_has_its_volume_in_one_chunk_in_many_and_in_rings() {
    let (stack, volume) = (bumpy_ball([0.0; 3]), counted_volume());
    let one = Welded::new(&meshes(&stack, &[Region3::new([-48.0; 3], [96; 3], 1.0)]));
    assert_eq!(one.assert_closed(), 0);
    assert!((one.volume() / volume - 1.0).abs() < 0.002, "{} for {volume}", one.volume());

    let chunks = cube_of_indices(-4..4).into_iter().map(|index| Region3::chunk(index, 13, 1.0));
    let many = Welded::new(&meshes(&stack, &Vec::from_iter(chunks)));
    assert_eq!((many.assert_closed(), many.triangles.len()), (0, one.triangles.len()));
    assert!((many.volume() / one.volume() - 1.0).abs() < 1e-9);

    for lod in [Lod::Off, Lod::Auto] {
        for viewer in [[38.0, 3.0, -9.0], [-22.0, 24.0, 23.0]] {
            let chunks = Rings::new(8, 0.5, 4).around(viewer).unwrap();
            let all = meshes(&stack.with_lod(lod), &chunks);
            let is_used =
                |level| chunks.iter().zip(&all).any(|it| it.0.level() == level && !it.1.is_empty());
            assert!((0..4).all(is_used));
            let rings = Welded::new(&all);
            assert_eq!(rings.assert_closed(), 0);
            assert!(
                (rings.volume() / volume - 1.0).abs() < 0.02,
                "{} for {volume}",
                rings.volume()
            );
        }
    }
}

#[test]
fn levels_join_at_faces_edges_and_corners_whatever_the_signs() {
    // Each level has another density here, and all cases of a cell and of a seam occur.
    let rough = Noise::value().frequency(0.11).fbm(4).gain(1.5) + White::new() * 0.2;
    let stack = rough.min(-distance([0.0; 3], 15.0)).compile().unwrap().with_lod(Lod::Auto);
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let coarse = cube_of_indices(-2..2);
        let split =
            Vec::from_iter(coarse.iter().copied().filter(|_| random.below(4) <= seed as u32 % 3));
        let mut regions = Vec::new();
        for index in
            cube_of_indices(-4..4).into_iter().filter(|it| split.contains(&it.map(|it| it >> 1)))
        {
            let is_coarser =
                |way: [i32; 3]| !split.contains(&[0, 1, 2].map(|it| (index[it] + way[it]) >> 1));
            regions.push(MeshRegion::new(Region3::chunk(index, 6, 0.7)).with_coarser(is_coarser));
        }
        let whole = coarse.into_iter().filter(|index| !split.contains(index));
        regions
            .extend(whole.map(|index| MeshRegion::new(Region3::chunk_at_level(index, 6, 0.7, 1))));
        Welded::new(&meshes(&stack.with_seed(seed), &regions)).assert_closed();
    }
}

#[test]
fn no_triangle_at_a_seam_is_folded_over() {
    let chunks = Rings::new(8, 0.5, 4).around([38.0, 3.0, -9.0]).unwrap();
    let rings = Welded::new(&meshes(&(-distance([0.0; 3], RADIUS)).compile().unwrap(), &chunks));
    let origin = chunks[0].region().origin().unwrap();
    for triangle in &rings.triangles {
        let [a, b, c] = triangle.map(|index| rings.positions[index]);
        let [u, v] = [b, c].map(|end| [0, 1, 2].map(|axis| end[axis] - a[axis]));
        let normal =
            [0, 1, 2].map(|i| u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]);
        // What fills a gap lies in a chunk's face, and may look either way.
        let is_filler = (0..3).any(|axis| u[axis] == 0.0 && v[axis] == 0.0 && a[axis] % 4.0 == 0.0);
        let outwards: f64 = (0..3).map(|axis| normal[axis] * (origin[axis] + a[axis])).sum();
        assert!(is_filler || outwards > 0.0, "{a:?}, {b:?}, {c:?}");
    }
}

#[test]
fn a_chunk_of_rings_keeps_its_key_when_finer_levels_come_and_go() {
    let [fine, coarse] = [(0.5, 4), (1.0, 3)]
        .map(|(step, levels)| Rings::new(8, step, levels).around([5.0, 0.0, -3.0]).unwrap());
    let kept = std::collections::HashSet::<_>::from_iter(coarse);
    assert!(fine.iter().all(|chunk| kept.contains(chunk) == (chunk.level() > 0)));
}

#[test]
fn a_ball_far_out_closes_and_its_offsets_add_up_exactly() {
    let centre = [2e9 + 512.0, -1e9, 7.0];
    let chunks = Rings::new(16, 1.0, 3).around([centre[0] + RADIUS, centre[1], 0.0]).unwrap();
    let all = meshes(&bumpy_ball(centre).with_lod(Lod::Auto), &chunks);
    let welded = Welded::new(&all);
    welded.assert_closed();
    assert!((welded.volume() / (4.189 * RADIUS.powi(3)) - 1.0).abs() < 0.1);
    for mesh in &all {
        for (offset, exact) in mesh.positions().zip(mesh.world_positions()) {
            assert_eq!(
                [0, 1, 2].map(|it| mesh.origin()[it] + f64::from(offset[it])),
                exact.to_f64()
            );
        }
    }
}

#[test]
fn a_vertex_lies_on_the_surface_with_the_exact_normal_and_its_outputs() {
    let stack = bumpy_ball([0.0; 3]);
    let mesh =
        stack.mesh(Region3::with_steps([10.0, 0.0, 5.0], [70, 45, 33], [0.5, 1.0, 0.75])).unwrap();
    let points = Vec::from_iter(mesh.world_positions());
    let mut found = vec![vec![0.0; points.len()]; 5];
    stack.value_and_gradient().unwrap().fill_points_outputs(&mut found[..4], &points).unwrap();
    stack.output("moss").unwrap().fill_points(&mut found[4], &points).unwrap();
    assert!(points.len() > 2000);
    for (at, (normal, attributes)) in mesh.normals().zip(mesh.attributes()).enumerate() {
        let length = (1..4).map(|part| found[part][at].powi(2)).sum::<f32>().sqrt();
        assert!(found[0][at].abs() < 0.4, "{}", found[0][at]);
        assert!((0..3).all(|axis| (normal[axis] + found[1 + axis][at] / length).abs() < 1e-6));
        assert_eq!(attributes, [found[4][at]]);
    }
}

#[test]
fn a_density_without_derivatives_still_has_normals() {
    let region = Region3::new([0.0, -8.0, 0.0], [16; 3], 1.0);
    let stepped = (2.5 - y()).greater(0.0).compile().unwrap().mesh(region).unwrap();
    assert_eq!(Vec::from_iter(stepped.normals()), [[0.0, 1.0, 0.0]; 17 * 17]);
    // The slope of x² / 20 is x / 10.
    let sloped =
        ((x() * x() / 20.0).gradient(Axis::X) - y()).compile().unwrap().mesh(region).unwrap();
    assert!(!sloped.is_empty());
    assert!(sloped.normals().all(|[x, y, z]| (x / y + 0.1).abs() < 1e-3 && y > 0.99 && z == 0.0));
}

#[test]
fn a_cliff_where_the_density_jumps_faces_the_air() {
    let (hills, region) =
        (Noise::perlin() * 3.0, Region3::new([-4.0, -6.0, 0.0], [8, 12, 24], 1.0));
    for (high, low) in [(constant(10.0), constant(-10.0)), (&hills + 10.0, &hills - 10.0)] {
        let stack = (x().greater(0.5).select(high, low) - y()).compile().unwrap();
        assert_eq!(
            Vec::from_iter(stack.mesh(region).unwrap().normals()),
            [[-1.0, 0.0, 0.0]; 13 * 25]
        );
        let points = stack.scatter(&noiseloom::Scatter::new(2.0), region).unwrap();
        assert!(points.len() > 9 && points.iter().all(|point| point.normal == [-1.0, 0.0, 0.0]));
        let hit = stack.raycast(noiseloom::Ray::new([-5.0, 1.0, 3.0], [1.0, -0.1, 0.0], 50.0));
        assert!(hit.unwrap().unwrap().normal[0] < -0.99);
    }
}

#[test]
fn skipping_lanes_and_threads_change_no_byte() {
    let examples = ["world", "overworld", "terrain"].map(example);
    let coarse = (Noise::perlin().fbm(3) * 30.0).interpolate([4.0, 8.0, 4.0]) - y();
    let others = [coarse, Olsen::new().iterations(3) * 9.0 - y()].map(|it| it.compile().unwrap());
    let mut vertices = 0;
    for stack in random_densities(0..20).chain(examples).chain(others) {
        let regions = [
            MeshRegion::new(Region3::new([495.0, -14.0, 3.0], [21, 27, 9], 1.0)),
            MeshRegion::new(Region3::new([0.0, -80.0, 0.0], [8, 16, 8], 12.0))
                .with_coarser(|[x, ..]| x > 0),
        ];
        let expected = meshes(&stack, &regions);
        vertices += expected.iter().map(Mesh::vertex_count).sum::<usize>();
        for (way, stack) in every_way(&stack) {
            for (found, expected) in meshes(&stack, &regions).iter().zip(&expected) {
                assert!(found.to_bytes() == expected.to_bytes(), "{way}: {found:?}, {expected:?}");
            }
        }
    }
    assert!(vertices > 5000, "{vertices}");
    let (ball, whole) = (bumpy_ball([0.0; 3]), Region3::new([-48.0; 3], [96; 3], 1.0));
    assert!(ball.mesh(whole).unwrap() == ball.without_skipping().unwrap().mesh(whole).unwrap());
}

#[test]
fn a_chunk_says_what_it_holds_and_reuses_its_memory() {
    let stack = bumpy_ball([0.0; 3]);
    let mut mesh = [stack.mesh(Region3::chunk([1, 0, 0], 32, 1.0)).unwrap()];
    assert_eq!(mesh[0].state(), ChunkState::Mixed);
    for (region, state) in [
        (Region3::chunk([0; 3], 8, 1.0), ChunkState::Solid),
        (Region3::chunk([9; 3], 8, 1.0), ChunkState::Empty),
        (Region3::new([0.0; 3], [9000, 0, 4], 1.0), ChunkState::Empty),
    ] {
        stack.fill_meshes(&mut mesh, &[region]).unwrap();
        assert_eq!((mesh[0].state(), mesh[0].to_bytes().len()), (state, 0));
    }
}

#[test]
fn a_bad_request_is_refused_by_name_and_writes_nothing() {
    let stack = bumpy_ball([0.0; 3]);
    let (good, sized) =
        (Region3::chunk([1, 0, 0], 32, 1.0), |size| Region3::new([0.0; 3], size, 1.0));
    let mut all = meshes(&stack, &[good; 2]);
    for (bad, words) in [
        (sized([2049, 1, 1]).into(), "at most 2048 cells along an axis"),
        (sized([1024; 3]).into(), "not 1024x1024x1024"),
        (MeshRegion::new(sized([8, 7, 8])).with_coarser(|_| true), "must have an even size"),
        (Region3::new([2147483640.0; 3], [8; 3], 1.0).into(), "outside the valid range"),
    ] {
        let error = stack.fill_meshes(&mut all, &[sized([4; 3]).into(), bad]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    assert!(stack.fill_meshes(&mut all, &[good]).is_err());
    assert!(all == meshes(&stack, &[good; 2]));
    for (rings, words) in [
        (Rings::new(15, 1.0, 2), "even size"),
        (Rings::new(16, 1.0, 0), "levels must be from 1 to 32"),
        (Rings::new(16, 0.0, 2), "a step must be"),
        (Rings::new(16, 1.0, 2).reach(9), "reach must be from 1 to 8"),
        (Rings::new(2, 0.001, 2), "2^31 chunks"),
    ] {
        let error = rings.around([1e9; 3]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
