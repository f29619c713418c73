//! Awkward requests, each against a near neighbour that suits the fast paths.

use noiseloom::Region;
use noiseloom::prelude::*;

use crate::{Contender, Row, example, on_one_thread, standard};

fn row<const D: usize>(
    name: &str,
    ours: (&Stack, Region<D>),
    (neighbour, stack, region): (&str, &Stack, Region<D>),
) -> Row {
    Row {
        name: format!("neighbours {name}"),
        ours: Contender::region("noiseloom", ours.0, ours.1),
        against: Contender::region(neighbour, stack, region),
    }
}

fn fbm(basis: Basis) -> Noise {
    Noise::new(basis).frequency(0.01).fbm(5)
}

pub fn rows() -> Vec<Row> {
    let (mut rows, flat) = (
        Vec::from_iter(in_dimensions::<2>().into_iter().chain(in_dimensions::<3>())),
        standard::<2>(0.0),
    );
    let slice = |size| Region3::new([0.0; 3], size, 1.0);
    for basis in [Basis::Perlin, Basis::Value] {
        let stack = &on_one_thread(fbm(basis));
        for (name, size) in [("256×1×256", [256, 1, 256]), ("1×256×256", [1, 256, 256])] {
            rows.push(row(
                &format!("{basis} on {name}"),
                (stack, slice(size)),
                ("256×256×1", stack, slice([256, 256, 1])),
            ));
        }
    }
    let curve = |count: u32| {
        let point = |index: u32| {
            [f64::from(2 * index) / f64::from(count - 1) - 1.0, (index * index % 7).into()]
        };
        on_one_thread(Noise::perlin().frequency(0.01).curve((0..count).map(point)))
    };
    for count in [64, 256] {
        rows.push(row(
            &format!("curve of {count}"),
            (&curve(count), flat),
            ("8 points", &curve(8), flat),
        ));
    }
    rows
}

fn in_dimensions<const D: usize>() -> Vec<Row> {
    let (region, perlin, olsen) = (standard::<D>(0.0), fbm(Basis::Perlin), example("olsen"));
    let time = Param::new("time", 3.5, -100.0..=100.0);
    let cases = [
        ("cubic_value", on_one_thread(fbm(Basis::CubicValue))),
        ("perlin turned about z", on_one_thread(perlin.rotate([0.0, 0.0, 1.0], 90.0))),
        ("perlin displaced by a parameter", on_one_thread(perlin.displace(time, 0.0, 0.0))),
    ];
    let plain = on_one_thread(perlin);
    let mut rows = Vec::from_iter(cases.iter().map(|(name, stack)| {
        row(&format!("{name} {D}D"), (stack, region), ("perlin", &plain, region))
    }));
    for step in [1.5, 2.0] {
        let spread = Region::new([0.0; D], region.size(), step);
        rows.push(row(
            &format!("olsen at step {step} {D}D"),
            (&olsen, spread),
            ("step 1", &olsen, region),
        ));
    }
    rows
}
