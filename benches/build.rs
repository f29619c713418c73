//! Builds the peers as a shared library with every advantage, which cannot leak into our side.

use std::env;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Clippy links nothing, and this build takes minutes.
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    if env::var_os("CLIPPY_ARGS").is_some() {
        return Ok(());
    }
    let out = env::var("OUT_DIR")?;
    let status = Command::new(env::var("CARGO")?)
        .args([
            "build",
            "--release",
            "--locked",
            "--manifest-path",
            "peers/Cargo.toml",
            "--target-dir",
            &out,
        ])
        .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-cpu=native")
        .status()?;
    if !status.success() {
        return Err("the peers did not build".into());
    }
    println!("cargo::rerun-if-changed=peers/src");
    println!("cargo::rerun-if-changed=peers/Cargo.toml");
    println!("cargo::rustc-link-search=native={out}/release");
    println!("cargo::rustc-link-lib=dylib=noiseloom_peers");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{out}/release");
    Ok(())
}
