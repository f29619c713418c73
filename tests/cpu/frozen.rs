//! Hashes of every case's values, and the text of a program. A hash that changes is a changed
//! world: the fix is a new, opt-in name for the new formula, not a new hash.

use noiseloom::InstructionSet;
use noiseloom::prelude::*;

use crate::support::*;

#[path = "../hashes/src/snapshot.rs"]
mod snapshot;

#[test]
fn values_keep_their_hashes() {
    let text = snapshot::hashes(InstructionSet::available().next_back().unwrap()).unwrap();
    insta::assert_snapshot!(text);
}

#[test]
fn the_hashed_terrain_is_that_of_the_example_file() {
    let region = Region3::chunk([0; 3], 8, 16.0);
    let hashed = values(&snapshot::reference_terrain().unwrap(), region);
    assert_same_bits(&hashed, &values(&example("terrain"), region), "terrain");
}

#[test]
fn cache_keys_stay_the_same() {
    let key = |name| {
        format!("{} {name}", example(name).cache_key(Region3::chunk([1, 2, 3], 8, 0.5)).unwrap())
    };
    insta::assert_snapshot!(["climate", "olsen", "world"].map(key).join("\n"));
}

#[test]
fn the_world_computes_its_heightmap_once_per_column() {
    insta::assert_snapshot!(example("world").explain(Region3::chunk([0; 3], 32, 16.0)).unwrap());
}
