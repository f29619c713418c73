//! Bad input gets one message that names the cause, and changes no file.

use std::fs;

use crate::support::{Folder, refusal};

const BAD_COMMANDS: &[(&str, &str)] = &[
    ("render missing.toml -o old.png", "missing.toml: cannot read"),
    ("render . -o old.png", "cannot read"),
    ("render missing.toml --watch -o old.png", "cannot watch missing.toml"),
    ("render old.png -o old.f32", "old.png, line 1"),
    ("render climate.toml -o old.jpg", "must end in one of .png, .r16"),
    ("render climate.toml -o nowhere/a.png", "nowhere/a.png: its folder does not exist"),
    ("render climate.toml -o folder.png", "folder.png: it exists, and is not a file"),
    (
        "render climate.toml --output snow -o old.png",
        "no output \"snow\"; it has \"height\", \"moisture\"",
    ),
    ("render climate.toml --set sea=1 -o old.png", "no parameter \"sea\""),
    ("render climate.toml --set sea_level=41 -o old.png", "from -40 to 40, not 41"),
    ("render climate.toml --set sea_level=1,5 -o old.png", "a point, not a comma"),
    ("render climate.toml --set sea_level -o old.png", "NAME=VALUE"),
    ("render climate.toml --seed -1 -o old.png", "'-1' for '--seed"),
    ("render climate.toml --size 0x4 -o old.png", "each from 1 to"),
    ("render climate.toml --size -4x4 -o old.png", "not \"-4\""),
    ("render climate.toml --size 512 -o old.png", "WxH or WxHxD"),
    ("render climate.toml --size 99999999999x1 -o old.f32", "each from 1 to"),
    ("render climate.toml --size 4x4x4 -o old.png", "one sample thick"),
    ("render climate.toml --size 1000001x1 -o old.png", "at most 1000000"),
    ("render climate.toml --size 4294967295x4294967295x4294967295 -o old.f32", "--size: a region"),
    ("render climate.toml --step 0 -o old.png", "--step: a step must be"),
    ("render climate.toml --step -1 -o old.png", "not -1"),
    ("render climate.toml --step nan -o old.png", "not a number"),
    ("render climate.toml --origin 1 -o old.png", "two or three numbers"),
    ("render climate.toml --origin 1,2,3 -o old.png", "--size 512x512x1"),
    ("render climate.toml --origin 2147483600,0 -o old.png", "outside the valid range"),
    ("render climate.toml --size 4294967295x1 -o old.png", "--size and --step"),
    ("bench terrain.toml --terrain --side 8 --origin 0,-2147483600,0", "32 chunks below"),
    ("render climate.toml --origin -2147483648,0 --shade -o old.png", "one more sample"),
    ("render climate.toml --size 4x4x1 --plane xz -o old.png", "--plane needs a 2D region"),
    ("render climate.toml --lod -1 -o old.png", "off, auto"),
    ("render climate.toml --lod -.5 -o old.png", "off, auto"),
    ("render climate.toml --lod 0,5 -o old.png", "a point, not a comma"),
    ("render climate.toml --seed 1e3 -o old.png", "a whole number from 0 to"),
    ("render climate.toml -o locked.png", "locked.png: it is read-only"),
    ("render old.png -o old.png", "it is the stack file"),
    ("terrain old.png -o ./old.png", "it is the stack file"),
    ("export strata.toml --material ore -o new.glsl", "--material: the stack has no output"),
    ("render climate.toml --range 1,1 -o old.png", "the lower one first"),
    ("render climate.toml --range 0,1e39 -o old.png", "too large"),
    ("render climate.toml --range 0,1 -o old.f32", "--range is for"),
    ("render climate.toml --shade -o old.f32", "--shade is for .png"),
    ("render climate.toml --height-scale 2 -o old.png", "--shade"),
    ("render climate.toml --threads 0 -o old.png", "1..=1024"),
    ("render climate.toml --backend simd --device 0 -o old.png", "another --backend"),
    ("render climate.toml --instruction-set mmx -o old.png", "expected one of scalar"),
    ("render fine.toml --size 4096x2048 --step 1000 -o old.f32", "fine.toml: noise \"n\": octave"),
    ("terrain terrain.toml --side 48 -o old.bricks", "a power of two from 8 to 256"),
    ("terrain terrain.toml --height inf -o old.bricks", "--height"),
    ("terrain terrain.toml --height 1000000001 -o old.bricks", "the nearest one is 1000000000\n"),
    ("explain terrain.toml --terrain --height -1000000.1", "the nearest one is -1000000.125\n"),
    ("render world.toml -o old.png", "would be flat"),
    ("render climate.toml --flip -o old.f32", "--flip is for .png"),
    ("render climate.toml --plane xz --y-up -o old.f32", "in the plane xz; use --plane"),
    ("render climate.toml --size 4x1x4 --y-up -o old.png", "one sample thick along y"),
    ("render climate.toml --y-up --flip -o old.png", "cannot be used with"),
    ("render climate.toml --colormap ids --range 0,9 -o old.png", "takes no --range"),
    ("render climate.toml --colormap ids --shade -o old.png", "takes no --shade"),
    ("terrain terrain.toml --palette 123456,+12345 -o old.bricks", "six hex digits"),
    ("terrain terrain.toml --palette 123456,654321 -o old.bricks", "needs a second output"),
    ("terrain strata.toml --material material -o old.bricks", "--palette"),
    ("terrain strata.toml --palette 123456 --material ore -o old.bricks", "no output \"ore\""),
    ("terrain terrain.toml -o old.f32", "one of .bricks, .png"),
    ("render blocks.toml --ids u8 -o old.png", "--ids is for .npy"),
    ("render blocks.toml --palette 4 -o old.npy", "--ids"),
    ("render blocks.toml --ids u8 --palette 257 -o old.npy", "--palette: a palette of u8 ids"),
    ("render blocks.toml --ids u16 --palette 65537 -o old.npy", "1 to 65536 entries, not 65537"),
    ("render blocks.toml --ids u16 --palette 0 -o old.npy", "entries, not 0"),
    ("render climate.toml --ids u16 -o old.npy", "the output \"height\" has the value -"),
    ("mesh caves.toml -o old.f32", "one of .glb, .png"),
    ("mesh caves.toml --size 8x8 -o old.glb", "expected WxHxD"),
    ("mesh caves.toml --size 2049x1x1 -o old.glb", "--size: a mesh's region may have at most 2048"),
    ("mesh caves.toml --size 1024x1024x1024 -o old.png", "--size: a mesh's region"),
    ("mesh caves.toml --size 8x8x8 --origin 2147483640,0,0 -o old.glb", "--origin"),
    ("mesh caves.toml --plane xz -o old.glb", "--plane needs a 2D region"),
    ("mesh caves.toml --output snow -o old.glb", "--output: the stack has no output"),
    ("mesh fine.toml --origin 2e9,0,0 -o old.glb", "fine.toml: noise \"n\": octave"),
    ("scatter caves.toml -o old.csv", "--spacing"),
    ("scatter caves.toml --spacing 4 -o old.png", "one of .csv"),
    ("scatter caves.toml --spacing 0 -o old.csv", "--spacing: the spacing must be"),
    ("scatter caves.toml --spacing -1 -o old.csv", "--spacing: the spacing must be"),
    ("scatter caves.toml --spacing 0.001 -o old.csv", "--size and --spacing: a region"),
    ("scatter caves.toml --spacing 4 --density snow -o old.csv", "--density: the stack has no"),
    ("scatter caves.toml --spacing 4 --size 8x8x8 --density rock -o old.csv", "--density: "),
    ("bench caves.toml --ids u8 --size 8x8", "--ids needs a 3D region"),
    ("bench caves.toml --scatter 0", "the spacing must be"),
    ("bench caves.toml --mesh --terrain", "cannot be used with"),
    ("bench caves.toml --mesh --amplitude 2", "cannot be used with"),
    ("bench caves.toml --chunks 2", "--mesh"),
    ("bench terrain.toml --size 4096x4096x4096", "--size: a benchmark has at most"),
    ("bench terrain.toml --terrain --chunks 4294967295", "--chunks: a benchmark has at most"),
    ("bench terrain.toml --places 8 --reach 4294967295", "--reach: "),
    ("bench terrain.toml --terrain --chunks 4 --places 8", "4 chunks cannot cover 8 places"),
    ("bench terrain.toml --terrain --height 1e6", "cross the surface"),
    ("export terrain.toml -o old.png", "one of .noiseloom, .glsl, .wgsl, .hlsl, .spv"),
    ("export terrain.toml --compute -o new.spv", "--compute needs a .glsl, .wgsl or .hlsl file"),
    ("export terrain.toml --prefix a;b -o new.glsl", "--prefix: the prefix \"a;b\""),
    ("export terrain.toml --prefix a -o new.spv", "--prefix needs"),
    ("explain terrain.toml --side 8", "--terrain"),
    ("verify --backend scalar", "scalar is the reference"),
];

