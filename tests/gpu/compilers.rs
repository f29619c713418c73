//! The compilers that engines give exported text to.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use noiseloom::ShaderLanguage;

/// The SPIR-V of a compute shader: through naga from WGSL, and else through Khronos's compiler.
pub fn spirv(language: ShaderLanguage, source: &str) -> Vec<u32> {
    match language {
        ShaderLanguage::Wgsl => through_naga(source),
        ShaderLanguage::Hlsl => through_glslang(source, &["-D", "-e", "main"]),
        _ => through_glslang(source, &[]),
    }
}

fn through_naga(source: &str) -> Vec<u32> {
    let module = naga::front::wgsl::parse_str(source);
    let module = module.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let facts = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    let facts = facts.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let options = naga::back::spv::Options { lang_version: (1, 3), ..Default::default() };
    naga::back::spv::write_vec(&module, &facts, &options, None).unwrap()
}

fn through_glslang(source: &str, flags: &[&str]) -> Vec<u32> {
    let folder = tempfile::tempdir().unwrap();
    let [text, module] = ["a.comp", "a.spv"].map(|name| folder.path().join(name));
    std::fs::write(&text, source).unwrap();
    let mut command = std::process::Command::new("glslangValidator");
    // Its optimiser, which it runs on HLSL, takes minutes on a long shader.
    let output = command.args(flags).args(["-V", "-Od"]).arg(&text).arg("-o").arg(&module).output();
    let output = output.expect("run scripts/install-test-deps");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    std::fs::read(module).unwrap().as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
