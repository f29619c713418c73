//! Block ids, meshes, rays and scattered points. A ray counts as a million samples, and a
//! square of the spacing as one.

use noiseloom::prelude::*;
use noiseloom::verify::Random;
use noiseloom::{Ground, Mesh, Ray, Region, Scatter, ScatteredPoints};

use crate::peers::{self, Fbm, PeerBasis};
use crate::worlds::{columns, each};
use crate::{Contender, Row, example, on_one_thread};

pub fn rows() -> Vec<Row> {
    [ids(), meshes(), rays(), scatter()].into_iter().flatten().collect()
}

/// The reference terrain as a density.
fn reference(lod: Lod) -> Stack {
    let terrain = example("terrain");
    let density = terrain.graph().node("field").unwrap() * 96.0 + 64.0 - y();
    on_one_thread(density).with_seed(terrain.seed()).with_lod(lod)
}

fn ids() -> Vec<Row> {
    let (blocks, regions) = (example("blocks"), columns(16, 64));
    let stacks = [
        ("overworld", example("overworld"), example("overworld")),
        ("blocks", blocks.clone(), blocks.clone()),
        ("blocks, against its density", blocks.clone(), blocks.output("density").unwrap()),
        ("nothing to skip", example("fbm-perlin"), example("fbm-perlin")),
    ];
    let row = |(name, stack, other): (&str, Stack, Stack)| {
        let (own, len) = (regions.clone(), regions[0].len());
        let fill = move |ids: &mut Vec<u8>| {
            own.iter().for_each(|&it| _ = stack.fill_ids(ids, 256, it).unwrap())
        };
        Row {
            name: format!("ids {name}"),
            ours: Contender::new("noiseloom", len * regions.len(), move || vec![0; len], fill),
            against: each("fill", &other, &regions),
        }
    };
    stacks.map(row).into()
}

fn meshing(name: &str, stack: &Stack, regions: Vec<Region3>) -> Contender {
    let (stack, count, samples) =
        (stack.clone(), regions.len(), regions.iter().map(Region3::len).sum());
    let mesh = move |meshes: &mut Vec<Mesh>| stack.fill_meshes(meshes, &regions).unwrap();
    Contender::new(name, samples, move || vec![Mesh::default(); count], mesh)
}

fn meshes() -> Vec<Row> {
    let (stack, cube) = (reference(Lod::Auto), |x| Region3::new([x, -64.0, 0.0], [256; 3], 1.0));
    let chunk =
        |at: u32| cube(0.0).subregion([at / 64, at % 8, at / 8 % 8].map(|it| it * 32), [32; 3]);
    let fbm = Fbm { basis: PeerBasis::Simplex, dimensions: 3, octaves: 6, frequency: 0.003 };
    let peer = move |samples: &mut [f32]| assert!(peers::quick_mesh(&fbm, samples) > 1 << 15);
    let row = |(name, regions): (&str, _)| Row {
        name: format!("mesh 256³{name}"),
        ours: meshing("noiseloom", &stack, regions),
        against: Contender::filling("quick-noise and fast-surface-nets", 1 << 24, peer),
    };
    let elsewhere = (1..=8).map(|index| cube(f64::from(index) * 768.0)).collect();
    [
        ("", vec![cube(0.0)]),
        (", 8 other places", elsewhere),
        (", in chunks of 32³", (0..512).map(chunk).collect()),
    ]
    .map(row)
    .into()
}

/// Samples a ray every metre, in lists that fill the lanes, until it is under the ground.
fn march(stack: &Stack, &(origin, way): &([f64; 3], [f64; 3])) {
    const LIST: usize = 128;
    let is_under = |first: usize| {
        let at = |step: usize| [0, 1, 2].map(|it| origin[it] + way[it] * (first + step) as f64);
        let mut densities = [0.0; LIST];
        stack.fill_points(&mut densities, &std::array::from_fn::<_, LIST, _>(at)).unwrap();
        densities.iter().any(|&density| density > 0.0)
    };
    assert!((0..100_000).step_by(LIST).any(is_under));
}

