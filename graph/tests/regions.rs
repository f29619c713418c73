//! Regions place their samples exactly, and refuse what lies outside the world.

use noiseloom_graph::{POSITION_LIMIT, Position, Region, Region2, Region3, RegionError};

fn positions<const D: usize>(region: Region<D>) -> Vec<Position<D>> {
    region.positions().unwrap().collect()
}

#[test]
fn samples_run_x_fastest() {
    let region = Region3::with_steps([1.0, -2.0, 3.0], [2, 2, 2], [0.5, 1.0, 4.0]);
    let points: Vec<_> = positions(region).into_iter().map(Position::to_f64).collect();
    assert_eq!(points[..3], [[1.0, -2.0, 3.0], [1.5, -2.0, 3.0], [1.0, -1.0, 3.0]]);
    assert_eq!((points[4], points.len()), ([1.0, -2.0, 7.0], 8));
}

#[test]
fn a_shift_by_whole_chunks_is_that_chunk_and_one_out_of_the_world_is_refused() {
    let grid = Region2::new([0.0; 2], [1; 2], 0.1);
    assert_eq!(grid.shifted([-96, 64], [32; 2]), Region2::chunk([-3, 2], 32, 0.1));
    for first in [i64::MIN, i64::MAX] {
        assert!(matches!(grid.shifted([first, 0], [32; 2]).check(), Err(RegionError::Position(_))));
    }
}

#[test]
fn chunks_aprons_and_subregions_meet_exactly_at_step_0_1() {
    for index in [-600_000_000, -1, 0, 7, 600_000_000] {
        let [here, next] = [index, index + 1].map(|index| Region2::chunk([index, -3], 32, 0.1));
        assert_eq!(positions(here.subregion([32, 0], [32, 32])), positions(next));
        assert_eq!(positions(here.padded(2).subregion([2, 2], [32, 32])), positions(here));
        let apron = next.padded(1).subregion([0, 1], [1, 32]);
        assert_eq!(positions(apron), positions(here.subregion([31, 0], [1, 32])));
    }
}

#[test]
fn the_world_includes_its_low_end_but_not_its_high_end() {
    let row = |origin, size| Region2::new([origin, 0.0], [size, 1], 1.0);
    assert_eq!(row(-POSITION_LIMIT, 1).check(), Ok(()));
    assert_eq!(row(POSITION_LIMIT - 2.0, 2).check(), Ok(()));
    for (region, coordinate) in [
        (row(POSITION_LIMIT, 1), POSITION_LIMIT),
        (row(POSITION_LIMIT - 2.0, 3), POSITION_LIMIT),
        (row(-POSITION_LIMIT, 1).padded(1), -POSITION_LIMIT - 1.0),
        (row(0.0, 1).subregion([1 << 31, 0], [1, 1]), POSITION_LIMIT),
        (Region2::chunk([i32::MIN, 0], 2, 1.0), 1.0 - 2.0 * POSITION_LIMIT),
    ] {
        assert_eq!(region.check(), Err(RegionError::Position(coordinate)));
        assert!(region.positions().is_err());
    }
}

#[test]
fn origins_and_steps_that_are_no_use_are_refused() {
    for origin in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let region = Region2::new([0.0, origin], [1, 1], 1.0).padded(1);
        assert!(matches!(region.check(), Err(RegionError::Position(_))), "{origin}");
    }
    for step in [f64::NAN, f64::INFINITY, 0.0, -1.0, 1e-10, POSITION_LIMIT] {
        let region = Region3::chunk([0; 3], 1, step);
        assert!(matches!(region.check(), Err(RegionError::Step(_))), "{step}");
    }
}

#[test]
fn the_number_of_samples_has_a_limit_and_may_be_zero() {
    let region = |size| Region2::new([0.0; 2], size, 0.001);
    assert_eq!(region([1 << 20, 1 << 20]).check(), Ok(()));
    assert_eq!(region([1 << 20, (1 << 20) + 1]).check(), Err(RegionError::TooLarge));
    assert_eq!(region([u32::MAX, 1]).padded(1).check(), Err(RegionError::TooLarge));
    assert!(region([0, 5]).is_empty());
    assert_eq!(positions(region([0, 5])), []);
}

#[test]
fn a_coarse_chunk_has_exactly_the_samples_of_the_fine_ones() {
    let first = |region: Region2| region.positions().unwrap().next().unwrap();
    for level in 0..8 {
        let coarse = Region2::chunk_at_level([1_000_001, -3], 32, 0.1, level);
        let fine = Region2::chunk([1_000_001 << level, -3 << level], 32, 0.1);
        assert_eq!(
            first(coarse.subregion([5, 7], [1, 1])),
            first(fine.subregion([5 << level, 7 << level], [1, 1]))
        );
        assert_eq!(coarse.origin(), fine.origin());
    }
    for level in [35, 64, u32::MAX] {
        let region = Region2::chunk_at_level([0; 2], 1, 0.1, level);
        assert!(matches!(region.steps(), Err(RegionError::Step(_))), "{level}");
    }
}

#[test]
fn a_region_prints_in_world_units() {
    assert_eq!(
        format!("{:?}", Region2::chunk([-1, 2], 4, 0.5)),
        "Region { origin: [-2.0, 4.0], steps: [0.5, 0.5], size: [4, 4], lod: None }"
    );
}
