//! `noiseloom-bindgen MODULE FOLDER` writes a module's JavaScript glue and its types.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: noiseloom-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?.typescript(true);
    bindgen.omit_default_module_path(true).remove_name_section(true).demangle(false);
    Ok(bindgen.generate(folder)?)
}