/// The same, one sample at a time.
fn march_by_points(stack: &Stack, &(origin, way): &([f64; 3], [f64; 3])) {
    let at = |step: u32| [0, 1, 2].map(|it| origin[it] + way[it] * f64::from(step));
    assert!((0..100_000).any(|step| stack.sample(at(step)).unwrap() > 0.0));
}

fn rays() -> Vec<Row> {
    const EARTH: f64 = 6_371_000.0;
    let (planet, mut random) = (example("planet"), Random::new(1));
    let unit =
        |way: [f64; 3]| way.map(|part| part / way.iter().map(|it| it * it).sum::<f64>().sqrt());
    let ups = Vec::from_iter((0..64).map(|_| unit(random.vector(-1.0..1.0))));
    let ground =
        planet.ground_batch(&Ground::planet([0.0; 3], EARTH - 9e3..=EARTH + 9e3), &ups).unwrap();
    let mut rows = Vec::new();
    for (name, slant) in [("down", 0.0), ("at 45°", 1.0)] {
        let lines = Vec::from_iter(ups.iter().zip(&ground).map(|(up, hit)| {
            let (foot, level) = (hit.unwrap().position.to_f64(), unit([up[1], -up[0], 0.0]));
            (
                [0, 1, 2].map(|it| foot[it] + 1000.0 * up[it]),
                unit([0, 1, 2].map(|it| slant * level[it] - up[it])),
            )
        }));
        let in_lists: (&str, fn(&Stack, &_)) = ("a march in lists", march);
        for (way, tolerance, size, (against, march)) in [
            ("alone, against points", 1.0, 1, ("a march by points", march_by_points as _)),
            (
                "alone, tolerance 0.25, against points",
                0.25,
                1,
                ("a march by points", march_by_points as _),
            ),
            ("alone, against lists", 1.0, 1, in_lists),
            ("in a batch, against lists", 1.0, 64, in_lists),
        ] {
            let rays = Vec::from_iter(
                lines.iter().map(|&(from, way)| Ray::new(from, way, 1e5).tolerance(tolerance)),
            );
            let (ours, theirs, lines) = (planet.clone(), planet.clone(), lines.clone());
            let cast = move |(): &mut ()| {
                rays.chunks(size)
                    .for_each(|it| assert!(ours.raycast_batch(it).unwrap()[0].is_some()))
            };
            let step = move |(): &mut ()| lines.iter().for_each(|line| march(&theirs, line));
            rows.push(Row {
                name: format!("rays {name}, {way}"),
                ours: Contender::new("noiseloom", 64_000_000, || (), cast),
                against: Contender::new(against, 64_000_000, || (), step),
            });
        }
    }
    rows
}

fn scattering<const D: usize>(name: &str, stack: &Stack, region: Region<D>) -> Contender {
    let (stack, scatter) = (stack.clone(), Scatter::new(4.0));
    let squares = region.size()[0] as usize * region.size()[D - 1] as usize / 16;
    let fill = move |points: &mut [_; 1]| stack.fill_scatter(points, &scatter, &[region]).unwrap();
    Contender::new(name, squares, || [ScatteredPoints::default()], fill)
}

fn scatter() -> Vec<Row> {
    let (flat, hills) = (example("fbm-open-simplex2"), reference(Lod::Off));
    let square = |side| Region2::new([0.0; 2], [side; 2], 1.0);
    let land = |side| Region3::new([0.0, -64.0, 0.0], [side, 256, side], 1.0);
    vec![
        Row {
            name: "scatter a million points in a plane".into(),
            ours: scattering("noiseloom", &flat, square(6700)),
            against: scattering("100,000", &flat, square(2119)),
        },
        Row {
            name: "scatter 100,000 points on a surface".into(),
            ours: scattering("noiseloom", &hills, land(2000)),
            against: scattering("10,000", &hills, land(632)),
        },
    ]
}
