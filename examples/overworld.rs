//! Builds `stacks/overworld.toml` in code, as `docs/tutorial.md` does, and counts a column's blocks.
//!
//! `cargo run --release --example overworld`

use noiseloom::prelude::*;

/// Noise that is the same at every height.
fn map(seed: u64, frequency: f64, fractal: Fractal, octaves: u32) -> Node {
    Noise::open_simplex2().seed(seed).frequency(frequency).fractal(fractal).octaves(octaves).on_xz()
}

/// How far inland a place is, how eroded, and how weird.
fn maps() -> [Node; 3] {
    [(1, 0.0005, 6), (2, 0.0009, 4), (3, 0.0016, 4)]
        .map(|(seed, frequency, octaves)| map(seed, frequency, Fractal::Fbm, octaves))
}

fn base([cont, erosion, weird]: &[Node; 3]) -> Node {
    let pv = 1.0 - (3.0 * (weird * 1.4).abs() - 2.0).abs();
    let hills = |peak: f64| {
        let part = |share: f64| 66.0 + (peak - 66.0) * share;
        pv.curve([[-1.0, 66.0], [-0.4, part(0.17)], [0.3, part(0.57)], [1.0, peak]])
    };
    let worn = |high, middle, low| {
        erosion.spline([(-0.5, hills(high)), (-0.05, hills(middle)), (0.4, hills(low))])
    };
    let sea = [(-0.6, constant(15.0)), (-0.25, constant(45.0)), (-0.12, constant(64.0))];
    let land = [(0.05, worn(130.0, 88.0, 74.0)), (0.4, worn(220.0, 115.0, 80.0))];
    cont.spline(sea.into_iter().chain(land))
}

/// The biome's id, its relief, its top block and the block below that.
fn biome() -> [Node; 4] {
    use Fractal::{Billow, Fbm, PingPong, Ridged};
    let relief = |seed, frequency, fractal, height: f64| map(seed, frequency, fractal, 4) * height;
    let table = [
        ([0.0, -0.1], relief(13, 0.008, Fbm, 4.0), 4, 3),
        ([0.05, 0.3], relief(14, 0.012, Fbm, 8.0), 4, 3),
        ([0.55, -0.45], relief(15, 0.015, Ridged, 6.0), 5, 5),
        ([0.35, -0.1], relief(16, 0.007, Fbm, 10.0), 4, 3),
        ([0.5, 0.45], relief(17, 0.014, Billow, 14.0), 4, 3),
        ([0.15, 0.65], relief(18, 0.04, Fbm, 2.0), 13, 3),
        ([-0.3, 0.25], relief(19, 0.01, Fbm, 10.0), 4, 3),
        ([-0.55, -0.3], relief(20, 0.006, Fbm, 4.0), 6, 3),
        ([0.2, -0.6], relief(21, 0.008, PingPong, 16.0), 12, 12),
        ([-0.65, 0.5], relief(22, 0.011, Ridged, 18.0), 6, 6),
    ];
    let climate = [map(4, 0.0007, Fbm, 4), map(5, 0.0009, Fbm, 4)];
    let biomes = Biomes::new(climate, table.iter().map(|row| row.0)).width(0.12);
    [
        biomes.id(),
        biomes.blend(table.iter().map(|row| &row.1)),
        biomes.pick(table.iter().map(|row| row.2)),
        biomes.pick(table.iter().map(|row| row.3)),
    ]
}

fn height(base: &Node, relief: &Node, [cont, _, weird]: &[Node; 3]) -> Node {
    let land = base + relief * cont.smoothstep(-0.2, 0);
    land.min(58).lerp(&land, weird.abs().smoothstep(0.012, 0.07))
}

/// Noise in three dimensions.
fn solid(basis: Basis, seed: u64, frequency: f64, octaves: u32) -> Node {
    Noise::new(basis).seed(seed).frequency(frequency).fbm(octaves).into()
}

