//! What must hold for any input to a loader. The fuzz targets call these too.
//!
//! Each check panics if it does not hold, and otherwise tells whether the input loaded.

use std::io;
use std::path::Path;

use noiseloom::prelude::*;
use noiseloom::{Bricks, ChunkState, Error};
use noiseloom_graph::stored::Stored;
use noiseloom_graph::{Arena, Hasher};

/// An input of [`stack_file`] with functions, imports and the short forms of nodes.
pub const WITH_IMPORTS: &str =
    concat!(include_str!("importer.toml"), '\u{c}', include_str!("library.toml"),);

/// An expression that may name `a`, `höhe`, `sea-level` and the parameter `p`.
pub fn expression(text: &str) -> bool {
    let escape = |c: char| match c == '"' || c == '\\' || c.is_control() {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.into(),
    };
    let escaped = String::from_iter(text.chars().map(escape));
    stack_file(&format!(
        "version = 1\noutput = 'out'\nparams.p = {{ default = 1, range = [-2, 3] }}\n[nodes]\n\
         a.type = 'noise'\n'höhe'.type = 'y'\nsea-level.type = 'constant'\n\
         out = {{ type = 'expr', value = \"{escaped}\" }}"
    ))
}

/// A stack file. After each `\f`, which TOML does not allow, comes one that it may import as `"1"`,
/// `"2"` and so on.
pub fn stack_file(texts: &str) -> bool {
    let text_of = |path: Option<&Path>| {
        texts.split('\u{c}').nth(path.map_or(Some(0), |path| path.to_str()?.parse().ok())?)
    };
    let resolver = |path: &Path| Ok(text_of(Some(path)).ok_or(io::ErrorKind::NotFound)?.into());
    let graph = match Graph::from_toml_with(text_of(None).unwrap(), resolver) {
        Ok(graph) => graph,
        Err(error) => {
            for place in error.chain() {
                let line = text_of(place.path()).unwrap().split('\n').nth(place.line() - 1);
                assert!(place.column() <= line.unwrap().chars().count(), "{error:?}");
            }
            let text = text_of(error.path()).unwrap();
            assert!(error.span().is_none_or(|span| text.get(span).is_some()), "{error:?}");
            assert!(error.line().is_none_or(|line| line <= text.split('\n').count()), "{error:?}");
            assert!(!error.message().is_empty() && !error.message().contains(char::is_control));
            return false;
        }
    };
    assert!(graph.idle_settings().iter().all(|it| it.line().is_some()));
    assert_survives_saving(&graph);
    if let Ok(stack) = graph.compile() {
        assert_sound(&stack);
    }
    true
}

/// What lies between an artifact's version and its checksum.
pub fn artifact_body(body: &[u8]) -> bool {
    let Ok(stack) = Stack::from_artifact(&sealed(body)) else { return false };
    assert_survives_saving(stack.graph());
    assert_sound(&stack);
    true
}

/// The artifact of version 1 with this body.
pub fn sealed(body: &[u8]) -> Vec<u8> {
    let mut bytes = [b"\x89noiseloom\r\n\x01\0\0\0", body].concat();
    let mut hasher = Hasher::default();
    hasher.write(&bytes);
    bytes.extend(u128::from(hasher.finish()).to_le_bytes());
    bytes
}

/// The body of an artifact of the graph's first output, up to its shaders.
pub fn stored_stack(graph: &Graph) -> Vec<u8> {
    let mut bytes = Vec::new();
    graph.write(&mut bytes);
    vec![0usize].write(&mut bytes);
    Vec::from_iter(graph.params().iter().map(Param::default_value)).write(&mut bytes);
    (graph.seed(), (graph.lod(), Plane::Xz)).write(&mut bytes);
    bytes
}

/// Ends a body with no modules and no jobs.
pub const NO_SHADERS: &[u8] = &[0; 8];

fn assert_survives_saving(graph: &Graph) {
    let parts = |graph: &Graph| {
        let ranges = Vec::from_iter(graph.outputs().iter().map(|output| output.range.clone()));
        (graph.fingerprint(), graph.seed(), graph.lod(), graph.params().to_vec(), ranges)
    };
    let text = graph.to_toml().unwrap();
    assert_eq!(parts(&Graph::from_toml(&text).unwrap()), parts(graph), "{text}");
    assert_eq!(parts(&Graph::read(&mut &stored_stack(graph)[..]).unwrap()), parts(graph));
}

/// Every value is inside the bounds, which are finite, and does not depend on the request.
fn assert_sound(stack: &Stack) {
    let bounds = stack.bounds();
    assert!(bounds.start().is_finite() && bounds.end().is_finite(), "{bounds:?}");
    // A region would choose its own spacing, and a point has none.
    let stack =
        if stack.lod() == Lod::Auto { stack.with_lod(Lod::Spacing(2.5)) } else { stack.clone() };
    for origin in [[-2.5, 0.0, -5.0], [1e6, 510.0, -3e4]] {
        let (region, mut values) = (Region3::new(origin, [3; 3], 2.5), [f32::NAN; 27]);
        if stack.fill(&mut values, region).is_err() {
            continue;
        }
        let near = stack.bounds_in(region).unwrap();
        let is_inside = |value: &f32| bounds.contains(value) && near.contains(value);
        assert!(values.iter().all(is_inside), "{values:?} leave {bounds:?} or {near:?}");
        assert_eq!(stack.sample(origin).unwrap().to_bits(), values[0].to_bits());
    }
    if let Ok(value) = stack.sample([7.5, -900.0]) {
        assert!(bounds.contains(&value), "{value} leaves {bounds:?}");
    }
}

/// A payload of this side and number of materials.
pub fn payload(bytes: &[u8], side: u32, materials: usize) -> bool {
    let chunk = match Bricks::from_bytes(bytes, side, materials) {
        Ok(chunk) => chunk,
        Err(Error::Decode(_) | Error::Terrain(_)) => return false,
        Err(error) => panic!("{error}"),
    };
    let words = chunk.words();
    assert!(bytes.starts_with(&chunk.to_bytes()));
    assert_eq!(words.len(), words[0] as usize + 24 * (materials + 1));

    let mut solid = 0;
    for index in 0..side.pow(3) {
        let position = [index % side, index / side % side, index / side / side];
        let cell = chunk.cell(position).unwrap();
        assert_eq!([cell.shape, cell.light], plain_cell(words, side, position));
        assert!(chunk.color(cell.material()).is_some());
        solid += usize::from(cell.is_solid());
    }
    let walked = Vec::from_iter(chunk.bricks().flat_map(|brick| brick.cells()));
    assert!(walked.iter().all(|&(position, cell)| chunk.cell(position) == Some(cell)));
    assert_eq!(walked.iter().filter(|(_, cell)| cell.is_solid()).count(), solid);
    let state = match solid {
        0 => ChunkState::Empty,
        _ if solid == side.pow(3) as usize => ChunkState::Solid,
        _ => ChunkState::Mixed,
    };
    assert_eq!((chunk.state(), chunk.cell([0, side, 0])), (state, None));
    true
}

/// A cell, found as the manual's table of the format says.
fn plain_cell(words: &[u32], side: u32, [x, y, z]: [u32; 3]) -> [u32; 2] {
    let n = side / 4;
    let start = match words[(4 + (x / 4 * n + y / 4) * n + z / 4) as usize] {
        0 => return [0, 0],
        entry @ 0x8000_0000.. => entry - 0x8000_0000,
        entry => entry + 2 * ((x % 4 * 4 + y % 4) * 4 + z % 4),
    };
    [words[start as usize], words[start as usize + 1]]
}
