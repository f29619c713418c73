//! Names of outputs, for formats in which no two may be alike.

use std::collections::HashSet;

/// The names in order, each with as many `_` after it as keep it apart from those before.
pub fn distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let free = |mut name: String| {
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        name
    };
    names.into_iter().map(free).collect()
}
