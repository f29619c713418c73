//! Tells the linker how engines load the shared library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // With a name of its own, a program does not record the path that it was linked from. The
    // library stays loaded because the threads of its pool never end.
    let flags = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "android" | "freebsd") => "-soname,libnoiseloom_c.so,-z,nodelete",
        Ok("macos" | "ios") => "-install_name,@rpath/libnoiseloom_c.dylib",
        _ => return,
    };
    println!("cargo::rustc-cdylib-link-arg=-Wl,{flags}");
}
