//! The stack files of the repository.

use std::fs;
use std::path::PathBuf;

use crate::repository;

/// The examples, the released files and the manual's gallery, each with its text.
pub fn stack_files() -> Vec<(PathBuf, String)> {
    let folders = ["stacks", "tests/released/1.0", "docs"].map(|it| repository().join(it));
    let paths =
        folders.iter().flat_map(|it| fs::read_dir(it).unwrap()).map(|it| it.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "toml"));
    let files = Vec::from_iter(paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())));
    assert!(files.len() > 30);
    files
}
