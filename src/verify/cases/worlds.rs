//! The cases of the nodes that whole worlds are made of.

use noiseloom_graph::Keyword;

use super::{Outputs, named};
use crate::prelude::*;
use crate::verify::Random;

/// Each group is one case.
pub fn groups() -> Vec<(&'static str, Outputs)> {
    vec![
        ("biomes", biomes()),
        ("pieces", pieces()),
        ("interpolations", interpolations()),
        ("interpolations without a grid", scattered_interpolations()),
        ("elsewhere", elsewhere()),
        ("data", data()),
        ("gradients of data", data_gradients()),
        ("4D", four_dimensions()),
        ("simplex tiles", simplex_tiles()),
        ("gradients in 4D", gradients_in_4d()),
        ("eroded fractals", eroded_fractals()),
        ("gullies", gullies()),
        ("surface depths", surface_depths()),
    ]
}

fn bumps(seed: u64) -> Noise {
    Noise::value().frequency(0.05).seed(seed)
}

fn biomes() -> Outputs {
    let mut random = Random::new(3);
    let mut place = || random.vector(-0.8..0.8);
    let flat = Biomes::new(
        [bumps(1).on_xz(), bumps(2).on_xz()],
        [(); 7].map(|()| place()).map(|[a, b, _]| [a, b]),
    );
    let solid = Biomes::new(
        [1, 2, 3, 4, 5, 6].map(bumps),
        [(); 3].map(|()| [place(), place()].concat().try_into().unwrap_or([0.0; 6])),
    );
    let values = |count: u64| (0..count).map(|biome| bumps(10 + biome % 4) + biome as f64);
    named([
        ("id", flat.id()),
        ("blend", flat.clone().width(0.3).blend(values(7))),
        ("pick", flat.pick(values(7))),
        ("six inputs", solid.width(Param::new("width", 0.4, 0.0..=1.0)).blend([1.0, -2.0, 5.0])),
        (
            "one input",
            Biomes::new([x() * 1e30], [[-1.0], [0.0], [0.0], [3e38]]).blend([1, 2, 3, 4]),
        ),
        ("slope", flat.width(0.3).blend([0, 1, 2, 3, 4, 5, 6]).gradient(Axis::X)),
    ])
}

fn pieces() -> Outputs {
    let (a, b) = (bumps(1), bumps(2));
    let inner = b.spline([(-0.5, Node::from(a)), (0.5, constant(2.0))]);
    named([
        ("switch", (a * 4.0 + 1.0).switch([Node::from(b), constant(7.0), x(), bumps(3).into()])),
        (
            "spline",
            a.spline([(-0.6, constant(-1.0)), (-0.1, b.into()), (0.2, inner), (0.7, b * 3.0)]),
        ),
        ("terraces", a.terraces([-0.5, -0.4, 0.1, 0.6], 0.0) + b.terraces([-1.0, 0.0, 0.3], a)),
        ("uniform", a.fbm(2).uniform()),
    ])
}

fn interpolations() -> Outputs {
    let hills = Noise::open_simplex2().frequency(0.03).fbm(2);
    named([
        ("default", hills.interpolate([4.0, 8.0, 4.0])),
        (
            "odd cells",
            (bumps(1) + y() * 1e-3).interpolate([3.0, 2.5, 700.0]).translate([0.3, -9.0, 2.0]),
        ),
        (
            "mirrored",
            bumps(2).interpolate([2.0; 3]).scale([-1.0, 0.5, 1.0]).rotate([0.0, 1.0, 0.0], 90.0),
        ),
        ("heightmap", bumps(3).on_xz().interpolate([4.0; 3]) * 9.0 - y()),
    ])
}

fn scattered_interpolations() -> Outputs {
    let flat = bumps(1).interpolate([4.0; 3]);
    named([
        ("warped", flat.warp(Warp::SUBTLE.basis(Basis::Value)).on_xz()),
        ("nested", flat.interpolate([6.0; 3]).on(Plane::Yz)),
        ("slope", flat.on_xz().gradient(Axis::Z)),
    ])
}

