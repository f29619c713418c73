//! The JSON Schema, under a real validator. `enforcement` tries it on every key of every node.

use std::sync::LazyLock;

use boon::{Compiler, SchemaIndex, Schemas};
use noiseloom_graph::Graph;
use noiseloom_graph::catalogue::json_schema;

use crate::samples::stack_files;

pub fn accepts(file: &str) -> bool {
    // Compiling also checks the schema against that of its draft.
    static COMPILED: LazyLock<(Schemas, SchemaIndex)> = LazyLock::new(|| {
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        let name = "urn:noiseloom:stack";
        compiler.add_resource(name, serde_json::to_value(json_schema()).unwrap()).unwrap();
        let index = compiler.compile(name, &mut schemas).unwrap();
        (schemas, index)
    });
    let document: serde_json::Value = toml::from_str(file).unwrap();
    COMPILED.0.validate(&document, COMPILED.1).is_ok()
}

#[test]
fn every_stack_file_is_accepted_as_written_and_as_saved() {
    for (path, text) in stack_files() {
        assert!(accepts(&text), "{path:?}");
        assert!(accepts(&Graph::from_toml(&text).unwrap().to_toml().unwrap()), "{path:?}, saved");
    }
}

#[test]
fn typical_mistakes_are_rejected() {
    let valid = "version = 1
        seed = 3
        lod = 'auto'
        nyquist = 2
        output = ['bent']
        params.sea = { default = 0, range = [-1, 1] }
        nodes.hills = { type = 'noise', basis = 'perlin', fractal = 'fbm', octaves = 5 }
        nodes.bent = { type = 'warp', source = 'hills', preset = 'subtle', axes = 'xz', range = [0, 1] }
        nodes.sum = { type = 'expr', value = 'hills + sea' }";
    assert!(accepts(valid) && Graph::from_toml(valid).is_ok());
    for (right, wrong) in [
        ("version = 1", ""),
        ("version = 1", "version = 2"),
        ("seed = 3", "sed = 3"),
        ("seed = 3", "seed = -3"),
        ("'auto'", "'on'"),
        ("nyquist = 2", "nyquist = 0"),
        ("['bent']", "[]"),
        ("['bent']", "['bent', 'bent']"),
        ("default = 0, ", ""),
        ("[-1, 1]", "[-1]"),
        ("params.sea", "params.x"),
        ("nodes.sum", "nodes.y"),
        ("type = 'noise', ", ""),
        ("'noise'", "'perlin'"),
        ("'noise'", "'param'"),
        ("'perlin'", "'perln'"),
        ("basis", "Basis"),
        ("fractal = 'fbm', ", ""),
        ("octaves = 5", "octaves = 500"),
        ("octaves = 5", "octaves = '5'"),
        ("octaves = 5", "jitter = 0.5"),
        ("octaves = 5", "preset = 'subtle'"),
        ("source = 'hills', ", ""),
        ("'subtle'", "'subtel'"),
        ("'xz'", "'zx'"),
        ("[0, 1]", "1"),
        ("value =", "source ="),
    ] {
        let file = valid.replace(right, wrong);
        assert!(!accepts(&file) && Graph::from_toml(&file).is_err(), "{file}");
    }
}

#[test]
fn functions_imports_and_the_short_forms_are_covered() {
    let library = "version = 1\nnodes.n.type = 'noise'\nfunctions.one.value = 1";
    let load = |file: &str| Graph::from_toml_with(file, |_| Ok(library.into()));
    let valid = "version = 1
        output = 'b.top'
        imports.lib = 'lib.toml'
        functions.'höhe' = { arguments = { a = 1 }, value = { type = 'scale', source = 'x', factor = [1, 'a', 1] } }
        [functions.f]
        arguments = ['seed', { basis = 'cellular' }]
        value = 'n + höhe()'
        nodes.n = { type = 'noise', seed = 'seed + 1', basis = 'basis', jitter = 'seed / 4' }
        [nodes]
        call = { type = 'f', seed = 2, axes = 'xz' }
        far.type = 'lib.one'
        moving = { type = 'noise', w = 'lib.n', period = 4 }
        bent = { type = 'curve', value = 'x', points = [[0, 1], [2, 'call']] }
        b = { type = 'biomes', climate = ['x'], blend = ['top'], biomes.sea = { at = [0], top = 'far' } }";
    assert!(accepts(library) && accepts(valid));
    load(valid).unwrap();
    for (right, wrong) in [
        ("'lib.toml'", "1"),
        ("imports.lib", "imports.my-lib"),
        ("[functions.f]", "[functions.2f]"),
        ("arguments = ['seed',", "arguments = [1,"),
        ("arguments = {", "argument = {"),
        ("value = 'n + höhe()'", ""),
        ("jitter = 'seed / 4'", "jiter = 1"),
        ("'seed / 4'", "true"),
        ("[1, 'a', 1]", "[1, 'a']"),
        ("w = 'lib.n', ", ""),
        ("period = 4", "period = '4'"),
        ("[2, 'call']", "['call', 2]"),
        ("at = [0], ", ""),
        ("climate = ['x'], ", ""),
        ("blend = ['top']", "values = [1]"),
        ("top = 'far'", "top = true"),
    ] {
        let file = valid.replace(right, wrong);
        assert!(!accepts(&file) && load(&file).is_err(), "{file}");
    }
}
