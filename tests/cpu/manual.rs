//! The manual is complete, and what it points to exists. Its Rust code runs as doctests.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files with this extension below `folder`, apart from what builds leave.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| match path.is_dir() {
        true if ["target", ".git", "node_modules"].iter().any(|it| path.ends_with(it)) => {
            Vec::new()
        }
        true => files(&path, extension),
        false => Vec::from_iter(path.extension().is_some_and(|it| it == extension).then_some(path)),
    };
    paths.flat_map(below).collect()
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let at_root = ["README.md", "CHANGELOG.md"].map(|name| root().join(name));
    let paths = files(&root().join("docs"), "md").into_iter().chain(at_root);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

#[test]
fn the_manual_lists_every_kind_of_node() {
    let page = include_str!("../../docs/nodes.md");
    for op in noiseloom_graph::Op::kinds() {
        let inputs = op.inputs().iter().map(|input| input.key);
        for name in inputs.chain([op.kind()]) {
            assert!(
                page.contains(&format!("`{name}`")),
                "docs/nodes.md lacks {name} of {}",
                op.kind()
            );
        }
        assert!(
            page.contains(&format!("(images/nodes/{}.png)", op.kind())),
            "{} has no picture",
            op.kind()
        );
    }
}

#[test]
fn every_block_of_rust_is_a_doctest() {
    let library = include_str!("../../src/lib.rs");
    for (path, text) in pages() {
        let name = path.file_name().unwrap().display();
        for fence in text.lines().filter(|line| line.starts_with("```rust")) {
            assert!(matches!(fence, "```rust" | "```rust,no_run"), "{name} has {fence}");
            assert!(library.contains(&format!("/{name}\")]")), "src/lib.rs lacks {name}");
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor_of = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|it: char| !(it.is_alphanumeric() || it == '-' || it == '_'), "")
    };
    for (path, text) in pages() {
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{path:?} links to {link}");
            if !anchor.is_empty() {
                let page = fs::read_to_string(target).unwrap();
                let mut headings = page.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|it| anchor_of(it) == anchor), "{path:?} links to {link}");
            }
        }
    }
}

#[test]
fn every_test_that_the_manual_names_exists() {
    let read = |path| fs::read_to_string(path).unwrap();
    let code: String = files(root(), "rs").into_iter().map(read).collect();
    let quoted = include_str!("../../docs/testing.md").split('`').skip(1).step_by(2);
    let names = Vec::from_iter(quoted.filter(|name| name.matches('_').count() > 2));
    assert!(names.len() > 40);
    for name in names {
        assert!(code.contains(&format!("fn {name}()")), "{name}");
    }
}