/// The depth below the surface, and the density.
fn underground(height: &Node) -> [Node; 2] {
    let overhang = solid(Basis::Perlin, 6, 0.016, 3) * ((height - 70.0) * 0.5).clamp(0, 24);
    let depth = height - y() + overhang;
    let cheese = (0.27 - solid(Basis::Perlin, 7, 0.012, 3)) * 80.0 + (20.0 - &depth).clamp(0, 20);
    let [one, other] = [8, 9].map(|seed| solid(Basis::OpenSimplex2, seed, 0.011, 1).abs());
    let spaghetti = (one.max(other) - 0.075) * 50.0;
    let density = depth.min(cheese.min(spaghetti)).max(-60.0 - y());
    [depth, density]
}

fn block([depth, density]: &[Node; 2], top: &Node, filler: &Node) -> Node {
    let vein = |seed, frequency, rarity| solid(Basis::Perlin, seed, frequency, 1).greater(rarity);
    let ore = (vein(10, 0.11, 0.58) * y().greater(0)).select(7, y().less(0).select(10, 1));
    let ore = (vein(11, 0.14, 0.62) * y().less(64)).select(8, ore);
    let ore = (vein(12, 0.23, 0.68) * y().less(-16)).select(9, ore);
    let or_rock = |soil| y().greater(125).select(1, soil);
    let cover = y().less(65).select(5, y().greater(160).select(6, or_rock(top)));
    let ground = depth.less(1).select(cover, depth.less(4).select(or_rock(filler), ore));
    let fluid = (depth.less_or_equal(0) * y().less(63)).select(2, y().less(-54).select(14, 0));
    density.select(y().less(-62).select(11, ground), fluid)
}

fn overworld() -> Result<Stack, noiseloom::Error> {
    let (maps, [id, relief, top, filler]) = (maps(), biome());
    let height = height(&base(&maps), &relief, &maps);
    let underground @ [depth, density] = &underground(&height);
    let filled = density.max(-54.5 - y()).max((0.001 - depth).min(62.5 - y()));
    Graph::builder()
        .seed(1337)
        .output("block", block(underground, &top, &filler))
        .output("density", density)
        .output("height", height)
        .output("biome", id)
        .output("filled", filled)
        .compile()
}

fn main() -> Result<(), noiseloom::Error> {
    let column = Region3::new([1600.0, -64.0, 0.0], [16, 384, 16], 1.0);
    let mut blocks = vec![0.0; column.len()];
    overworld()?.fill(&mut blocks, column)?;
    for id in 0..15u8 {
        println!("{id:2}: {}", blocks.iter().filter(|&&block| block == f32::from(id)).count());
    }
    Ok(())
}

#[cfg(all(test, feature = "files"))]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const FILE: &str = include_str!("../stacks/overworld.toml");

    #[test]
    fn the_code_gives_the_bits_of_the_file() {
        let point = |it: i32| [it / 256 % 32 * 250, it % 256 - 64, it / 8192 * 250].map(f64::from);
        let points = Vec::from_iter((0..1 << 18).map(point));
        let bits = |stack: Stack| {
            let mut outputs = [(); 5].map(|()| vec![0.0; points.len()]);
            stack.fill_points_outputs(&mut outputs, &points).unwrap();
            outputs.map(|values| Vec::from_iter(values.into_iter().map(f32::to_bits)))
        };
        let coded = bits(overworld().unwrap());
        assert!(coded == bits(Graph::from_toml(FILE).unwrap().compile().unwrap()));
        let [blocks, _, _, biomes, _] = coded.map(|values| BTreeSet::from_iter(values).len());
        assert_eq!((blocks, biomes), (15, 10));
    }

    #[test]
    fn the_tutorial_shows_the_whole_file_and_this_code() {
        let shown = |language: &'static str| {
            let blocks = include_str!("../docs/tutorial.md").split("```");
            Vec::from_iter(blocks.filter_map(move |it| it.strip_prefix(language)))
        };
        let mut steps = shown("toml");
        steps.rotate_right(1);
        let fingerprint = |text: &str| Graph::from_toml(text).unwrap().fingerprint();
        assert_eq!(fingerprint(&steps.concat()), fingerprint(FILE));

        for line in shown("rust").concat().lines().filter(|line| !line.starts_with('#')) {
            assert!(include_str!("overworld.rs").contains(line), "{line}");
        }
    }
}
