//! Stacks that are saved with their shaders.

use noiseloom::prelude::*;
use noiseloom::verify::{Random, cases};
use noiseloom::vulkan::internal::has_stored_shaders;
use noiseloom::{ArtifactError, Error};
use noiseloom_graph::Hasher;
use noiseloom_graph::stored::Stored;

use crate::lab::Lab;
use crate::support::*;

#[path = "../released/mod.rs"]
mod released;

/// The bytes before the graph.
const HEADER: usize = 16;

/// The bytes with their checksum made right.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 16);
    let mut hasher = Hasher::default();
    hasher.write(&bytes);
    bytes.extend(u128::from(hasher.finish()).to_le_bytes());
    bytes
}

#[test]
fn a_stack_comes_back_with_its_settings_and_runs_its_stored_shaders() {
    let stack = small_stack().outputs(&["ground", "rock"]).unwrap().with_seed(u64::MAX);
    let stack = stack.with_param("rough", 0.75).unwrap().with_lod(Lod::Spacing(3.0));
    let stack = stack.with_plane(Plane::Yz);
    let unaligned = [&[0][..], &stack.to_artifact().unwrap()].concat();
    let loaded = Stack::from_artifact(&unaligned[1..]).unwrap();
    let map = Region2::chunk([1, 2], 9, 2.0);
    assert_eq!(loaded.cache_key(map).unwrap(), stack.cache_key(map).unwrap());
    assert!(loaded.to_artifact().unwrap() == unaligned[1..]);

    let other = loaded.with_seed(1).with_param("rough", 0.1).unwrap().with_lod(Lod::Auto);
    let covered = [&loaded, &other, &stack, &loaded.with_plane(Plane::Xy)];
    assert_eq!(covered.map(|stack| has_stored_shaders(stack).unwrap()), [true, true, false, false]);

    let (lab, chunk) = (Lab::new(), Region3::new([0.0, -16.0, 0.0], [32; 3], 1.0));
    let mut gpu = lab.gpu();
    assert_same_fields(&mut gpu, &other, &[map]);
    assert_same_fields(&mut gpu, &other, &[chunk]);
    assert_same_terrain(&mut gpu, &other, &Terrain::new().palette([[1; 3], [2; 3]]), &[chunk]);
}

#[test]
fn the_graph_of_every_case_is_stored_whole() {
    for case in cases().unwrap() {
        let (graph, mut bytes) = (case.stack.graph(), Vec::new());
        graph.write(&mut bytes);
        let loaded = Graph::read(&mut &bytes[..]).unwrap();
        assert!(format!("{loaded:?}") == format!("{graph:?}"), "{}", case.name);
    }
}

#[test]
fn shaders_that_were_made_for_other_tables_are_never_run() {
    let stack = |octaves| Noise::value().fbm(octaves).compile().unwrap();
    let (mut bytes, mut graph) = (stack(2).to_artifact().unwrap(), Vec::new());
    stack(3).graph().write(&mut graph);
    bytes[HEADER..][..graph.len()].copy_from_slice(&graph);
    let loaded = Stack::from_artifact(&resealed(bytes)).unwrap();
    assert!(
        loaded.fingerprint() == stack(3).fingerprint() && !has_stored_shaders(&loaded).unwrap()
    );
    assert_same_fields(&mut Lab::new().gpu(), &loaded, &[Region3::chunk([0; 3], 5, 9.0)]);
}

#[test]
fn damage_and_other_versions_are_refused_and_nothing_panics() {
    let node = Noise::value().named("n") * Param::new("p", 0.5, 0.0..=1.0);
    let stack = layers([Layer::new(node).named("l")]).compile().unwrap();
    let bytes = stack.to_artifact().unwrap();
    let refusal = |bytes: &[u8]| match Stack::from_artifact(bytes) {
        Err(Error::Artifact(error)) => error,
        other => panic!("{other:?}"),
    };
    assert_eq!(refusal(b"version = 1"), ArtifactError::NotAnArtifact);
    let mut later = bytes.clone();
    later[HEADER - 4] = 200;
    assert!(matches!(refusal(&resealed(later)), ArtifactError::Version { found: 200, .. }));
    assert!(matches!(refusal(&[&bytes[..], &[0]].concat()), ArtifactError::Damaged { .. }));

    let mut random = Random::new(1);
    for at in (0..100).chain((0..100).map(|_| random.below(bytes.len() as u32) as usize)) {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        refusal(&flipped);
        refusal(&bytes[..at]);
    }

    // With a right checksum and no shaders, every change reaches the parser and the compiler.
    let mut graph = Vec::new();
    stack.graph().write(&mut graph);
    let plane = bytes[HEADER + graph.len()..].windows(2).position(|name| name == b"xy").unwrap();
    let small = [&bytes[..HEADER + graph.len() + plane + 2], &[0; 8 + 16]].concat();
    assert_eq!(
        Stack::from_artifact(&resealed(small.clone())).unwrap().fingerprint(),
        stack.fingerprint()
    );
    let mut refused = 0;
    for (at, byte) in
        (HEADER..small.len()).flat_map(|at| [0, 1, 2, 0x7f, 0xff].map(|byte| (at, byte)))
    {
        let mut forged = small.clone();
        forged[at] = byte;
        let value = Stack::from_artifact(&resealed(forged)).and_then(|it| it.sample([1.0, 2.0]));
        refused += usize::from(value.is_err());
        assert!(value.is_err() || value.is_ok_and(f32::is_finite));
    }
    assert!(refused > small.len(), "{refused}");
}

