//! A node read at the points of cellular noise.

use std::collections::HashMap;

use noiseloom::prelude::*;

use crate::support::*;

#[test]
fn a_lookup_has_one_value_all_over_each_cell_near_and_far() {
    for cells in [
        Noise::cellular().frequency(0.05).seed(3),
        Noise::cellular()
            .frequency(0.04)
            .metric(Metric::Manhattan)
            .rotation(Rotation::ImproveXzPlanes),
    ] {
        let biome =
            Noise::open_simplex2().fbm(3).warp(Warp::SUBTLE) + White::new().frequency(0.1) * 0.01;
        let graph = Graph::builder()
            .output("cell", cells.returns(Returns::CellValue))
            .output("biome", biome.lookup(cells));
        let stack = graph.lod(Lod::Spacing(500.0)).compile().unwrap();
        for edge in [0.0, 512.0, FAR_EDGE] {
            let found = outputs(&stack, Region3::new([edge - 40.0; 3], [40; 3], 2.0));
            let mut biomes = HashMap::new();
            for (cell, biome) in found[0].iter().zip(&found[1]) {
                assert_eq!(*biomes.entry(cell.to_bits()).or_insert(*biome), *biome, "at {edge}");
            }
            assert!(biomes.len() > 50 && deviation(&found[1]) > 0.05, "it does not fade");
        }
    }
}

#[test]
fn a_lookup_reads_where_the_distance_is_zero() {
    let cells = Noise::cellular().frequency(0.03).rotation(Rotation::ImproveXyPlanes).seed(8);
    let moved = |node: Node| node.translate([40.0, 7.0, 0.5]).scale([1.0, 2.0, 1.0]);
    let [x, y, z] = [x(), y(), z()].map(|axis| moved(axis.lookup(cells)));
    let stack = Graph::builder().output("px", x).output("py", y).output("pz", z).compile().unwrap();
    let points = outputs(&stack, Region3::new([-300.0; 3], [7; 3], 100.0));
    for index in 0..points[0].len() {
        let point = [0, 1, 2].map(|axis| points[axis][index]);
        assert!(cells.compile().unwrap().sample(point).unwrap() < -0.9999, "{point:?}");
    }
}

#[test]
fn a_lookup_is_as_precise_far_out_as_near() {
    // At its own points a cellular distance is -1, unless the point was lost on the way.
    let cells = Noise::cellular().frequency(0.011);
    for node in [cells.lookup(cells), cells.lookup(cells).lookup(cells.seed(1))] {
        let stack = node.compile().unwrap();
        for edge in [0.0, 1e6, FAR_EDGE, -FAR_EDGE] {
            let worst = values(&stack, Region2::new([edge - 2000.0; 2], [40; 2], 100.0))
                .into_iter()
                .fold(-1.0, f32::max);
            assert!(worst < -0.9995, "{worst} at {edge}");
        }
    }
}

#[test]
fn a_lookup_that_could_leave_the_lattice_is_refused() {
    let stack =
        Noise::value().frequency(100.0).named("fine").lookup(Noise::cellular()).compile().unwrap();
    assert!(stack.sample([1e7, 0.0]).is_ok());
    assert!(stack.sample([1e8, 0.0]).unwrap_err().to_string().contains("fine"));
}