#[test]
fn bad_input_is_named_and_leaves_every_file_as_it_was() {
    let folder = Folder::new();
    let outputs = [
        "old.png",
        "old.f32",
        "old.jpg",
        "old.bricks",
        "old.npy",
        "old.glb",
        "old.csv",
        "locked.png",
    ];
    outputs.iter().for_each(|name| fs::write(folder.path(name), "kept").unwrap());
    let mut permissions = fs::metadata(folder.path("locked.png")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("locked.png"), permissions).unwrap();
    fs::create_dir(folder.path("folder.png")).unwrap();
    let fine = "version = 1\noutput = 'n'\nnodes.n = { type = 'noise', frequency = 1000 }";
    fs::write(folder.path("fine.toml"), fine).unwrap();
    let names = folder.names();
    for (arguments, cause) in BAD_COMMANDS {
        let message = refusal(&mut folder.command(arguments));
        assert!(message.contains(cause), "{arguments}: {message}");
        assert!(outputs.iter().all(|name| folder.read(name) == b"kept"), "{arguments}");
        assert_eq!(folder.names(), names, "{arguments}");
    }
}

#[test]
fn a_fault_in_a_stack_file_is_shown_in_its_line() {
    let folder = Folder::new();
    let text = "version = 1\noutput = 'ö'\n[nodes.'ö']\ntype = 'noise'\nfrequncy = 1\n";
    for text in [text.into(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        fs::write(folder.path("a.toml"), text).unwrap();
        let message = refusal(&mut folder.command("explain a.toml"));
        assert!(message.starts_with("error: a.toml, line 5, column 1: unknown key"), "{message}");
        assert!(message.contains("\"frequency\"") && message.contains("frequncy = 1"), "{message}");
    }
}

#[test]
fn a_stack_file_cut_off_anywhere_gets_a_message() {
    let folder = Folder::new();
    let text = "\u{feff}version = 1\r\n\toutput = \"é\"\n\n[nodes.\"é\"] # ☃\n";
    for end in 0..=text.len() {
        fs::write(folder.path("a.toml"), &text.as_bytes()[..end]).unwrap();
        assert!(refusal(&mut folder.command("explain a.toml")).starts_with("error: a.toml"));
    }
}

#[test]
fn a_message_stays_short_and_cannot_steer_the_terminal() {
    let (folder, long) = (Folder::new(), "ö".repeat(50_000));
    let check = |arguments: &str, cause: &str| {
        let message = refusal(&mut folder.command(arguments));
        assert!(message.len() < 1000 && message.contains(cause), "{message}");
        assert!(!message.contains(['\x1b', '\r', '\u{9b}', '\u{202e}']), "{message:?}");
    };
    for (line, cause) in [
        (format!("oops {}", "1 ".repeat(50_000)), "line 2"),
        (format!("'{long}' = 1"), "unknown key"),
        (format!("output = '{long}'"), "line 2"),
        (format!("{}oops = 1", "\t".repeat(390)), "unknown key"),
        ("oops \x1b[2J".into(), "line 2"),
        ("oops = 1\r#".into(), "line 2"),
        ("oops = 1 # \u{9b}2J".into(), "unknown key"),
        ("oops = 1 # \u{202e}".into(), "unknown key"),
    ] {
        fs::write(folder.path("a.toml"), format!("version = 1\n{line}")).unwrap();
        check("explain a.toml", cause);
    }
    check("explain \x1b[2J.toml", "\\u{1b}[2J.toml: cannot read");
    let palette = vec!["123456"; 256].join(",");
    check(
        &format!("terrain strata.toml --palette {palette} -o a.png"),
        "--palette has at most 255",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_memory_costs_threads_or_is_an_error_but_never_aborts() {
    let (folder, gibibyte) = (Folder::new(), "-v 1048576");
    let terrain = "terrain fbm-value.toml --side 128 --step 50 --vertical-scale 0";
    let expected = folder.make(&format!("{terrain} -o a.bricks"));
    for threads in [20, 1024] {
        let arguments = format!("{terrain} --threads {threads} -o b.bricks");
        let output = folder.limited(gibibyte, &arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && message.contains("room for 7 of"), "{message}");
        assert!(folder.read("b.bricks") == expected);
    }
    let message = refusal(&mut folder.limited(gibibyte, "bench terrain.toml --size 16384x16384"));
    assert!(message.contains("--size: there is not enough memory"), "{message}");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::new();
    for arguments in
        ["explain world.toml", "devices", "verify --backend simd", "bench terrain.toml --threads 1"]
    {
        let (_, writer) = std::io::pipe().unwrap();
        let output = folder.command(arguments).stdout(writer).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(141) && !message.contains("panic"), "{message}");
    }
}

#[test]
fn missing_vulkan_is_an_error_that_says_what_to_do() {
    let folder = Folder::new();
    let advice =
        if cfg!(feature = "vulkan") { "install a Vulkan driver" } else { "--features vulkan" };
    for arguments in [
        "render terrain.toml --backend vulkan -o a.png",
        "terrain terrain.toml --device 0 -o a.png",
        "bench terrain.toml --backend vulkan",
        "verify",
    ] {
        assert!(refusal(&mut folder.without_driver(arguments)).contains(advice), "{arguments}");
    }
    assert!(!folder.path("a.png").exists());
    // Exporting needs the compiler, and no driver.
    let mut export = folder.without_driver("export fbm-value.toml -o a.spv");
    match cfg!(feature = "vulkan") {
        true => assert!(export.output().unwrap().status.success()),
        false => assert!(refusal(&mut export).contains(advice)),
    }
    let listing = folder.without_driver("devices").output().unwrap();
    assert!(listing.status.success() && String::from_utf8_lossy(&listing.stdout).contains(advice));
}
