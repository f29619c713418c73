//! The fixed cases.

mod lite;
mod worlds;

use noiseloom_graph::Keyword;

use super::Random;
use crate::Error;
use crate::prelude::*;

/// A stack of many outputs, and where to sample it.
#[derive(Clone, Debug)]
pub struct Case {
    /// What it covers.
    pub name: String,
    /// Each output covers one node or option.
    pub stack: Stack,
    /// Small regions of odd sizes: across 0, across the edges of anchors, and with LOD.
    pub volumes: Vec<Region3>,
    /// The same in 2D.
    pub planes: Vec<Region2>,
}

/// Where the anchor changes, 2×10⁹ units out.
const FAR_EDGE: f64 = 2e9 + 512.0;

/// Every case. A test fails if a kind of node is in none.
pub fn cases() -> Result<Vec<Case>, Error> {
    let mut groups: Vec<(&str, Outputs)> =
        Basis::ALL.iter().map(|&basis| (basis.name(), noise(basis))).collect();
    groups.extend([("arithmetic", arithmetic()), ("domains", domains()), ("layers", blends())]);
    groups.extend([("olsen", olsen()), ("patterns", patterns()), ("fastnoise_lite", lite())]);
    // A driver's time to compile grows faster than the shader, and these kernels are large.
    let cells = cells();
    groups.extend(cells.iter().map(|output| (output.0.as_str(), vec![output.clone()])));
    groups.extend([("shaping", shaping()), ("fractals", fractals()), ("tiles", tiles())]);
    groups.extend([("gradients", gradients()), ("gradients of sources", source_gradients())]);
    groups.extend([("extremes", extremes()), ("fading and channels", fading_and_channels())]);
    groups.extend(lite::groups());
    groups.extend(worlds::groups());
    let places = [
        ([-9.25, -2.0, -1.5], 1.0, Lod::Off),
        ([FAR_EDGE - 1.03, -FAR_EDGE - 0.25, 1e6], 0.1, Lod::Off),
        ([-7000.0, 300.0, -1500.0], 700.3, Lod::Off),
        ([400.0, -30.0, 490.0], 9.0, Lod::Auto),
    ];
    let case = |(name, outputs): (&str, Outputs)| {
        let graph = outputs
            .into_iter()
            .fold(Graph::builder(), |graph, (name, node)| graph.output(&name, node));
        Ok(Case {
            name: name.into(),
            stack: with_random_data(graph.seed(0x9e37_79b9_7f4a_7c15).compile()?)?,
            volumes: places
                .map(|(origin, step, lod)| Region3::new(origin, [21, 7, 5], step).with_lod(lod))
                .into(),
            planes: places
                .map(|([x, y, _], step, lod)| Region2::new([x, y], [37, 11], step).with_lod(lod))
                .into(),
        })
    };
    groups.into_iter().map(case).collect()
}

/// Nodes, each with the name of its output.
type Outputs = Vec<(String, Node)>;

fn named<const N: usize>(nodes: [(&str, Node); N]) -> Outputs {
    nodes.map(|(name, node)| (name.into(), node)).into()
}

/// The stack with seeded random values in each of its grids of data.
pub fn with_random_data(stack: Stack) -> Result<Stack, Error> {
    stack.graph().data().iter().try_fold(stack.clone(), |stack, data| {
        let (mut random, (low, high)) =
            (Random::new(data.count() as u64), data.range.clone().into_inner());
        let values = (0..data.count()).map(|_| random.between(low.into()..high.into()) as f32);
        stack.with_data(&data.name, &Vec::from_iter(values))
    })
}

fn noise(basis: Basis) -> Outputs {
    let noise = Noise::new(basis).frequency(0.011);
    let mut outputs = named([
        (
            "odd settings",
            noise.fbm(3).lacunarity(0.6).gain(1.3).frequency(0.04).seed(u64::MAX).into(),
        ),
        ("no LOD", noise.fbm(3).lod(false).into()),
    ]);
    // The fractals' formulas do not depend on the kernel, and large kernels are slow to compile.
    let is_small = matches!(basis, Basis::OpenSimplex2 | Basis::Perlin | Basis::Value);
    for &fractal in &Fractal::ALL[..if is_small { Fractal::ALL.len() } else { 2 }] {
        outputs.push((fractal.to_string(), noise.fractal(fractal).into()));
        if fractal != Fractal::None {
            outputs.push((
                format!("weighted {fractal}"),
                noise.fractal(fractal).weighted_strength(0.7).ping_pong_strength(2.6).into(),
            ));
        }
    }
    outputs.extend(
        Rotation::ALL[1..]
            .iter()
            .map(|&rotation| (rotation.to_string(), noise.rotation(rotation).into())),
    );
    outputs
}

