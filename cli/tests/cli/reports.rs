//! The commands that print: explain, schema, devices, verify and bench.

use noiseloom::InstructionSet;
use noiseloom::prelude::*;
use serde_json::json;

use crate::support::Folder;

#[test]
fn explain_prints_the_librarys_explanation() {
    let folder = Folder::new();
    let stack = folder.stack("climate.toml").with_lod(Lod::Auto);
    let printed =
        |flags: &str| folder.run(&format!("explain climate.toml --lod auto --step 40 {flags}")).0;
    let (square, cube) = (Region2::chunk([0; 2], 8, 40.0), Region3::chunk([0; 3], 32, 40.0));
    assert_eq!(printed("").trim(), stack.explain(cube).unwrap().trim());
    assert_eq!(printed("--size 8x8").trim(), stack.explain(square).unwrap().trim());
    assert_eq!(
        printed("--terrain").trim(),
        stack.explain_terrain(&Terrain::new(), cube).unwrap().trim()
    );
}

#[test]
fn schema_prints_json_that_has_every_type_of_a_file() {
    let schema: serde_json::Value = serde_json::from_str(&Folder::new().run("schema").0).unwrap();
    assert_eq!(schema["$schema"], "http://json-schema.org/draft-07/schema#");
    for it in noiseloom::catalogue::node_types().iter().filter(|it| it.name != "param") {
        assert_eq!(schema["definitions"][format!("node_{}", it.name)]["description"], it.help);
    }
}

#[test]
fn every_instruction_set_is_listed_and_passes_verify() {
    let folder = Folder::new();
    let (devices, verdicts) = (folder.run("devices").0, folder.run("verify --backend simd").0);
    assert_eq!(verdicts.lines().count(), InstructionSet::available().count() - 1);
    for set in InstructionSet::available().skip(1) {
        assert!(devices.contains(&set.to_string()), "{devices}");
        assert!(verdicts.contains(&format!("{set}: passed")), "{verdicts}");
    }
}

#[test]
fn bench_has_a_row_for_each_instruction_set_on_one_thread_and_on_all() {
    let folder = Folder::new();
    let mut command = folder.command("bench fbm-value.toml --size 24x10 --json");
    let output = command.env("RAYON_NUM_THREADS", "3").output().unwrap();
    let rows: Vec<serde_json::Value> = serde_json::from_slice(&output.stdout).unwrap();
    let cpu = rows.iter().filter(|row| row["backend"] != "vulkan");
    let found: Vec<_> =
        cpu.map(|row| json!([row["backend"], row["device"], row["threads"]])).collect();
    let expected = InstructionSet::available().flat_map(|set| {
        let backend = if set == InstructionSet::Scalar { "scalar" } else { "simd" };
        [1, 3].map(|threads| json!([backend, set.to_string(), threads]))
    });
    assert_eq!(found, expected.collect::<Vec<_>>());
    for row in rows {
        let [rate, seconds] =
            ["samples_per_second", "seconds"].map(|key| row[key].as_f64().unwrap());
        assert_eq!((rate * seconds).round(), 24.0 * 10.0);
    }
}

#[test]
fn a_benchmark_over_places_counts_the_samples_of_all() {
    let rows =
        Folder::new().bench("biomes.toml --size 8x4 --places 5 --backend scalar --threads 1");
    assert_eq!([&rows[0]["places"], &rows[0]["samples"]], [5, 5 * 8 * 4]);
}

#[test]
fn no_skip_leaves_nothing_out_and_gives_the_same_values() {
    let folder = Folder::new();
    assert!(folder.run("explain biomes.toml").0.contains("only it needs"));
    assert!(!folder.run("explain biomes.toml --no-skip").0.contains("only it needs"));
    let render =
        |flag| folder.make(&format!("render biomes.toml --size 64x64 --step 90 {flag} -o a.f32"));
    assert_eq!(render(""), render("--no-skip"));
}

#[test]
fn backend_and_threads_narrow_a_benchmark() {
    let folder = Folder::new();
    let rows = folder.bench("terrain.toml --size 8x8 --backend simd --threads 3");
    assert_eq!(rows.len(), InstructionSet::available().count() - 1);
    assert!(rows.iter().all(|row| row["backend"] == "simd" && row["threads"] == 3));

    let rows =
        folder.bench("terrain.toml --terrain --side 8 --chunks 5 --backend scalar --threads 1");
    let [row] = &rows[..] else { panic!("{rows:?}") };
    let [samples, chunks] =
        ["samples_per_second", "chunks_per_second"].map(|key| row[key].as_f64().unwrap());
    assert_eq!((samples / chunks).round(), 512.0);
    assert_eq!(json!([row["size"], row["chunks"], row["samples"]]), json!(["8x8x8", 5, 5 * 512]));
}

#[test]
fn a_benchmark_counts_the_cells_triangles_and_points_that_it_makes() {
    let folder = Folder::new();
    folder.expression("floor.toml", "2.5 - y");
    let row =
        |flags| folder.bench(&format!("floor.toml {flags} --backend scalar --threads 1")).remove(0);
    assert_eq!(row("--ids u16 --size 8x4x2 --places 3")["samples"], 3 * 64);
    let meshes = row("--mesh --side 8 --chunks 3");
    assert_eq!([&meshes["chunks"], &meshes["triangles"]], [3, 3 * 8 * 8 * 2]);

    let (stack, scatter) = (folder.stack("floor.toml"), noiseloom::Scatter::new(2.0));
    let in_plane = stack.scatter(&scatter, Region2::chunk([0; 2], 20, 1.0)).unwrap();
    assert_eq!(row("--scatter 2 --size 20x20")["points"], in_plane.len());
    let on_surface = stack.scatter(&scatter, Region3::chunk([0; 3], 20, 1.0)).unwrap();
    assert_eq!(row("--scatter 2 --size 20x20x20")["points"], on_surface.len());
}
