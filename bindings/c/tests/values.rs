//! `values.txt` holds hashes of what the Rust API gives. `scripts/slow/c` and `scripts/slow/csharp`
//! make the same requests from C, C++ and C#, and must print the same lines.

use std::path::Path;

use noiseloom::prelude::*;
use noiseloom::{Error, Ground, Hit, MeshRegion, Ray, Region, Rings, Scatter, ScatteredPoints};

/// Lines of a name and the 64-bit FNV-1a hash of the numbers that were added before it.
#[derive(Default)]
struct Lines {
    bytes: Vec<u8>,
    text: String,
}

impl Lines {
    fn add<T: bytemuck::Pod>(&mut self, numbers: &[T]) -> &mut Self {
        self.bytes.extend(bytemuck::cast_slice(numbers));
        self
    }

    fn end(&mut self, name: &str) {
        assert!(self.bytes.iter().any(|&byte| byte != 0), "{name} shows nothing");
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.text +=
            &format!("{name} {:016x}\n", self.bytes.drain(..).fold(0xcbf2_9ce4_8422_2325, step));
    }

    fn field<const D: usize>(&mut self, stack: &Stack, region: Region<D>) -> &mut Self {
        let mut values = vec![0.0; region.len()];
        stack.fill(&mut values, region).unwrap();
        self.add(&values)
    }

    fn outputs<const D: usize>(&mut self, stack: &Stack, region: Region<D>) -> &mut Self {
        let mut values = vec![vec![0.0; region.len()]; stack.output_names().len()];
        stack.fill_outputs(&mut values, region).unwrap();
        self.add(&values.concat())
    }

    fn hits(&mut self, hits: Vec<Option<Hit>>) -> &mut Self {
        for hit in hits {
            self.add(&[hit.map_or(0u32, |hit| if hit.enters { 1 } else { 2 })]);
            if let Some(hit) = hit {
                self.add(&hit.position.to_f64()).add(&[hit.distance]).add(&hit.normal);
            }
        }
        self
    }

    fn points<const D: usize>(&mut self, points: ScatteredPoints<D>) -> &mut Self {
        for point in points.iter() {
            self.add(&point.position.to_f64())
                .add(&[point.id])
                .add(&point.normal)
                .add(point.values);
        }
        self.add(points.words())
    }
}

fn folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests"))
}

fn world() -> Stack {
    Graph::load(folder().join("world.toml")).unwrap().compile().unwrap()
}

fn cube(x: i32) -> Region3 {
    Region3::new([f64::from(x) * 16.0, -8.0, 0.0], [16; 3], 1.0)
}

fn stacks(lines: &mut Lines, world: &Stack) -> Result<(), Error> {
    let changed = world.with_seed(u64::MAX - 1).with_param("lift", 2.5)?;
    let changed = changed.with_lod(Lod::Spacing(4.0)).with_plane(Plane::Yz);
    lines.field(&changed, Region2::chunk([0, 1], 8, 1.0)).end("settings");
    lines.outputs(&world.outputs(&["forest", "density"])?, cube(0)).end("chosen");
    lines.outputs(&world.value_and_gradient()?, cube(0)).end("gradient");
    lines.field(&world.with_seed(3), cube(1)).end("imported");
    let artifact = std::fs::read(folder().join("../../../tests/released/1.0/exported.noiseloom"));
    lines.field(&Stack::from_artifact(&artifact.unwrap())?, cube(0)).end("artifact");

    lines.add(&world.shader_constants(cube(-2))?).end("shader constants");

    let noise = Noise::perlin().frequency(0.125).fbm(2).lod(false);
    let grid = Data::new("grid", [2, 2]).spacing([16.0; 3]);
    let blend =
        layers([Layer::new(noise), Layer::new(grid).amplitude(world.graph().node("forest")?)]);
    let built = Graph::builder().output("blend", blend).compile()?.with_lod(Lod::Spacing(8.0));
    lines.field(&built.with_data("grid", &[-1.0, 0.5, 0.25, 1.0])?, cube(0)).end("built");
    Ok(())
}

fn fields(lines: &mut Lines, world: &Stack) -> Result<(), Error> {
    lines.add(&[world.sample([1.5, -2.25])?, world.sample([2e9, 0.5, -7.1])?]).end("samples");
    lines.field(world, Region2::chunk_at_level([-300_000_000, 5], 32, 0.1, 1)).end("far chunk");
    let steps = Region3::with_steps([0.5, -3.0, 9.0], [7, 5, 3], [4.0, 5.0, 6.0]);
    lines.field(world, steps.padded(1).with_lod(Lod::Auto)).end("steps");
    lines.outputs(world, cube(-1)).outputs(world, steps).end("batch");

    let points = [[1.0, 2.0, 3.0], [-4.5, 0.25, 1e9]];
    let mut values = [[0.0; 2]; 3];
    world.fill_points(&mut values[0], &points)?;
    world.fill_points(&mut values[1], &[[0.1f32, 2.0], [3.0, -4.0]])?;
    lines.add(&values[..2]).end("points");
    world.fill_points_outputs(&mut values, &points)?;
    lines.add(&values);
    world.fill_points_with(&mut values, &points, &[("lift", &[-3.0, 7.0])])?;
    lines.add(&values).end("point outputs");
    Ok(())
}

