//! A `biomes` node with a table for each biome.

use noiseloom_graph::{Biomes, Compose, Graph, Loader, Node, x, y, z};

use crate::{assert_refused, assert_same, file_of, graph_of, load, round_trip};

const FILE: &str = "version = 1
output = ['biome', 'biome.relief', 'sum']
nodes.sum = { type = 'expr', value = 'biome.relief + biome.top * biome' }
[nodes.biome]
type = 'biomes'
climate = ['x', 'z * 2']
width = 0.12
blend = ['relief']
range = [0, 1]
biomes.plains = { at = [0, -0.1], relief = 'y * 4', top = 4 }
biomes.desert = { top = 5, relief = 6, at = [0.55, -0.45] }
";

fn biomes() -> Biomes {
    Biomes::new([x(), z() * 2], [[0.0, -0.1], [0.55, -0.45]])
}

fn graph([id, relief, top]: [Node; 3]) -> Graph {
    let builder = Graph::builder().output_with_range("biome", &id, 0.0..=1.0);
    builder.output("biome.relief", &relief).output("sum", relief + top * id).build().unwrap()
}

fn nodes(biomes: &Biomes) -> [Node; 3] {
    [biomes.id(), biomes.blend([y() * 4, 6.into()]), biomes.pick([4, 5])]
}

#[test]
fn the_node_is_the_id_and_each_value_is_blended_or_picked() {
    let wide = nodes(&biomes().width(0.12));
    assert_same(&load(FILE), &graph(wide.clone()));
    assert_eq!(load(FILE).idle_settings(), []);
    round_trip(&load(FILE));
    assert_same(&load(&FILE.replace("width = 0.12", "")), &graph(nodes(&biomes())));
    assert_same(&load(&format!("{FILE}axes = 'xz'")), &graph(wide.map(|node| node.on_xz())));
    let top = Loader::new().output("biome.top").parse(FILE).unwrap().node("biome.top").unwrap();
    assert_same(&graph_of(top), &graph_of(biomes().pick([4, 5])));
}

#[test]
fn a_value_may_read_the_id_and_the_other_values() {
    let biomes = biomes().width(0.12);
    let (id, top) = (biomes.id(), biomes.pick([4, 5]));
    let relief = biomes.blend([&top + &id, 6.into()]);
    assert_same(&load(&FILE.replace("y * 4", "biome.top + biome")), &graph([id, relief, top]));
    let itself = FILE.replace("y * 4", "biome.relief");
    assert_refused(&itself, 10, "relief", "cycle: \"biome.relief\" -> \"biome.relief\"");
}

#[test]
fn a_node_whose_name_has_a_dot_wins_over_a_value() {
    let biomes = biomes().width(0.12);
    let [id, relief, _] = nodes(&biomes);
    assert_same(
        &load(&format!("{FILE}[nodes.'biome.top']\ntype = 'z'")),
        &graph([id, relief, z()]),
    );
}

#[test]
fn a_function_may_have_biomes_of_its_own() {
    let function = "[functions.f]\narguments = ['a']\nvalue = 'b.v'\n[functions.f.nodes.b]\n\
                    type = 'biomes'\nclimate = ['x']\n\
                    biomes = { one = { at = ['a'], v = 'a' }, two = { at = ['-a'], v = 'y' } }";
    let expected = Biomes::new([x()], [[2.0], [-2.0]]).pick([2.into(), y()]);
    assert_same(&load(&(file_of("type = 'f'\na = 2") + function)), &graph_of(expected));
}

#[test]
fn each_fault_is_reported_at_its_place() {
    for (right, wrong, line, culprit, cause) in [
        ("top = 5, ", "", 11, "desert", "biome \"plains\" has `top` and \"desert\" does not"),
        ("top = 5", "tpo = 5", 11, "tpo", "biome \"desert\" has `tpo` and \"plains\" does not"),
        (", at = [0.55, -0.45]", "", 11, "{ top = 5, relief = 6 }", "missing key `at`"),
        ("[0.55, -0.45]", "[1]", 11, "[1]", "one number for each input of `climate`: 2, not 1"),
        ("['x', 'z * 2']", "[]", 6, "[]", "`climate` must have from 1 to 6 inputs"),
        ("['relief']", "['releif']", 8, "'releif'", "nearest known value is \"relief\""),
        ("width", "at", 7, "at", "unknown key"),
        ("biome.top *", "biome.tpo *", 3, "biome.tpo", "nearest known value is \"top\""),
        ("top = 4", "top = 4, 'a.b' = 1", 10, "'a.b'", "must not have a dot"),
        ("top = 5", "top = true", 11, "true", "a number, a name or an expression"),
    ] {
        assert_refused(&FILE.replace(right, wrong), line, culprit, cause);
    }
    let none = file_of("type = 'biomes'\nclimate = ['x']\nbiomes = {}");
    assert_refused(&none, 6, "biomes", "from 1 to 256 biomes, not 0");
}
