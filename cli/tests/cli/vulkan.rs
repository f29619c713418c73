//! The Vulkan back end. These tests need a driver, which may be a software one.

use noiseloom::vulkan::{DeviceKind, Gpu};
use noiseloom::{Lod, Plane, Stack};

use crate::support::{Folder, refusal};

#[test]
fn vulkan_writes_the_same_files_as_simd() {
    let folder = Folder::new();
    for command in [
        "render world.toml --size 37x19x11 --origin -5,2,2000000500 FLAGS -o a.f32",
        "render climate.toml --output moisture --set sea_level=9 --seed 4 --step 30 --size 50x40 FLAGS -o a.npy",
        "render islands.toml --size 64x48 --step 20 --colormap terrain --shade FLAGS -o a.png",
        "terrain terrain.toml --step 8 --origin 0,-64,0 --height 64 --amplitude 96 FLAGS -o a.bricks",
        "render blocks.toml --size 20x70x9 --origin 780,-30,0 --ids u8 FLAGS -o a.npy",
        "mesh strata.toml --size 20x40x9 --step 3 --origin -9,-60,2000000500 FLAGS -o a.glb",
        "scatter climate.toml --spacing 3 --size 50x40 --density moisture FLAGS -o a.csv",
        "scatter strata.toml --spacing 3 --size 30x120x30 --origin 0,-60,0 FLAGS -o a.csv",
    ] {
        let [vulkan, simd] = ["--backend vulkan", "--backend simd"]
            .map(|flags| folder.make(&command.replace("FLAGS", flags)));
        assert!(vulkan == simd, "{command}");
    }
}

#[test]
fn export_writes_the_artifact_and_the_shaders_of_the_library() {
    let folder = Folder::new();
    let stack = folder.stack("climate.toml").with_seed(4).with_param("sea_level", 9.0).unwrap();
    let make =
        |flags| folder.make(&format!("export climate.toml --seed 4 --set sea_level=9 {flags}"));
    let bytes = |words: Vec<u32>| Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
    assert!(make("-o a.spv") == bytes(stack.to_spirv::<3>().unwrap()));
    let map = stack.output("height").unwrap().with_plane(Plane::Xz).with_lod(Lod::Spacing(8.0));
    assert!(
        make("--output height --plane xz --lod 8 -o a.spv") == bytes(map.to_spirv::<2>().unwrap())
    );

    let artifact = make("--output height --plane xz --lod 8 -o a.noiseloom");
    assert!(artifact == map.to_artifact().unwrap());
    assert_eq!(Stack::from_artifact(&artifact).unwrap().param("sea_level").unwrap(), 9.0);

    let pair = Stack::from_artifact(&make("--output moisture --material height -o a.noiseloom"));
    assert!(pair.unwrap().output_names().eq(["moisture", "height"]));
}

#[test]
fn the_first_device_is_listed_and_passes_verify() {
    let (folder, devices) = (Folder::new(), Gpu::devices().unwrap());
    assert!(folder.run("devices").0.contains(&format!("Vulkan device 0: {}", devices[0])));
    assert!(folder.run("verify --device 0").0.starts_with(&format!("{}: passed", devices[0])));
    assert!(refusal(&mut folder.command("verify --device 99")).contains("no Vulkan device 99"));
}

#[test]
fn bench_splits_a_devices_time_and_never_calls_software_a_gpu() {
    let (folder, devices) = (Folder::new(), Gpu::devices().unwrap());
    let rows = folder.bench("terrain.toml --terrain --side 8 --chunks 6 --backend vulkan");
    assert_eq!(rows.len(), devices.len());
    for (row, device) in rows.iter().zip(&devices) {
        assert!(row["backend"] == "vulkan" && row["device"] == device.to_string(), "{row}");
        assert_eq!(row["software"], device.kind == DeviceKind::Software);
        assert!(row["compile_seconds"].as_f64() > Some(0.0), "{row}");
        assert!(row["readback_seconds"].as_f64() <= row["seconds"].as_f64(), "{row}");
        assert_eq!(row["crossover"]["sizes"][0]["samples"], 512);
    }
    let table = folder.run("bench fbm-value.toml --size 8x8x8 --device 0").0;
    for part in ["shader compilation", "device time", "readback", "beat"] {
        assert!(table.contains(part), "{table}");
    }
    assert!(devices[0].kind != DeviceKind::Software || !table.contains("GPU"), "{table}");
}