fn elsewhere() -> Outputs {
    named([
        ("Earth", bumps(1).fbm(2).on_sphere(6.371e6).translate([0.0, 6.371e6, 0.0])),
        ("marble", (bumps(2).frequency(3.0) + y()).on_sphere(1.0)),
        ("slope on a sphere", bumps(3).on_sphere(500.0).gradient(Axis::X)),
        ("at", bumps(4).at(z() * 0.5, bumps(5) * 3000.0, 7.0)),
        ("out of the world", bumps(4).at(x() / bumps(5), 0.0, 0.0)),
    ])
}

fn grids() -> [Data; 2] {
    [
        Data::new("map", [37, 20])
            .range(-3.0..=40.0)
            .origin([-11.0, -4.0, 0.5])
            .spacing([1.3, 1.0, 2.0]),
        Data::new("volume", [9, 6, 1]).spacing([3.0; 3]),
    ]
}

fn data() -> Outputs {
    let [map, _] = grids();
    let volume = Data::new("solid", [9, 6, 5]).spacing([3.0; 3]);
    let read = |(&filter, edge): (&Filter, Edge)| {
        [&map, &volume].map(|data| {
            (
                format!("{} {filter} {edge}", data.name),
                data.clone().filter(filter).edge(edge).into(),
            )
        })
    };
    let readings = Filter::ALL.iter().zip([Edge::Repeat, Edge::Clamp, Edge::Repeat]);
    readings.flat_map(read).collect()
}

fn data_gradients() -> Outputs {
    let [map, thin] = grids();
    named([
        ("cubic", map.clone().filter(Filter::Cubic).slope()),
        ("linear", thin.edge(Edge::Repeat).gradient(Axis::Y)),
        ("warped", map.edge(Edge::Repeat).warp(Warp::SUBTLE.basis(Basis::Value))),
    ])
}

fn four_dimensions() -> Outputs {
    let time = Param::new("time", 37.5, -1e6..=1e6);
    named([
        ("open_simplex2", Noise::open_simplex2().frequency(0.03).fbm(2).with_w(&time)),
        ("perlin", Noise::perlin().frequency(0.03).ridged(2).looping(bumps(1) * 90.0, 70.0)),
        ("value", bumps(2).with_w(x() * 1e30).lookup(Noise::cellular().frequency(0.07)).on_xz()),
    ])
}

fn simplex_tiles() -> Outputs {
    let simplex = Noise::open_simplex2().frequency(0.03);
    named([
        ("plane", simplex.warp(Warp::SUBTLE).tile([100.0, 0.0, 64.0]).on_xz()),
        ("one row", simplex.fbm(2).tile([40.0; 3]).on(Plane::Xy)),
        ("volume", simplex.billow(2).tile([300.0, 70.0, 0.0])),
        ("slope", simplex.tile([300.0; 3]).slope()),
    ])
}

fn gradients_in_4d() -> Outputs {
    named([
        ("open_simplex2", Noise::open_simplex2().with_w(9.0).slope()),
        ("along w", bumps(1).with_w(x() * 0.5).gradient(Axis::X)),
    ])
}

fn eroded_fractals() -> Outputs {
    let damped = DampedNoise::new(Basis::OpenSimplex2).octaves(3);
    let ridged = RidgedMulti::new(Basis::Perlin).octaves(4).offset(0.9).exponent(0.8);
    named([
        ("damped", damped.into()),
        ("ridged", ridged.into()),
        ("slope of damped", damped.octaves(1).slope()),
    ])
}

/// Few octaves, since gullies make long shaders.
fn gullies() -> Outputs {
    let hills = Noise::perlin().frequency(0.004) * 80.0;
    let settings = Gullies::new().frequency(0.02).octaves(1);
    named([
        ("level", hills.gullies(12, settings.octaves(2))),
        ("radial", hills.gullies(12, settings.radial(true))),
        ("slope in a tile", hills.gullies(12, settings).tile([300.0; 3]).slope()),
    ])
}

fn surface_depths() -> Outputs {
    let ground = bumps(1).on_xz() * 9.0 + bumps(2).fbm(2) * 30.0 - y();
    named([
        ("overhangs", ground.surface_depth(4, 1.0)),
        ("odd cells", bumps(3).surface_depth(3, 7.3).scale([1.0, -0.5, 1.0])),
        ("in a tile", bumps(4).surface_depth(2, 9.0).tile([64.0; 3])),
        ("slope", (bumps(5).surface_depth(2, 5.0) * bumps(6)).gradient(Axis::Y)),
    ])
}
