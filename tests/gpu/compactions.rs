//! Block ids, meshes and scattered points have the CPU's bytes.

use noiseloom::prelude::*;
use noiseloom::verify::Random;
use noiseloom::vulkan::Gpu;
use noiseloom::{BlockId, Mesh, MeshRegion, Region, Rings, Scatter, ScatteredPoints};

use crate::lab::Lab;
use crate::support::*;

/// A heightmap, overhangs that fade with the level of detail, and one attribute.
pub fn hills() -> Stack {
    let noise = Noise::value().frequency(0.05);
    let density = noise.on_xz() * 9.0 + noise.seed(1).fbm(4).gain(0.8) * 12.0 - y();
    let builder =
        Graph::builder().output("density", density).output("moss", noise.seed(2).fbm(3) + 0.5);
    builder.lod(Lod::Auto).compile().unwrap()
}

#[track_caller]
fn assert_same_ids<T: BlockId + From<u8>>(
    gpu: &mut Gpu,
    stack: &Stack,
    palette: u32,
    regions: &[Region3],
) {
    let mut expected = Vec::from_iter(regions.iter().map(|region| vec![T::from(7); region.len()]));
    let mut found = expected.clone();
    let sections = stack.fill_ids_batch(&mut expected, palette, regions).unwrap();
    assert_eq!(gpu.fill_ids_batch(stack, &mut found, palette, regions).unwrap(), sections);
    assert!(found == expected, "{stack:?}");
}

/// Gives the number of vertices.
#[track_caller]
fn assert_same_meshes(
    gpu: &mut Gpu,
    stack: &Stack,
    regions: &[impl Into<MeshRegion> + Copy],
) -> usize {
    let mut expected = vec![Mesh::default(); regions.len()];
    let mut found = expected.clone();
    stack.fill_meshes(&mut expected, regions).unwrap();
    gpu.fill_meshes(stack, &mut found, regions).unwrap();
    for (index, (found, expected)) in found.iter().zip(&expected).enumerate() {
        let words = |mesh: &Mesh| Vec::from_iter(mesh.vertices().iter().map(|it| it.to_bits()));
        assert_same_words(&words(found), &words(expected), (index, found, expected));
        assert_same_words(found.indices(), expected.indices(), (index, found, expected));
        assert!(found == expected, "{found:?}, {expected:?}");
    }
    expected.iter().map(Mesh::vertex_count).sum()
}

/// Gives the number of points.
#[track_caller]
fn assert_same_points<const D: usize>(
    gpu: &mut Gpu,
    stack: &Stack,
    scatter: &Scatter,
    regions: &[Region<D>],
) -> usize {
    let mut expected = vec![ScatteredPoints::default(); regions.len()];
    let mut found = expected.clone();
    stack.fill_scatter(&mut expected, scatter, regions).unwrap();
    gpu.fill_scatter(stack, &mut found, scatter, regions).unwrap();
    for (index, (found, expected)) in found.iter().zip(&expected).enumerate() {
        assert_same_words(found.words(), expected.words(), (index, found, expected));
        assert!(found == expected);
    }
    expected.iter().map(ScatteredPoints::len).sum()
}

fn boxes() -> Vec<Region3> {
    let sizes = [[16, 384, 16], [37, 21, 35], [1, 1, 1], [70, 1, 9], [3, 50, 5], [0, 9, 9]];
    let at =
        |(size, x): ([u32; 3], f64)| Region3::new([x, -f64::from(size[1] / 2), -7.5], size, 1.0);
    sizes.into_iter().zip([0.0, FAR_EDGE - 9.0].into_iter().cycle()).map(at).collect()
}

#[test]
fn ids_of_any_box_and_either_type_share_a_batch() {
    let (lab, noise) = (Lab::new(), Noise::value().frequency(0.04));
    let across = noise.scale([0.0, 1.0, 1.0]) + noise.scale([1.0, 1.0, 0.0]) + noise.on_xz();
    let beds = across * 0.4 + noise.fbm(2).interpolate([4.0, 8.0, 4.0]) - y() / 12.0 + 1.0;
    let stack = (beds * Param::new("scale", 1.0, 1.0..=9e3)).compile().unwrap();
    for stack in [stack.without_skipping().unwrap(), stack] {
        let gpu = &mut lab.gpu();
        assert_same_ids::<u8>(gpu, &stack, 4, &boxes());
        assert_same_ids::<u16>(gpu, &stack, 4, &boxes());
        assert_same_ids::<u16>(gpu, &stack.with_param("scale", 9e3).unwrap(), 65_536, &boxes());
    }
    assert_same_ids::<u8>(&mut lab.gpu(), &example("blocks"), 6, &boxes());
}

