//! An artifact serves wherever a stack file does.

use std::fs;

use crate::support::{Folder, refusal, repository};

/// A folder with an artifact of release 1.0, and the file that it came from.
fn folder() -> Folder {
    let folder = Folder::new();
    for name in ["exported.toml", "exported.noiseloom"] {
        fs::copy(repository().join("tests/released/1.0").join(name), folder.path(name)).unwrap();
    }
    folder
}

#[test]
fn every_command_gives_what_it_gives_for_the_stack_file() {
    let (folder, files) = (folder(), ["exported.toml", "exported.noiseloom"]);
    for (command, rest) in [
        ("render", "--size 9x8x7 --seed 3 --set height=70 -o a.npy"),
        ("render", "--size 9x8 --output material --step 5 -o a.npy"),
        ("terrain", "--side 16 --origin 0,-8,0 -o a.bricks"),
        ("mesh", "--size 16x16x16 --origin 0,-8,0 -o a.glb"),
        ("scatter", "--spacing 2 --size 16x16 --output material -o a.csv"),
        ("export", "-o a.glsl"),
    ] {
        let [file, artifact] = files.map(|name| folder.make(&format!("{command} {name} {rest}")));
        assert!(file == artifact, "{command} {rest}");
    }
    let [file, artifact] = files.map(|name| folder.run(&format!("explain {name}")).0);
    assert_eq!(file, artifact);
    let [file, artifact] = files.map(|name| folder.bench(&format!("{name} --size 8x8")).len());
    assert!(file > 0 && file == artifact);
}

#[test]
fn an_artifact_that_is_missing_damaged_or_text_is_refused_by_name() {
    let folder = folder();
    fs::write(folder.path("cut.noiseloom"), &folder.read("exported.noiseloom")[..900]).unwrap();
    fs::write(folder.path("text.NOISELOOM"), folder.read("exported.toml")).unwrap();
    for (name, cause) in [
        ("none.noiseloom", "cannot read"),
        ("cut.noiseloom", "damaged"),
        ("text.NOISELOOM", "not a Noiseloom artifact"),
    ] {
        let message = refusal(&mut folder.command(&format!("render {name} -o a.npy")));
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}
