//! What a release stored or computed stays the same: see `docs/stability.md`.
//!
//! The files in `tests/released` are never written again. A line that changes is a changed world,
//! and the fix is a new, opt-in name for the new formula. Lines whose values were wrong are
//! replaced in `corrections.txt`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use noiseloom::prelude::*;
use noiseloom::{Error, Fingerprint, InstructionSet, OlsenBytes};
use noiseloom_graph::Hasher;

use crate::support::*;

#[path = "../released/mod.rs"]
pub mod released;
#[path = "../hashes/src/snapshot.rs"]
mod snapshot;

#[path = "../released/1.0/api.rs"]
#[allow(warnings, reason = "it is never written again, whatever a later Rust thinks of it")]
mod api_1_0;

fn load(path: &Path) -> Stack {
    Graph::load(path).unwrap().compile().unwrap()
}

/// A released file, with each line that `corrections.txt` has after `-` replaced by the next.
fn corrected(path: &Path) -> String {
    let corrections = fs::read_to_string(released::path("corrections.txt")).unwrap();
    let marked = |mark| corrections.lines().filter_map(move |line| line.strip_prefix(mark));
    let replacements: HashMap<&str, &str> = marked("- ").zip(marked("+ ")).collect();
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().flat_map(|line| [*replacements.get(line).unwrap_or(&line), "\n"]).collect()
}

/// Compares `text` with a released file. On a difference it leaves the text in the build folder,
/// which is also where the file for a new fixture comes from.
fn matches_release(text: &str, path: &Path) -> bool {
    let expected = corrected(path);
    if text.lines().eq(expected.lines()) {
        return true;
    }
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join(path.file_name().unwrap());
    fs::write(&copy, text).unwrap();
    let first = expected.lines().zip(text.lines()).find(|(expected, found)| expected != found);
    eprintln!("{path:?} differs from {copy:?}, first in {first:#?}");
    false
}

/// The hash of each output, near and far, in 3D and in each plane, and at many levels of detail.
fn output_hashes(stack: &Stack) -> Result<Vec<Fingerprint>, Error> {
    let mut hashers = vec![Hasher::default(); stack.output_names().len()];
    let near = [-40.25, -9.0, 490.5];
    let spacings = [3.0, 7.0, 10.0, 19.0, 40.0, 90.0, 1e4];
    let faded = spacings.map(|spacing| (near, 17.3, Some(Lod::Spacing(spacing))));
    let others = [
        (near, 7.0, Some(Lod::Off)),
        ([-3.0; 3], 1.0, Some(Lod::Auto)),
        ([FAR_EDGE - 20.03, -FAR_EDGE - 6.25, 1e6], 3.1, None),
    ];
    for (origin, step, lod) in others.into_iter().chain(faded) {
        let stack = stack.with_lod(lod.unwrap_or(stack.lod()));
        snapshot::hash(&stack, Region3::new(origin, [11, 6, 5], step), &mut hashers)?;
        let map = Region2::new([origin[0], origin[1]], [13, 9], step);
        for plane in [stack.plane(), Plane::Xy, Plane::Xz, Plane::Yz] {
            snapshot::hash(&stack.with_plane(plane), map, &mut hashers)?;
        }
    }
    Ok(hashers.iter().map(Hasher::finish).collect())
}

/// Everything about a stack that no release may change.
fn record(stack: &Stack) -> Result<String, Error> {
    let stack = &noiseloom::verify::with_random_data(stack.clone())?;
    let chunk = Region3::chunk([1, 2, 3], 8, 0.5);
    let mut text = format!(
        "{} fingerprint\n{} cache key\n{} terrain cache key\n",
        stack.fingerprint(),
        stack.cache_key(chunk)?,
        stack.terrain_cache_key(&Terrain::new().height(3.0), chunk)?,
    );
    for (name, hash) in stack.output_names().zip(output_hashes(stack)?) {
        text += &format!("{hash} {name:?} in {:?}\n", stack.output(name)?.image_range());
    }
    Ok(text)
}

#[test]
fn graphs_built_in_code_keep_their_values() {
    let text = snapshot::hashes(InstructionSet::available().next_back().unwrap()).unwrap();
    assert!(matches_release(&text, &released::path("cases.values")));
}

