//! The plane that an output belongs in, and rotations within it.

use noiseloom::prelude::*;

use crate::support::*;

/// The stack of a node with these keys. `map` is an xz heightmap, and `wet` is unrestricted.
fn stack(keys: &str) -> Stack {
    let text = format!(
        "version = 1\noutput = 'out'\n[nodes]\nout = {{ {keys} }}\n\
         map = {{ type = 'noise', axes = 'xz' }}\nwall = {{ type = 'noise', axes = 'yz' }}\n\
         wet = {{ type = 'noise', seed = 1 }}"
    );
    Graph::from_toml(&text).unwrap().compile().unwrap()
}

fn window() -> Region2 {
    Region2::new([-300.0; 2], [48; 2], 13.0)
}

#[test]
fn an_output_that_reads_a_heightmap_and_never_y_is_in_its_plane() {
    for (value, plane) in [
        ("(map > 0) * (wet + 2)", Plane::Xz),
        ("slope(map + wet) + x", Plane::Xz),
        ("displace(wet, map * 9)", Plane::Xz),
        ("(sin(x) + sin(z) > 0) * wet", Plane::Xz),
        ("wet * x + z", Plane::Xy),
        ("map - y", Plane::Xy),
        ("wet", Plane::Xy),
        ("wet * x", Plane::Xy),
    ] {
        assert_eq!(stack(&format!("type = 'expr', value = '{value}'")).plane(), plane, "{value}");
    }
}

#[test]
fn a_mask_lines_up_with_its_heightmap() {
    let [height, mask] = ["map", "(map > 0) * (wet + 2)"]
        .map(|value| values(&stack(&format!("type = 'expr', value = '{value}'")), window()));
    assert!(height.iter().zip(mask).all(|(&height, mask)| (height > 0.0) == (mask > 0.0)));
}

#[test]
fn a_rotation_with_no_axis_turns_about_the_normal_of_its_plane() {
    let (about_x, about_y, about_z) = ("[1, 0, 0]", "[0, 1, 0]", "[0, 0, 1]");
    for (keys, request, axis) in [
        ("source = 'wet', axes = 'xz'", None, about_y),
        ("source = 'wet', axes = 'yz'", None, about_x),
        ("source = 'wet', axes = 'xy'", None, about_z),
        ("source = 'map'", None, about_y),
        ("source = 'map * wet'", None, about_y),
        ("source = 'sin(x) + sin(z)'", None, about_y),
        ("source = 'wall'", None, about_x),
        ("source = 'map - y'", None, about_z),
        ("source = 'wet'", None, about_z),
        ("source = 'wet'", Some(Plane::Xy), about_z),
        ("source = 'wet'", Some(Plane::Xz), about_y),
        ("source = 'wet'", Some(Plane::Yz), about_x),
        ("source = 'map'", Some(Plane::Xz), about_y),
    ] {
        let keys = format!("type = 'rotate', degrees = 37, {keys}");
        let saved = Graph::from_toml(&stack(&keys).graph().to_toml().unwrap()).unwrap();
        let stacks =
            [stack(&keys), saved.compile().unwrap(), stack(&format!("{keys}, axis = {axis}"))];
        let [default, saved, spelt] = stacks.map(|stack| match request {
            Some(plane) => values(&stack.with_plane(plane), window()),
            None => values(&stack, Region3::new([-300.0; 3], [12; 3], 53.0)),
        });
        assert_same_bits(&default, &spelt, (&keys, request));
        assert_same_bits(&saved, &spelt, (&keys, request));
    }
}

#[test]
fn a_quarter_turn_of_a_heightmap_is_the_map_turned() {
    let turned = stack("type = 'rotate', source = 'map', degrees = 90");
    let map = stack("type = 'expr', value = 'map'");
    for [x, z] in [[10.0, 70.0], [-33.0, 5.0], [200.0, -90.0]] {
        let difference = turned.sample([x, z]).unwrap() - map.sample([z, -x]).unwrap();
        assert!(difference.abs() < 1e-5, "{difference} at {x}, {z}");
    }
}

#[test]
fn rotations_that_differ_only_in_a_spelt_axis_are_not_merged() {
    let text = "version = 1\noutput = ['a', 'b']\n[nodes]\nmap = { type = 'noise', axes = 'xz' }\n\
                a = { type = 'rotate', source = 'map', degrees = 9 }\n\
                b = { type = 'rotate', source = 'map', degrees = 9, axis = [0, 0, 1] }";
    let both = outputs(&Graph::from_toml(text).unwrap().compile().unwrap(), window());
    assert_ne!(both[0], both[1]);
}