#[test]
fn the_artifacts_of_earlier_releases_open_whole() {
    for path in released::files("noiseloom") {
        let stack = Stack::from_artifact(&std::fs::read(&path).unwrap()).unwrap();
        let graph = Graph::load(path.with_extension("toml")).unwrap();
        assert_eq!(stack.graph().fingerprint(), graph.fingerprint(), "{path:?}");
        assert!(!has_stored_shaders(&stack).unwrap(), "another generator wrote {path:?}");

        let (lab, chunk) = (Lab::new(), Region3::new([500.0, -40.0, 0.0], [32; 3], 2.5));
        assert_same_fields(&mut lab.gpu(), &stack, &[chunk]);
        assert_same_terrain(&mut lab.gpu(), &stack, &painted(3), &[chunk]);
    }
}

#[test]
fn a_mask_of_1_0_keeps_its_plane_and_leaves_its_heightmap_in_xz() {
    let height = Noise::value().on_xz();
    let graph = Graph::builder().output("mask", &height * Noise::value()).output("height", height);
    let mut bytes = graph.compile().unwrap().with_plane(Plane::Xy).to_artifact().unwrap();
    let planes = |bytes: &[u8]| {
        let stack = Stack::from_artifact(bytes).unwrap();
        [stack.plane(), stack.output("height").unwrap().plane()]
    };
    assert_eq!(planes(&bytes), [Plane::Xy; 2]);
    // Release 1.0 wrote that plane without being asked to.
    bytes[HEADER - 4] = 1;
    assert_eq!(planes(&resealed(bytes)), [Plane::Xy, Plane::Xz]);
}

/// The shaders of 1.0 know no datum, and would give air.
#[test]
fn the_shaders_of_release_1_0_never_run_for_a_corrected_request() {
    let bytes = std::fs::read(released::path("1.0/exported.noiseloom")).unwrap();
    let (lab, stack) = (Lab::new(), Stack::from_artifact(&bytes).unwrap());
    let mut gpu = lab.gpu();
    for height in [0.0, 1e6, 0.0] {
        let terrain = Terrain::new().amplitude(0.0).height(height);
        let chunk = Region3::new([0.0, f64::from(height) - 5.0, 0.0], [16; 3], 1.0);
        assert_eq!(stack.terrain(&terrain, chunk).unwrap().state(), ChunkState::Mixed);
        assert_same_terrain(&mut gpu, &stack, &terrain, &[chunk]);
    }
}

/// The stored modules are swapped, so a request that ran them would give wrong values.
#[test]
fn stored_shaders_run_only_under_the_key_of_their_text() {
    let stack = (x() + y() * 3.0 - z()).compile().unwrap().with_plane(Plane::Xz);
    let bytes = stack.to_artifact().unwrap();
    let start = bytes.windows(4).position(|it| it == 0x0723_0203u32.to_le_bytes()).unwrap() - 8;
    let (mut modules, mut jobs) =
        <(Vec<Vec<u32>>, Vec<(u128, Vec<usize>)>)>::read(&mut &bytes[start..]).unwrap();
    modules.swap(0, 1);
    let (lab, region) = (Lab::new(), [Region3::chunk([1; 3], 4, 1.0)]);
    for is_key_changed in [false, true] {
        jobs.iter_mut().for_each(|job| job.0 ^= u128::from(is_key_changed));
        let mut forged = bytes[..start].to_vec();
        modules.write(&mut forged);
        jobs.write(&mut forged);
        let loaded = Stack::from_artifact(&resealed([&forged[..], &[0; 16]].concat())).unwrap();
        let is_right = gpu_bits(&mut lab.gpu(), &loaded, &region) == cpu_bits(&stack, &region);
        assert_eq!(is_right, is_key_changed);
    }
}
