//! A mesh as binary glTF.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Node, Root, Scene};
use indicatif::HumanBytes;
use noiseloom::Mesh;

use crate::{Result, names};

const FILE_HEADER_BYTES: u64 = 12;
const CHUNK_HEADER_BYTES: u64 = 8;

/// A file that is ready to be written. Its buffer comes straight from the mesh: the `gltf` crate's
/// container would need a copy of it, and so twice the memory.
pub struct Glb<'a> {
    mesh: &'a Mesh,
    /// Padded to a whole number of words.
    json: Vec<u8>,
    pub bytes: u32,
}

impl<'a> Glb<'a> {
    /// `outputs` are the names of the mesh's attributes.
    pub fn new<'n>(mesh: &'a Mesh, outputs: impl Iterator<Item = &'n str>) -> Result<Self> {
        let mut root = Root::default();
        root.asset.generator = Some("noiseloom".into());
        // glTF has no empty accessors or buffers, so an empty mesh leaves just its node.
        let shape = (!mesh.is_empty()).then(|| add_mesh(&mut root, mesh, outputs));
        let node = root.push(Node { mesh: shape, ..Node::default() });
        root.scene = Some(root.push(Scene { nodes: vec![node], extensions: None, extras: None }));

        let mut document = serde_json::to_value(root)?;
        // The crate holds a translation as `f32`, which would move a far mesh by many cells.
        document["nodes"][0]["translation"] = mesh.origin().as_slice().into();
        let mut json = serde_json::to_vec(&document)?;
        json.resize(json.len().next_multiple_of(4), b' ');
        Ok(Self { mesh, bytes: file_bytes(json.len() as u64, buffer_bytes(mesh))?, json })
    }

    pub fn write(&self, file: &mut impl Write) -> io::Result<()> {
        let Self { mesh, json, bytes } = self;
        let json_bytes = (json.len() as u32).to_le_bytes();
        let header = [*b"glTF", 2_u32.to_le_bytes(), bytes.to_le_bytes(), json_bytes, *b"JSON"];
        file.write_all(header.as_flattened())?;
        file.write_all(json)?;
        if mesh.is_empty() {
            return Ok(());
        }
        file.write_all([(buffer_bytes(mesh) as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
        for floats in vertex_parts(mesh) {
            let vertices = mesh.vertices().chunks_exact(mesh.stride());
            let mut values = vertices.flat_map(|vertex| &vertex[floats.clone()]);
            values.try_for_each(|value| file.write_all(&value.to_le_bytes()))?;
        }
        mesh.indices().iter().try_for_each(|index| file.write_all(&index.to_le_bytes()))
    }
}

/// The floats of a vertex that each view holds: the position, the normal and each attribute.
fn vertex_parts(mesh: &Mesh) -> impl Iterator<Item = Range<usize>> {
    [0..3, 3..6].into_iter().chain((6..mesh.stride()).map(|float| float..float + 1))
}

fn buffer_bytes(mesh: &Mesh) -> u64 {
    let bytes = size_of_val(mesh.vertices()) + size_of_val(mesh.indices());
    if mesh.is_empty() { 0 } else { bytes as u64 }
}

fn file_bytes(json: u64, buffer: u64) -> Result<u32> {
    let chunks = [json, buffer].into_iter().filter(|&bytes| bytes > 0);
    let bytes = FILE_HEADER_BYTES + chunks.map(|bytes| CHUNK_HEADER_BYTES + bytes).sum::<u64>();
    bytes.try_into().map_err(|_| {
        let needed = HumanBytes(bytes);
        format!("--size: a .glb holds under 4 GiB, and this mesh needs {needed}; mesh it in parts")
            .into()
    })
}

fn add_mesh<'n>(
    root: &mut Root,
    mesh: &Mesh,
    outputs: impl Iterator<Item = &'n str>,
) -> Index<gltf_json::Mesh> {
    let byte_length = buffer_bytes(mesh).into();
    let buffer = root.push(Buffer { byte_length, uri: None, extensions: None, extras: None });
    let mut offset = 0;
    let mut accessor = |root: &mut Root, count: usize, width: usize, target: Target| {
        let bytes = 4 * width * count;
        let view = root.push(View {
            buffer,
            byte_length: bytes.into(),
            byte_offset: Some(usize::into(offset)),
            byte_stride: None,
            target: Some(Valid(target)),
            extensions: None,
            extras: None,
        });
        offset += bytes;
        root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: count.into(),
            component_type: Valid(GenericComponentType(match target {
                Target::ArrayBuffer => ComponentType::F32,
                Target::ElementArrayBuffer => ComponentType::U32,
            })),
            type_: Valid(if width == 3 { Type::Vec3 } else { Type::Scalar }),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            extensions: None,
            extras: None,
        })
    };

    let custom = names::distinct(outputs.map(attribute_name)).into_iter().map(Semantic::Extras);
    let semantics = [Semantic::Positions, Semantic::Normals].into_iter().chain(custom);
    let mut attributes = BTreeMap::new();
    for (semantic, floats) in semantics.zip(vertex_parts(mesh)) {
        let values = accessor(root, mesh.vertex_count(), floats.len(), Target::ArrayBuffer);
        attributes.insert(Valid(semantic), values);
    }
    let indices = accessor(root, mesh.indices().len(), 1, Target::ElementArrayBuffer);

    let corner = |pick: fn(f32, f32) -> f32| {
        let corner = mesh.positions().reduce(|a, b| [0, 1, 2].map(|axis| pick(a[axis], b[axis])));
        corner.map(|corner| corner.as_slice().into())
    };
    let positions = &mut root.accessors[attributes[&Valid(Semantic::Positions)].value()];
    (positions.min, positions.max) = (corner(f32::min), corner(f32::max));

    let primitives = vec![Primitive {
        attributes,
        indices: Some(indices),
        mode: Valid(Mode::Triangles),
        material: None,
        targets: None,
        extensions: None,
        extras: None,
    }];
    root.push(gltf_json::Mesh { primitives, weights: None, extensions: None, extras: None })
}

/// Importers make shader variables of these, so they keep to capitals, digits and `_`.
fn attribute_name(output: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    output.chars().map(plain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_4_gib_is_refused() {
        assert_eq!(file_bytes(100, (1 << 32) - 132).unwrap(), u32::MAX - 3);
        let error = file_bytes(100, (1 << 32) - 128).unwrap_err().to_string();
        assert!(error.contains("a .glb holds under 4 GiB"), "{error}");
    }
}
