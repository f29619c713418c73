//! Whole worlds at scattered places, since what can be skipped depends on the place.

use noiseloom::Region;
use noiseloom::prelude::*;
use noiseloom::verify::Random;

use crate::terrain::generating;
use crate::{Contender, Row, example, peers};

/// Corners within ±20,000, on a grid of 32.
fn places(count: usize) -> Vec<[f64; 2]> {
    let mut random = Random::new(1);
    let mut along = || (random.between(-20_000.0..20_000.0) / 32.0).round() * 32.0;
    (0..count).map(|_| [along(), along()]).collect()
}

pub fn columns(side: u32, count: usize) -> Vec<Region3> {
    let column = |[x, z]: [f64; 2]| Region3::new([x, -64.0, z], [side, 384, side], 1.0);
    places(count).into_iter().map(column).collect()
}

pub fn squares(side: u32, count: usize) -> Vec<Region2> {
    places(count).into_iter().map(|origin| Region2::new(origin, [side; 2], 1.0)).collect()
}

/// Fills each region in turn, into the same buffer.
pub fn each<const D: usize>(name: &str, stack: &Stack, regions: &[Region<D>]) -> Contender {
    let (stack, regions, len) = (stack.clone(), regions.to_vec(), regions[0].len());
    let samples = len * regions.len();
    let fill = move |out: &mut [f32]| regions.iter().for_each(|&it| stack.fill(out, it).unwrap());
    Contender { samples, ..Contender::filling(name, len, fill) }
}

/// The peer's code for `len` samples, with so many times that as its scratch.
fn dense(len: usize, scratch: usize, fill: fn(&mut [f32], &mut [f32])) -> Contender {
    let fill = move |memory: &mut [f32]| {
        let (scratch, out) = memory.split_at_mut(scratch * len);
        fill(scratch, out);
    };
    Contender { samples: len, ..Contender::filling("quick-noise", (scratch + 1) * len, fill) }
}

fn against_no_skipping<const D: usize>(name: &str, stack: &Stack, regions: &[Region<D>]) -> Row {
    Row {
        name: format!("worlds {name}, skipping"),
        ours: each("noiseloom", stack, regions),
        against: each("no skipping", &stack.without_skipping().unwrap(), &regions[..2]),
    }
}

pub fn rows() -> Vec<Row> {
    let (overworld, biomes) = (example("overworld"), example("biomes"));
    let (narrow, wide, maps) = (columns(16, 64), columns(32, 16), squares(128, 64));
    let cubes = |column: &Region3| {
        Vec::from_iter((0..12).map(|y| column.subregion([0, 32 * y, 0], [32; 3])))
    };
    let chunks = Vec::from_iter(wide.iter().flat_map(cubes));
    let (painted, solid) = (
        Terrain::from_density().palette(vec![[0; 3]; 14]),
        overworld.outputs(&["filled", "block"]).unwrap(),
    );
    let (batched, regions) = (overworld.clone(), chunks.clone());
    let floats = Contender::filling("fill_batch", chunks.len() << 15, move |out| {
        batched.fill_batch(&mut Vec::from_iter(out.chunks_mut(1 << 15)), &regions).unwrap();
    });
    vec![
        Row {
            name: "worlds overworld".into(),
            ours: each("noiseloom", &overworld, &narrow),
            against: dense(narrow[0].len(), 7, peers::quick_overworld),
        },
        Row {
            name: "worlds biomes".into(),
            ours: each("noiseloom", &biomes, &maps),
            against: dense(maps[0].len(), 2, peers::quick_biomes),
        },
        against_no_skipping("overworld", &overworld, &narrow),
        against_no_skipping("overworld-40", &example("overworld-40"), &narrow),
        against_no_skipping(
            "overworld's height",
            &overworld.output("height").unwrap(),
            &squares(256, 16),
        ),
        against_no_skipping("biomes", &biomes, &maps),
        Row {
            name: "worlds bricks, against the same chunks".into(),
            ours: generating("noiseloom", &solid, painted.clone(), &chunks),
            against: floats,
        },
        Row {
            name: "worlds bricks, against whole columns".into(),
            ours: generating("noiseloom", &solid, painted, &chunks),
            against: each("fill", &overworld, &wide),
        },
    ]
}