fn voxels(lines: &mut Lines, world: &Stack) -> Result<(), Error> {
    let (blocks, mut ids) = (world.output("block")?, vec![0u8; 8 * 72 * 8]);
    let column = |x| Region3::new([x, -40.0, 0.0], [8, 72, 8], 1.0);
    let mut sections = Vec::new();
    for x in [0.0, 8.0] {
        let own = blocks.fill_ids(&mut ids, 3, column(x))?;
        sections.extend(own.iter().map(|id| id.map_or(u32::MAX, u32::from)));
        lines.add(&ids);
    }
    lines.add(&sections).end("ids8");
    let mut wide = vec![0u16; ids.len()];
    world.fill_ids(&mut wide, 1000, column(0.0))?;
    lines.add(&wide).end("ids16");

    let palette = Terrain::from_density().sky(9).palette([[1, 2, 3], [4, 5, 6]]);
    let plain = Terrain::new().amplitude(0.5).height(2.0).vertical_scale(0.25).color([7, 8, 9]);
    for (terrain, x) in [(&palette, 0), (&palette, 1), (&plain, 0)] {
        let bricks = world.terrain(terrain, cube(x))?;
        let cell = bricks.cell([1, 0, 3]).unwrap();
        lines.add(bricks.words()).add(&[bricks.state() as u32, cell.material(), cell.light]);
        lines.add(&bricks.color(cell.material()).unwrap());
    }
    lines.end("bricks");
    Ok(())
}

fn surfaces(lines: &mut Lines, world: &Stack) -> Result<(), Error> {
    let seam = MeshRegion::new(cube(1)).with_coarser(|way| way == [1, 0, 0]);
    for mesh in [world.mesh(cube(0))?, world.mesh(seam)?] {
        lines.add(mesh.vertices()).add(mesh.indices()).add(&mesh.origin());
    }
    lines.end("meshes");
    let chunks = Rings::new(4, 0.3, 2).around([5.0, 0.0, -3.0])?;
    for chunk in chunks.into_iter().step_by(7) {
        lines.add(world.mesh(chunk)?.vertices());
    }
    lines.end("rings");

    let rays = [
        Ray::new([1.0, 20.0, 2.0], [0.5, -1.0, 0.0], 60.0),
        Ray::new([1.0, -20.0, 2.0], [0.0, 1.0, 0.25], 60.0).tolerance(3.0),
        Ray::new([1.0, 20.0, 2.0], [0.0, 1.0, 0.0], 60.0),
    ];
    lines.hits(world.raycast_batch(&rays)?).end("rays");
    let points = [[3.0, 0.0, 4.0], [-9.0, 5.0, 2.0]];
    lines.hits(world.ground_batch(&Ground::flat(-10.0..=10.0), &points)?);
    let planet = Ground::planet([0.0, -100.0, 0.0], 80.0..=120.0).tolerance(2.0);
    lines.hits(world.ground_batch(&planet, &points)?).end("ground");

    let trees = Scatter::new(2.0).seed(5).density("forest");
    lines.points(world.scatter(&trees, cube(0))?).end("scatter3");
    lines
        .points(world.scatter(&Scatter::new(3.0), Region2::chunk([1, 0], 16, 1.0))?)
        .end("scatter2");
    Ok(())
}

fn check(lines: Lines, file: &str) {
    let path = folder().join(file);
    if std::env::var_os("NOISELOOM_WRITE").is_some() {
        std::fs::write(&path, &lines.text).unwrap();
    }
    assert_eq!(lines.text, std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
}

#[test]
fn the_values_that_other_languages_must_give_are_those_of_rust() {
    let (mut lines, world) = (Lines::default(), world());
    for part in [stacks, fields, voxels, surfaces] {
        part(&mut lines, &world).unwrap();
    }
    check(lines, "values.txt");
}

#[test]
fn the_files_that_the_examples_must_write_are_those_of_rust() {
    let mut lines = Lines::default();
    let hills = Noise::open_simplex2().frequency(0.01).fbm(5) * 80.0;
    let map = Region2::new([0.0; 2], [128; 2], 2.0);
    lines.field(&hills.compile().unwrap().with_seed(1337), map).end("heightmap.f32");
    for x in 0..4 {
        let mesh = world().mesh(Region3::new([f64::from(x) * 32.0, -16.0, 0.0], [32; 3], 1.0));
        lines.add(&mesh.unwrap().to_bytes());
    }
    lines.end("chunks.bin");
    check(lines, "examples.txt");
}