#[test]
fn ids_and_points_that_pass_one_submission_are_split() {
    let lab = Lab::new();
    let stack = (x() / 90.0 + y() / 70.0 - z() / 50.0).compile().unwrap();
    assert_same_ids::<u8>(
        &mut lab.gpu(),
        &stack,
        9,
        &[Region3::new([0.0; 3], [421, 390, 300], 1.0)],
    );
    let square = Region2::new([0.0; 2], [1100, 1000], 1.0);
    assert!(assert_same_points(&mut lab.gpu(), &stack, &Scatter::new(1.0), &[square]) > 300_000);
}

#[test]
fn meshes_of_any_box_and_of_rings_share_a_batch() {
    let lab = Lab::new();
    let mut regions = Vec::from_iter(boxes().into_iter().map(MeshRegion::new));
    regions.extend([90, -90].map(|y| MeshRegion::new(Region3::chunk([0, y, 0], 8, 1.0))));
    regions.extend(
        Rings::new(6, 0.7, 3)
            .around([FAR_EDGE, 1.0, -50.0])
            .unwrap()
            .into_iter()
            .map(MeshRegion::from),
    );
    for stack in [hills(), hills().without_skipping().unwrap()] {
        assert!(assert_same_meshes(&mut lab.gpu(), &stack, &regions) > 5000);
    }
}

#[test]
fn a_mesh_of_noise_in_every_cell_with_any_seams_outgrows_its_first_slot() {
    let (lab, mut random) = (Lab::new(), Random::new(3));
    let rough = Noise::value().frequency(0.2).fbm(3).gain(1.5) + White::new();
    let stack = rough.compile().unwrap().with_lod(Lod::Auto);
    let regions = [[30, 28, 26], [2, 2, 2], [4, 10, 6], [8, 8, 8], [12, 2, 18]].map(|size| {
        let region = Region3::with_steps([5.0, -3.0, 500.0], size, [1.0, 1.3, 0.9]);
        MeshRegion::new(region).with_coarser(|_| random.below(3) == 0)
    });
    assert!(assert_same_meshes(&mut lab.gpu(), &stack, &regions) > 25_000);
    // Where the density is flat, a normal follows its edge.
    assert!(
        assert_same_meshes(&mut lab.gpu(), &White::new().compile().unwrap(), &regions) > 25_000
    );
}

#[test]
fn random_stacks_have_the_meshes_of_the_cpu() {
    let (lab, mut vertices) = (Lab::new(), 0);
    for (_, stack) in random_stacks(300).take(3) {
        let first = stack.graph().node(stack.output_names().next().unwrap()).unwrap();
        let stack = (first.clamp(-1.0, 1.0) * 5.0 - y()).compile().unwrap().with_lod(Lod::Auto);
        let region = MeshRegion::new(Region3::new([-520.0, -12.0, 0.0], [20, 16, 12], 1.5));
        vertices +=
            assert_same_meshes(&mut lab.gpu(), &stack, &[region.with_coarser(|[x, ..]| x < 0)]);
    }
    assert!(vertices > 600);
}

#[test]
fn points_in_a_plane_and_on_a_surface_share_a_batch() {
    let lab = Lab::new();
    let (gpu, stack) = (&mut lab.gpu(), hills());
    let squares =
        [([-40.3, 7.0], [90, 61]), ([2e9, -2e9], [33, 70]), ([0.0; 2], [1, 1]), ([0.0; 2], [0, 5])];
    let squares = squares.map(|(origin, size)| Region2::new(origin, size, 1.0));
    for scatter in [Scatter::new(0.9), Scatter::new(2.3).density("moss").seed(4)] {
        assert!(assert_same_points(gpu, &stack, &scatter, &boxes()) > 50);
        for plane in [Plane::Xz, Plane::Yz] {
            assert!(assert_same_points(gpu, &stack.with_plane(plane), &scatter, &squares) > 100);
        }
    }
    let flat = White::new().compile().unwrap();
    assert!(assert_same_points(gpu, &flat, &Scatter::new(2.0), &boxes()) > 1000);
}

#[test]
fn a_request_that_the_device_cannot_take_writes_nothing() {
    let (lab, stack) = (Lab::lavapipe(), Noise::value().fbm(20).lacunarity(1.0).compile().unwrap());
    let mut meshes = [stack.mesh(Region3::chunk([0; 3], 8, 1.0)).unwrap()];
    let before = meshes.clone();
    for (side, cause) in [(480, "octaves of work"), (512, "must be cut into smaller ones")] {
        let regions = [Region3::new([0.0; 3], [side; 3], 1.0)];
        assert_refused(lab.gpu().fill_meshes(&stack, &mut meshes, &regions), cause);
    }
    assert!(meshes == before);
    let cube = Region3::chunk([0; 3], 2, 1.0);
    assert_refused(lab.gpu().fill_ids(&stack, &mut [0u8; 8], 257, cube), "a palette of u8 ids");
    assert_refused(lab.gpu().scatter(&stack, &Scatter::new(0.0), cube), "the spacing must be");
}