fn olsen() -> Outputs {
    let olsen = Olsen::new();
    named([
        ("default", olsen.into()),
        ("whole cells", olsen.seed(1).translate([0.25, 0.0, 0.5])),
        ("no iterations", olsen.iterations(0).into()),
        ("most iterations", olsen.iterations(16).seed(u64::MAX).into()),
        ("harmonic", olsen.iterations(5).falloff(Falloff::Harmonic).into()),
        ("contrast", olsen.iterations(3).restore_contrast(true).lod(false).into()),
        ("wrapped", olsen.iterations(2).wrap([12, 4, 8]).into()),
        ("scaled", olsen.translate([0.3, 9.0, -4.0]).scale([0.2, -0.7, 0.0])),
        ("flat", olsen.on_xz() + olsen.on(Plane::Yz)),
        ("rotated", olsen.iterations(4).scale([0.5; 3]).rotate([1.0, 2.0, 3.0], 37.0)),
        ("warped", olsen.wrap([0, 384]).warp(Warp::SUBTLE)),
    ])
}

fn arithmetic() -> Outputs {
    let (a, b) = (
        Node::from(Noise::value().frequency(0.21)),
        Node::from(Noise::value().frequency(0.13).seed(1)),
    );
    // Halves from -2.5 to 2.5, so that ties and zeros are common.
    let (c, d) = ((&a * 6.0).floor() * 0.5, (&b * 6.0).floor() * 0.5);
    let level = Param::new("level", 0.25, -1.0..=1.0);
    named([
        ("coordinates", x() + y() * 0.5 - z() * 0.25),
        ("parameter", &a * &level),
        ("constants", c.clone().select(constant(1.0 / 7.0), d.clone().select(43_758.545_3, 1e-30))),
        ("largest", c.clone().select(f32::MAX, f32::MIN)),
        ("negate", -&c),
        ("abs", a.abs()),
        ("floor", (&c * 1e-9).floor() + (&a * 3e9).floor()),
        ("sqrt", (&a * 1000.0).sqrt()),
        ("divide", &a / &b),
        ("divide by zero", &c / &d),
        ("saturate", &a * 1e30 * 1e9 + &b / 1e-30 / 2e-9),
        ("underflow", &a * 1e-29 / (&d * 1e2) * 1e20 + (&b * 1e-20 * 1e-20).floor()),
        ("min and max", c.min(&d) - a.max(&b)),
        (
            "compare",
            c.less(&d) + c.less_or_equal(&d) * 2.0 + c.equal(&d) * 4.0 + c.not_equal(0.0) * 8.0,
        ),
        ("clamp", a.clamp(-0.25, &level)),
        ("lerp", a.lerp(&b, &c)),
    ])
}

fn domains() -> Outputs {
    let (field, bumps) = (Noise::perlin().frequency(0.02).fbm(2), Noise::value().frequency(0.03));
    let mut outputs = named([
        ("translate", (field + x() * 1e-3).translate([0.3, -700.1, 5000.0])),
        ("scale", field.translate([3.0, 4.0, 5.0]).scale([0.5, -2.0, 1.5])),
        ("rotate", (field + y() * 1e-3).rotate([1.0, 2.0, 3.0], 37.0)),
        ("reseed", field.reseed(7)),
        (
            "displace",
            (field + z() * 1e-3).scale([1.0, 0.5, 1.0]).displace(
                bumps * 30.0,
                2.5,
                bumps.on_xz() * -9.0,
            ),
        ),
        ("warp", field.warp(Warp::DEFAULT)),
        (
            "double warp",
            field.warp_double(Warp::EXTREME.basis(Basis::Value), Warp::SUBTLE.basis(Basis::Perlin)),
        ),
        ("fractal warp", field.warp_fractal(Warp::SUBTLE, bumps.ridged(2)).on_xz()),
        (
            "one axis",
            bumps.scale([0.0, 1.0, 0.0]).displace(0.0, bumps.scale([0.0; 3]), 0.0)
                * bumps.on(Plane::Yz),
        ),
    ]);
    outputs.extend(Plane::ALL.iter().map(|&plane| (format!("on {plane}"), bumps.on(plane))));
    outputs
}

