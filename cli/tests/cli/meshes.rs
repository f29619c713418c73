//! `mesh`.

use gltf::{Glb, Gltf, Semantic};
use noiseloom::Region3;
use serde_json::{Value, json};

use crate::support::{Folder, Image};

fn document(file: &[u8]) -> Value {
    serde_json::from_slice(&Glb::from_slice(file).unwrap().json).unwrap()
}

#[test]
fn a_glb_holds_the_mesh_of_the_library_and_all_of_a_far_origin() {
    let (folder, origin) = (Folder::new(), [-2_000_000_001.25, -60.0, 1_999_999_999.5]);
    let file = folder.make(
        "mesh strata.toml --size 9x40x11 --step 3 --seed 5 --origin -2000000001.25,-60,1999999999.5 -o a.glb",
    );
    let stack = folder.stack("strata.toml").with_seed(5);
    let mesh = stack.mesh(Region3::new(origin, [9, 40, 11], 3.0)).unwrap();
    assert_eq!(document(&file)["nodes"][0]["translation"], json!(origin));
    assert_eq!(Glb::from_slice(&file).unwrap().header.length as usize, file.len());

    let gltf = Gltf::from_slice(&file).unwrap();
    let node = gltf.default_scene().unwrap().nodes().next().unwrap();
    let [primitive] = &Vec::from_iter(node.mesh().unwrap().primitives())[..] else { panic!() };
    let reader = primitive.reader(|_| gltf.blob.as_deref());
    assert!(reader.read_positions().unwrap().eq(mesh.positions()));
    assert!(reader.read_normals().unwrap().eq(mesh.normals()));
    assert!(reader.read_indices().unwrap().into_u32().eq(mesh.indices().iter().copied()));
    let material = primitive.get(&Semantic::Extras("MATERIAL".into())).unwrap();
    let values = gltf::accessor::Iter::<f32>::new(material, |_| gltf.blob.as_deref()).unwrap();
    assert!(values.eq(mesh.attributes().map(|values| values[0])));
    let bounds = primitive.bounding_box();
    for axis in 0..3 {
        let along = || mesh.positions().map(|position| position[axis]);
        assert_eq!(Some(bounds.min[axis]), along().reduce(f32::min));
        assert_eq!(Some(bounds.max[axis]), along().reduce(f32::max));
    }
}

#[test]
fn the_outputs_other_than_the_density_are_attributes_with_distinct_names() {
    let folder = Folder::new();
    let nodes = ["wet ness", "Wet_ness", "ground"]
        .map(|name| format!("'{name}' = {{ type = 'expr', value = '2.5 - y' }}"));
    let text = format!(
        "version = 1\noutput = ['wet ness', 'ground', 'Wet_ness']\n[nodes]\n{}",
        nodes.join("\n")
    );
    std::fs::write(folder.path("a.toml"), text).unwrap();
    let names = |flags| {
        let document =
            document(&folder.make(&format!("mesh a.toml --size 4x4x4 {flags} -o a.glb")));
        let attributes = document["meshes"][0]["primitives"][0]["attributes"].as_object().unwrap();
        Vec::from_iter(attributes.keys().cloned())
    };
    assert_eq!(names(""), ["NORMAL", "POSITION", "_GROUND", "_WET_NESS"]);
    assert_eq!(names("--output ground"), ["NORMAL", "POSITION", "_WET_NESS", "_WET_NESS_"]);
    assert_eq!(names("--no-attributes"), ["NORMAL", "POSITION"]);
}

#[test]
fn a_box_without_a_surface_gives_valid_files_and_says_why() {
    let folder = Folder::new();
    folder.expression("floor.toml", "-y");
    for (y, cause) in [(10, "all air"), (-100, "all solid")] {
        for file in ["a.glb", "a.png"] {
            let remark = folder.run(&format!("mesh floor.toml --origin 0,{y},0 -o {file}")).1;
            assert!(remark.contains(cause), "{remark}");
        }
        let gltf = Gltf::from_slice(&folder.read("a.glb")).unwrap();
        assert_eq!((gltf.nodes().len(), gltf.meshes().len(), gltf.blob), (1, 0, None));
        let image = Image::decode(&folder.read("a.png"));
        assert!(image.bytes.chunks(3).all(|pixel| *pixel == image.bytes[..3]));
    }
}

#[test]
fn a_picture_shows_a_floor_green_and_the_back_of_a_ceiling_dark() {
    let folder = Folder::new();
    let middle = |density| {
        folder.expression("a.toml", density);
        let image = Image::decode(&folder.make("mesh a.toml --size 8x8x8 -o a.png"));
        let pixel = image.crop(image.size.map(|side| side / 2), [1, 1]).bytes;
        <[u8; 3]>::try_from(pixel).unwrap()
    };
    let ([red, green, blue], back) = (middle("2.5 - y"), middle("y - 2.5"));
    assert!(green > 100 && green > red && green > blue, "{:?}", [red, green, blue]);
    assert!(back[0] > back[1] && back[1] < green / 4 * 3, "{back:?}");
}

#[test]
fn the_density_is_named_and_a_heightmap_gets_a_remark() {
    let folder = Folder::new();
    for (density, is_heightmap) in [("x - z + 2.5", true), ("x - z - y", false)] {
        folder.expression("a.toml", density);
        let remark = folder.run("mesh a.toml --size 8x8x8 -o a.glb").1;
        let name = format!("cells of {:?}", folder.stack("a.toml").output_names().next().unwrap());
        assert!(remark.contains(&name), "{remark}");
        let on_surface = folder.run("scatter a.toml --spacing 2 --size 8x8x8 -o a.csv").1;
        assert_eq!([remark, on_surface].map(|it| it.contains("subtract y")), [is_heightmap; 2]);
    }
}