#[test]
fn released_stack_files_keep_their_values_keys_and_image_ranges() {
    let mut changed = released::files("toml");
    changed.retain(|path| {
        !matches_release(&record(&load(path)).unwrap(), &path.with_extension("values"))
    });
    assert!(changed.is_empty(), "{changed:?}");
}

#[test]
fn released_stack_files_keep_their_values_when_saved_and_loaded_again() {
    for path in released::files("toml") {
        let saved = Graph::load(&path).unwrap().to_toml().unwrap();
        let stack = Graph::from_toml(&saved).unwrap().compile().unwrap();
        assert!(matches_release(&record(&stack).unwrap(), &path.with_extension("values")));
    }
}

#[test]
fn released_artifacts_keep_their_values_keys_and_image_ranges() {
    for path in released::files("noiseloom") {
        let stack = Stack::from_artifact(&fs::read(&path).unwrap()).unwrap();
        assert!(matches_release(&record(&stack).unwrap(), &path.with_extension("values")));
    }
}

/// A setting that had no effect at the samples would not be frozen by its hash.
#[test]
fn each_frozen_option_changes_its_hash() {
    for name in ["noise", "sources", "domains", "functions"] {
        let stack = load(&released::path(&format!("1.0/{name}.toml")));
        let mut names = HashMap::new();
        for (name, hash) in stack.output_names().zip(output_hashes(&stack).unwrap()) {
            assert_eq!(names.insert(hash, name), None, "it has the values of {name}");
        }
    }
}

#[test]
fn released_payloads_open_and_are_what_their_stacks_give() {
    let palette = [[92, 154, 72], [240, 240, 250], [142, 104, 70], [138, 132, 124], [200, 150, 40]];
    for (name, terrain, step) in [
        ("terrain", Terrain::new().height(64.0).amplitude(96.0), 16.0),
        ("strata", Terrain::from_density().sky(200).palette(palette), 8.0),
    ] {
        let path = released::path(&format!("1.0/{name}.bricks"));
        let region = Region3::new([0.0, -64.0, 0.0], [16; 3], step);
        let made = load(&path.with_extension("toml")).terrain(&terrain, region).unwrap();
        let stored = fs::read(&path).unwrap();
        assert!(made.to_bytes() == stored, "{name}");

        let opened = Bricks::from_bytes(&stored, 16, terrain.materials()).unwrap();
        assert_eq!((opened.state(), &opened), (ChunkState::Mixed, &made));
    }
}

#[test]
fn olsen_bytes_keep_their_values() -> Result<(), Error> {
    fn hash<const D: usize>(field: OlsenBytes, size: [u32; D]) -> Result<Fingerprint, Error> {
        let (mut bytes, mut hasher) = (vec![0; 720], Hasher::default());
        for origin in [-7, 2_000_000_003] {
            field.fill(&mut bytes, [origin; D], size)?;
            hasher.write(&bytes);
        }
        Ok(hasher.finish())
    }
    let (olsen, mut text) = (Olsen::new().iterations(5), String::new());
    for (name, field) in [
        ("default", OlsenBytes::new(Olsen::new())?),
        ("seeds", OlsenBytes::new(olsen.seed(3))?.with_seed(u64::MAX)),
        ("harmonic", OlsenBytes::new(olsen.falloff(Falloff::Harmonic))?),
        ("contrast", OlsenBytes::new(olsen.restore_contrast(true))?),
        ("wrapped", OlsenBytes::new(olsen.wrap([32, 96, 0, 64]))?),
        ("coarse", OlsenBytes::new(olsen)?.with_dropped_levels(2)),
    ] {
        text += &format!("{} {name} in 1D\n", hash(field, [720])?);
        text += &format!("{} {name} in 2D\n", hash(field, [36, 20])?);
        text += &format!("{} {name} in 3D\n", hash(field, [12, 10, 6])?);
        text += &format!("{} {name} in 4D\n", hash(field, [6, 6, 5, 4])?);
    }
    assert!(matches_release(&text, &released::path("1.0/olsen-bytes.values")));
    Ok(())
}

#[test]
fn the_hashed_terrain_is_that_of_the_example_file() {
    let region = Region3::chunk([0; 3], 8, 16.0);
    let hashed = values(&snapshot::reference_terrain().unwrap(), region);
    assert_same_bits(&hashed, &values(&example("terrain"), region), "terrain");
}