fn blends() -> Outputs {
    let (ground, detail) =
        (Noise::value().frequency(0.004), Noise::perlin().frequency(0.015).ridged(2));
    let blended = |&blend: &Blend| {
        let top = Layer::new(detail)
            .blend(blend)
            .amplitude(0.4)
            .offset(-0.1)
            .blend_factor(0.3)
            .feature_size(30.0);
        (
            blend.to_string(),
            layers([Layer::new(ground.on_xz()), top, Layer::new(ground).feature_size(4.0)]),
        )
    };
    Blend::ALL.iter().map(blended).collect()
}

fn cells() -> Outputs {
    let cells = Noise::cellular().frequency(0.07);
    let mut outputs = named([
        ("jitter", cells.jitter(0.3).hybrid(3).into()),
        ("lookup", (Noise::value() + x() * 1e-3).lookup(cells)),
        (
            "turned lookup",
            White::new()
                .frequency(0.1)
                .lookup(cells.rotation(Rotation::ImproveXzPlanes).metric(Metric::Manhattan)),
        ),
    ]);
    outputs.extend(
        Returns::ALL[1..]
            .iter()
            .map(|&returns| (returns.to_string(), cells.returns(returns).into())),
    );
    for &metric in &Metric::ALL[1..] {
        outputs.push((
            metric.to_string(),
            cells.metric(metric) + cells.metric(metric).returns(Returns::Edge).on_xz(),
        ));
    }
    // The longest kernels of all.
    for metric in [Metric::Manhattan, Metric::Chebyshev] {
        outputs
            .push((format!("{metric} edge"), cells.metric(metric).returns(Returns::Edge).into()));
    }
    outputs.into_iter().map(|(name, node)| (format!("cellular {name}"), node)).collect()
}

fn patterns() -> Outputs {
    named([
        ("white", White::new().into()),
        ("coarse white", White::new().seed(u64::MAX).frequency(0.13).rotate([1.0, 2.0, 3.0], 37.0)),
        ("checkerboard", checkerboard(1.0)),
        ("wide checkerboard", checkerboard(3.0).translate([0.5, 0.0, 0.0])),
        ("distance", distance([1.5, -2.0, 0.25], 3.0)),
        ("planet", distance([0.0, -6.371e6, 0.0], 6.371e6)),
        (
            "far sphere",
            distance([0.0; 3], 2.0e9).scale([0.7; 3]).warp(Warp::SUBTLE.basis(Basis::Value)),
        ),
    ])
}

fn lite() -> Outputs {
    let [simplex, perlin, value] = [Basis::OpenSimplex2, Basis::Perlin, Basis::Value]
        .map(|basis| FastNoiseLite::new(basis).frequency(0.031));
    named([
        ("open_simplex2", simplex.fractal(Fractal::Fbm).weighted_strength(0.6).into()),
        ("turned open_simplex2", simplex.seed(-7).rotation(Rotation::ImproveXyPlanes).into()),
        ("perlin", perlin.fractal(Fractal::Ridged).rotation(Rotation::ImproveXzPlanes).into()),
        ("value", value.fractal(Fractal::PingPong).lacunarity(1.7).translate([3.0, 0.1, 0.0])),
    ])
}

fn shaping() -> Outputs {
    let (a, b) = (Noise::value().frequency(0.21), Noise::value().frequency(0.13).seed(1));
    let halves = (b * 6.0).floor() * 0.5;
    named([
        ("sin", (a * 40.0).sin() + (b * 1e30).sin()),
        ("cos", (a * 40.0).cos() + (b * 1e7).cos()),
        ("exp", (a * 120.0).exp()),
        ("log", (a * 50.0).log()),
        (
            "modulo",
            (a * 9.0).modulo(&halves) + (a * 1e30).modulo(b * 1e-20) + (a * 1e-25).modulo(1e20),
        ),
        ("remap", a.remap([-1.0, 0.5], [b * 3.0, constant(7.0)])),
        ("smoothstep", a.smoothstep(0.0, &halves)),
        ("smooth_min", a.smooth_min(b, 0.4)),
        ("smooth_max", a.smooth_max(b, &halves)),
        ("terrace", a.terrace(0.3, 0.0) + a.terrace(&halves, 0.4)),
        ("curve", a.curve([[-0.7, 1.0], [-0.2, 0.0], [0.1, 0.0], [0.3, 0.2], [0.8, 2.0]])),
        ("power", a.power(3.0) + a.abs().power(2.2) + a.power(&halves)),
        ("soft_select", a.soft_select(b, 2.0, 0.5)),
    ])
}

