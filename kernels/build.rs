//! Tells the crate when it is not optimised. Such a build gives every inlined temporary a place of
//! its own on the stack, and a kernel on dual numbers has megabytes of them.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimized");
    }
}
