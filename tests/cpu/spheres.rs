//! The nodes that read their source on a sphere, or at a position.

use noiseloom::prelude::*;

use crate::support::*;

const EARTH: f64 = 6_371_000.0;

fn scaled_to(point: [f64; 3], length: f64) -> [f64; 3] {
    point.map(|it| it * length / point.iter().map(|it| it * it).sum::<f64>().sqrt())
}

#[test]
fn a_sphere_is_read_to_within_millimetres_at_any_height() {
    let directions =
        [points_around([0.0; 3], 1.0, 40), vec![[0.0, 1.0, 0.0], [-1.0, 1e-9, 0.0]]].concat();
    for (radius, tolerance) in [(EARTH, 0.002), (100.0, 1e-4), (1.0, 1e-6), (1e8, 0.03)] {
        for &direction in &directions {
            // The distance from the point where it should read is the error.
            let miss =
                distance(scaled_to(direction, radius), 0.0).on_sphere(radius).compile().unwrap();
            for height in [1.0, 1.001, 0.9, 0.03, 2.0, 20.0] {
                let miss = miss.sample(scaled_to(direction, radius * height)).unwrap();
                assert!(
                    miss < tolerance / height.min(1.0).sqrt() as f32,
                    "{miss} at {height} of {radius} towards {direction:?}"
                );
            }
        }
    }
}

#[test]
fn noise_on_a_sphere_has_a_gradient_fades_and_is_bounded_closely() {
    let noise = Noise::open_simplex2().frequency(0.002).fbm(5);
    let (stack, ground) =
        (noise.on_sphere(EARTH).compile().unwrap(), scaled_to([3.0, 1.0, -2.0], EARTH));
    assert_gradient(&stack, &points_around(ground, 3000.0, 200), 0.5, 2e-4);
    let (plain, spacing) = (noise.compile().unwrap(), Lod::Spacing(60.0));
    let [faded, expected] = [&stack, &plain].map(|it| it.with_lod(spacing).sample(ground).unwrap());
    assert!(
        (faded - expected).abs() < 1e-4 && (faded - plain.sample(ground).unwrap()).abs() > 1e-3
    );

    let widths = points_around(ground, 3000.0, 41).into_iter().map(|corner| {
        let region = Region3::new(corner, [4; 3], 1.0);
        let bounds = stack.bounds_in(region).unwrap();
        assert!(values(&stack, region).iter().all(|value| bounds.contains(value)));
        bounds.end() - bounds.start()
    });
    assert!(widths.filter(|&width| width < 1.0).count() > 30);
}

#[test]
fn at_gives_the_bits_of_a_sample_there() {
    let noise = Noise::perlin().fbm(4);
    let moved = noise.at(y() * 2.0, 2e9, -x()).compile().unwrap();
    let plain = noise.compile().unwrap();
    for [x, y] in [[0.0, 0.0], [700.5, -256.0], [-511.75, 256.0], [1e6, 3e5]] {
        let expected = plain.sample([y * 2.0, 2e9, -x]).unwrap();
        assert_eq!(
            [
                moved.sample([x, y, 9.0]).unwrap(),
                moved.with_plane(Plane::Xy).sample([x, y]).unwrap()
            ],
            [expected; 2]
        );
    }
    assert_gradient(&moved, &points_around([0.0; 3], 900.0, 100), 0.125, 5e-4);
}
