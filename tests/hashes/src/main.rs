//! Prints what it runs on, and then the value hashes, for `scripts/slow` to compare. It fails if
//! anything differs from the scalar reference.

mod agreement;
mod snapshot;

use noiseloom::{Error, InstructionSet};

fn main() -> Result<(), Error> {
    #[cfg(target_arch = "wasm32")]
    std::panic::set_hook(Box::new(|panic| print(&format!("{panic}\n"))));

    let chosen = snapshot::reference_terrain()?.instruction_set();
    print(&format!("{} with {}: {chosen}\n", std::env::consts::ARCH, extensions().join(" ")));
    let hashes = snapshot::hashes(chosen)?;
    print(&hashes);
    assert_eq!(snapshot::hashes(InstructionSet::Scalar)?, hashes, "the scalar reference differs");
    agreement::check_random_graphs()?;
    agreement::check_olsen_bytes()
}

/// The vector extensions that the portable lanes were built with, and those that the CPU adds.
fn extensions() -> Vec<&'static str> {
    let all = [
        ("neon", cfg!(target_feature = "neon")),
        ("simd128", cfg!(target_feature = "simd128")),
        ("sse2", cfg!(target_feature = "sse2")),
        #[cfg(target_arch = "x86_64")]
        ("sse3", is_x86_feature_detected!("sse3")),
        #[cfg(target_arch = "x86_64")]
        ("ssse3", is_x86_feature_detected!("ssse3")),
        #[cfg(target_arch = "x86_64")]
        ("sse4.1", is_x86_feature_detected!("sse4.1")),
        #[cfg(target_arch = "x86_64")]
        ("avx", is_x86_feature_detected!("avx")),
    ];
    all.into_iter().filter_map(|(name, present)| present.then_some(name)).collect()
}

#[cfg(not(target_arch = "wasm32"))]
fn print(text: &str) {
    print!("{text}");
}

/// This target has no standard output, so `run.mjs` lends one.
#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "an import from JavaScript")]
fn print(text: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn print(start: *const u8, len: usize);
    }
    // SAFETY: the host only reads these bytes, and only during the call.
    unsafe { print(text.as_ptr(), text.len()) }
}
