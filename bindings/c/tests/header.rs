//! The committed header is what cbindgen makes of the source.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let source = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let (bindings, path) = (source.generate().unwrap(), folder.join("include/noiseloom.h"));
    if std::env::var_os("NOISELOOM_WRITE").is_some() {
        bindings.write_to_file(&path);
    }
    let mut current = Vec::new();
    bindings.write(&mut current);
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed.as_bytes() == current, "run `scripts/slow/c --write`");
}
