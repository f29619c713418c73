//! The nodes that worlds are made of, each against doing without it.

use noiseloom::prelude::*;
use noiseloom::verify::{Random, with_random_data};

use crate::terrain::generating;
use crate::worlds::{columns, each, squares};
use crate::{Contender, Row, example, on_one_thread, standard};

/// The heights of biomes that are spread evenly over the overworld's climate, with its noise.
fn biomes(count: u64, width: f64) -> Stack {
    let map = |seed, frequency| Noise::open_simplex2().seed(seed).frequency(frequency).fbm(4);
    let mut random = Random::new(count);
    let place = |index: u64| {
        let columns = (count as f64).sqrt().ceil() as u64;
        let cell = [(index % columns, columns), (index / columns, count.div_ceil(columns))];
        cell.map(|(at, of)| 1.2 * (at as f64 + random.between(0.2..0.8)) / of as f64 - 0.6)
    };
    let biomes = Biomes::new([map(0, 0.0007), map(1, 0.0009)], (0..count).map(place)).width(width);
    on_one_thread(biomes.blend((0..count).map(|biome| map(2 + biome, 0.01) * 9.0 + biome as f64)))
}

pub fn rows() -> Vec<Row> {
    let row = |name: &str, ours, against| Row { name: format!("authoring {name}"), ours, against };
    let (maps, tall) = (squares(128, 64), columns(16, 64));
    let by_hand = concat!(env!("CARGO_MANIFEST_DIR"), "/overworld-by-hand.toml");
    let by_hand = on_one_thread(Graph::load(by_hand).unwrap());
    let mut rows = vec![row(
        "overworld",
        each("noiseloom", &example("overworld"), &tall),
        each("written by hand", &by_hand, &tall),
    )];
    // At one width, a sample has more biomes to blend the closer they lie.
    for (name, widths) in [
        ("picked", [0.0; 2]),
        ("blended over a fifth of their spacing", [0.03, 0.085]),
        ("blended over 0.1", [0.1; 2]),
    ] {
        let [many, few] = [(64, widths[0]), (8, widths[1])]
            .map(|(count, width)| each(&format!("{count} biomes"), &biomes(count, width), &maps));
        rows.push(row(&format!("biomes, {name}"), many, few));
    }

    let simplex = Noise::open_simplex2().frequency(0.003).fbm(6);
    let [coarse, plain] = [simplex.interpolate([4.0, 8.0, 4.0]), simplex.into()].map(on_one_thread);
    let chunks = Vec::from_iter((0..64).map(|index| Region3::chunk([index, 1, -index], 32, 1.0)));
    let terrain = Terrain::new().height(48.0).amplitude(96.0);
    rows.extend([
        row(
            "interpolate, a cube",
            Contender::region("noiseloom", &coarse, standard::<3>(0.0)),
            Contender::region("without", &plain, standard::<3>(0.0)),
        ),
        row(
            "interpolate, columns",
            each("noiseloom", &coarse, &tall),
            each("without", &plain, &tall[..8]),
        ),
        row(
            "interpolate, bricks",
            generating("noiseloom", &coarse, terrain.clone(), &chunks),
            generating("without", &plain, terrain, &chunks),
        ),
    ]);

    let (map, volume) = (standard::<2>(0.0), standard::<3>(0.0));
    let in_2d = |name, node: Node| {
        Contender::region(name, &with_random_data(on_one_thread(node)).unwrap(), map)
    };
    let in_3d = |name, node: Node| Contender::region(name, &on_one_thread(node), volume);
    let data = Data::new("map", [256, 256]).spacing([3.0; 3]);
    let ground = |node: Node| node.translate([0.0, 6.371e6, 0.0]);
    rows.extend([
        row("4D simplex", in_3d("noiseloom", simplex.with_w(9.0)), in_3d("3D", simplex.into())),
        row(
            "simplex tile",
            in_2d("noiseloom", simplex.tile([512.0; 3])),
            in_2d("no tile", simplex.into()),
        ),
        row(
            "sphere",
            in_3d("noiseloom", ground(simplex.on_sphere(6.371e6))),
            in_3d("its source", ground(simplex.into())),
        ),
        row(
            "linear data",
            in_2d("noiseloom", data.clone().into()),
            in_2d("an octave", simplex.octaves(1).into()),
        ),
        row(
            "cubic data",
            in_2d("noiseloom", data.filter(Filter::Cubic).into()),
            in_2d("an octave", simplex.octaves(1).into()),
        ),
    ]);
    rows
}
