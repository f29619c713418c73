//! Too large a shader, or too much work for one batch, is refused with the name of the limit.

use noiseloom::prelude::*;
use noiseloom::vulkan::{ChunkSlot, FieldSlot, GpuError};
use noiseloom::{Bricks, Error};

use crate::lab::Lab;
use crate::support::*;

fn sum(noise: Noise, count: u64) -> Node {
    (0..count).fold(x(), |sum, seed| sum + noise.seed(seed))
}

fn displaced(node: Node, count: i32) -> Node {
    (0..count).fold(x(), |sum, by| sum + node.displace(x().sin() * (by + 2), 0.0, 0.0))
}

fn divisions(count: usize) -> Node {
    (0..count).fold(x(), |node, _| y() / node)
}

#[test]
fn a_stack_that_is_too_large_for_a_shader_is_refused_by_every_route() {
    let lab = Lab::new();
    let deep = Noise::value().fbm(128).lacunarity(1.0);
    let lite = FastNoiseLite::new(Basis::Value).fractal(Fractal::Fbm).octaves(128).lacunarity(1.0);
    let olsen = Olsen::new().iterations(1);
    let nodes = [
        (sum(deep, 33), "4096 octaves and levels"),
        (sum(deep, 33).slope(), "4096 octaves and levels"),
        // Equal fields merge into one, and each use still loops over it.
        (displaced(deep.into(), 33), "4096 octaves and levels"),
        (displaced(Noise::value().into(), 1025), "1024 noise fields"),
        // A slope of Olsen noise takes seven samples.
        (displaced(Olsen::new().iterations(16).slope(), 40), "4096 octaves and levels"),
        ((0..33).fold(x(), |sum, seed| sum + lite.seed(seed)), "4096 octaves and levels"),
        (sum(Noise::value(), 1025), "1024 noise fields"),
        ((0..20_000).fold(x(), |node, _| node * 0.5 + y()), "16384 instructions"),
        // Few instructions that are long, and a short text whose calls are.
        (divisions(16_000), "65536 operations"),
        ((0..1000).fold(x(), |sum, seed| sum + olsen.reseed(seed)), "65536 operations"),
    ];
    let repeated = x().compile().unwrap().outputs(&["value"; 1025]).unwrap();
    let stacks = nodes.map(|(node, cause)| (node.compile().unwrap(), cause));
    let (mut gpu, region) = (lab.gpu(), Region3::chunk([0; 3], 1, 1.0));
    for (stack, cause) in stacks.into_iter().chain([(repeated, "1024 outputs")]) {
        let mut values = vec![[0.0]; stack.output_names().len()];
        assert_refused(gpu.fill_outputs(&stack, &mut values, region), cause);
        assert_refused(stack.to_glsl::<3>("a"), cause);
        assert_refused(stack.to_spirv::<3>(), cause);
        assert_refused(stack.to_artifact(), cause);
    }
}

#[test]
fn an_export_holds_the_most_octaves_and_refuses_too_many_parameters() {
    let stack = sum(Noise::value().fbm(128).lacunarity(1.0), 32).compile().unwrap();
    assert!(stack.to_glsl::<3>("a").unwrap().contains("a_at"));
    assert!(crate::spirv::assert_exact(&stack.to_spirv::<3>().unwrap()) > 0);
    let param = |index: u32| Param::new(&format!("p{index}"), 0.0, 0.0..=1.0);
    let stack = (0..1025).fold(x(), |sum, index| sum + param(index)).compile().unwrap();
    assert_refused(stack.to_glsl::<3>("a"), "1024 parameters");
}

#[test]
fn ten_times_the_stack_gives_about_ten_times_the_text() {
    let warped = |count| {
        (0..count).fold(x(), |by, _| Noise::value().displace(by, 0.0, 0.0).clamp(-1.0, 1.0))
    };
    let kinds: [&dyn Fn(usize) -> Node; 3] =
        [&divisions, &|count| sum(Noise::value(), count as u64), &warped];
    for kind in kinds {
        let [small, large] =
            [10, 100].map(|count| kind(count).compile().unwrap().to_glsl::<3>("a").unwrap().len());
        assert!(large < 12 * small, "{small} and {large}");
    }
}

#[test]
fn a_batch_with_too_much_work_is_refused_and_real_ones_are_far_below_it() {
    let lab = Lab::new();
    let heavy = sum(Noise::value().fbm(128).lacunarity(1.0), 2).compile().unwrap();
    let (producer, terrain) = (lab.producer(&heavy), Terrain::new());
    let cube = |side| Region3::chunk([0; 3], side, 1.0);
    let slots = |side, count: u64| {
        Vec::from_iter((0..count).map(|at| ChunkSlot::new(cube(side), at << 21, 1 << 21)))
    };
    let limit = "octaves of work, past the limit of 2147483648";
    assert_refused(producer.supports_fields(&[FieldSlot::new(cube(256), 0)]), limit);
    assert_refused(producer.supports_terrain(&terrain, &slots(256, 1)), limit);
    assert_refused(producer.supports_terrain(&terrain, &slots(64, 32)), limit);

    // The refusal comes before the chunks that would fit are written.
    let mut chunks = vec![Bricks::default(); 2];
    let result = lab.gpu().fill_terrain(&heavy, &mut chunks, &terrain, &[cube(8), cube(256)]);
    assert!(matches!(result, Err(Error::Gpu(GpuError::TooMuchWork { .. }))), "{result:?}");
    assert_eq!(chunks[0], Bricks::default());

    // A heightmap costs its columns alone.
    let flat = sum(Noise::value().fbm(128).lacunarity(1.0), 2).on_xz().compile().unwrap();
    producer.with_stack(&flat).supports_terrain(&terrain, &slots(256, 1)).unwrap();
    producer.with_stack(&example("terrain")).supports_terrain(&terrain, &slots(256, 15)).unwrap();
}

#[test]
fn a_kernel_counts_as_much_work_as_it_has_operations() {
    let lab = Lab::new();
    let work = |noise: Noise| {
        let producer = lab.producer(&noise.fbm(16).lacunarity(1.0).compile().unwrap());
        let slots = [FieldSlot::new(Region3::new([0.0; 3], [512, 512, 64], 1.0), 0); 16];
        let slots =
            Vec::from_iter((0..).zip(slots).map(|(at, it)| FieldSlot::new(it.region, at << 26)));
        match producer.supports_fields(&slots) {
            Err(Error::Gpu(GpuError::TooMuchWork { octaves, .. })) => octaves as f64,
            other => panic!("{other:?}"),
        }
    };
    let simplex = work(Noise::open_simplex2());
    let edge = Noise::cellular().returns(Returns::Edge);
    // One 3D octave has about 3,200, 4,800 and 6,900 operations, and one of simplex noise 136.
    for (metric, least) in
        [(Metric::Euclidean, 21.0), (Metric::Chebyshev, 31.0), (Metric::Manhattan, 45.0)]
    {
        let ratio = work(edge.metric(metric)) / simplex;
        assert!((least..least * 1.4).contains(&ratio), "{metric} edge counts {ratio} times");
    }
}