fn fractals() -> Outputs {
    let bumps = Noise::value().frequency(0.03);
    let sum = |&fractal: &Fractal| {
        let octaves = Octaves::new(fractal, 3).lacunarity(1.9).weighted_strength(0.5);
        (fractal.to_string(), (bumps * bumps.seed(1)).fractal_sum(octaves))
    };
    let mut outputs: Outputs = Fractal::ALL.iter().map(sum).collect();
    outputs.push(("progressive warp".into(), bumps.warp_progressive(Warp::SUBTLE, bumps.fbm(2))));
    outputs
}

fn tiles() -> Outputs {
    let (perlin, value) = (Noise::perlin().frequency(0.03), Noise::value().frequency(0.05));
    named([
        ("perlin", perlin.fbm(3).tile([100.0, 64.0, 0.0])),
        ("value", value.ridged(2).tile([0.0, 7.3, 3000.0])),
        ("cellular", Noise::cellular().frequency(0.1).tile([20.0, 50.0, 10.0])),
        (
            "warped",
            perlin.warp(Warp::SUBTLE.basis(Basis::Value)).scale([2.0, 1.0, -0.5]).tile([250.0; 3]),
        ),
        ("patterns", (checkerboard(2.0) + White::new()).tile([5.0, 0.0, 9.0])),
        ("lookup", value.lookup(Noise::cellular().frequency(0.1)).tile([70.0; 3])),
    ])
}

fn gradients() -> Outputs {
    let (perlin, value) = (Noise::perlin().frequency(0.03), Noise::value().frequency(0.05));
    let mut outputs: Outputs = Basis::ALL
        .iter()
        .map(|&basis| (basis.to_string(), Noise::new(basis).fbm(2).slope()))
        .collect();
    outputs.extend(named([
        ("value itself", Noise::value().fbm(2).into()),
        ("weighted", value.ping_pong(2).weighted_strength(0.5).gradient(Axis::Y)),
        ("warped", (value * x()).warp(Warp::SUBTLE.basis(Basis::Value)).gradient(Axis::X)),
        ("tiled", perlin.fbm(2).tile([100.0; 3]).gradient(Axis::Z)),
        ("normal", (value.on_xz() * 30.0).normal(Axis::X, Axis::Y)),
    ]));
    outputs
}

fn source_gradients() -> Outputs {
    named([
        ("olsen", Olsen::new().iterations(3).on_xz().slope()),
        ("distance", distance([0.0, -6.371e6, 0.0], 6.371e6).gradient(Axis::X)),
        ("fastnoise_lite", FastNoiseLite::new(Basis::Perlin).fractal(Fractal::Fbm).slope()),
        ("in a lookup", Noise::value().slope().lookup(Noise::cellular().frequency(0.07))),
    ])
}

fn extremes() -> Outputs {
    let (bumps, other) = (Noise::value().frequency(0.03), Noise::value().frequency(0.2).seed(1));
    let wild = (other * 60.0).exp() * bumps;
    named([
        ("long remainder", x() % 3.0 + (y() * 1e9) % (other * 7.0)),
        ("radial displacement", bumps.displace(x() * 20.0 / distance([0.0; 3], 0.0), 0.0, 0.0)),
        ("displaced out of the world", bumps.fbm(3).displace(&wild, -&wild, 0.0)),
        ("tile out of the world", bumps.tile([90.0; 3]).displace(0.0, &wild, 0.0)),
        ("sources out of the world", (White::new() + Olsen::new()).displace(wild, 0.0, 0.0)),
    ])
}

fn fading_and_channels() -> Outputs {
    let bumps = Noise::value().frequency(0.02);
    named([
        ("folded fractal", bumps.fractal_sum(Octaves::new(Fractal::Ridged, 4))),
        ("tiled warp", bumps.warp(Warp::new(9.0, 0.02).basis(Basis::Value)).tile([200.0; 3])),
    ])
}
