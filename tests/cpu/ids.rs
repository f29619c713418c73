//! Block ids and their sections, against rounded floats.

use noiseloom::prelude::*;
use noiseloom::{BlockId, Sections, block_id};

use crate::support::{FAR_EDGE, every_way, example, random_densities, values};

/// Gives how many sections hold one id, and how many hold several.
#[track_caller]
fn check<T: BlockId + From<u8>>(stack: &Stack, palette: u32, region: Region3) -> [usize; 2] {
    let last = f64::from(palette - 1);
    let round = |value: f32| (f64::from(value).clamp(0.0, last) + 0.5).floor() as u32;
    let expected = Vec::from_iter(values(stack, region).into_iter().map(round));
    let [width, height, _] = region.size().map(|side| side as usize);
    let size = region.size().map(|side| side.div_ceil(16));
    let [across, up, deep] = size.map(|side| side as usize);
    let mut found = vec![std::collections::BTreeSet::new(); across * up * deep];
    for (at, &id) in expected.iter().enumerate() {
        let [x, y, z] = [at % width, at / width % height, at / width / height].map(|it| it / 16);
        found[x + across * (y + up * z)].insert(id);
    }
    let uniform =
        Vec::from_iter(found.iter().map(|ids| ids.first().copied().filter(|_| ids.len() == 1)));
    for (way, stack) in every_way(stack) {
        let mut ids = vec![T::from(201); region.len()];
        let sections: Sections<T> = stack.fill_ids(&mut ids, palette, region).unwrap();
        assert!(ids.iter().map(|&id| id.into()).eq(expected.iter().copied()), "{way}, {region:?}");
        assert_eq!(sections.size(), size);
        assert_eq!(Vec::from_iter(sections.iter().map(|id| id.map(T::into))), uniform, "{way}");
    }
    [true, false].map(|is_one| uniform.iter().filter(|id| id.is_some() == is_one).count())
}

#[test]
fn a_column_of_blocks_has_the_rounded_values_and_reports_its_uniform_sections() {
    let column = |x| Region3::new([x, -64.0, 32.0], [16, 384, 16], 1.0);
    for x in [0.0, FAR_EDGE - 8.0] {
        let [uniform, mixed] = check::<u8>(&example("blocks"), 256, column(x));
        assert!(uniform >= 12 && mixed >= 1, "{uniform}, {mixed}");
    }
}

#[test]
fn any_box_is_filled_in_either_type() {
    let beds = [Noise::open_simplex2(), Noise::perlin()]
        .map(|noise| noise.fbm(2) * 4.0 - y() / 24.0 + 1.0);
    for (stack, wide) in
        beds.map(|it| ((&it * 1.0).compile().unwrap(), (it * 9000.0).compile().unwrap()))
    {
        for size in [[1, 1, 1], [37, 21, 35], [70, 1, 36], [3, 400, 5], [12, 28, 68], [0, 9, 9]] {
            let region = Region3::new([500.0, -20.0, -7.5], size, 1.3);
            check::<u8>(&stack, 4, region);
            check::<u16>(&stack, 4, region);
            check::<u16>(&wide, 40_000, region);
        }
    }
}

#[test]
fn random_stacks_and_interpolations_give_their_rounded_values() {
    let coarse = (Noise::perlin().fbm(3) * 9.0).interpolate([4.0, 8.0, 4.0]) - y() * 0.2;
    let others = [coarse, Olsen::new().iterations(3) * 5.0 + 2.0].map(|it| it.compile().unwrap());
    for stack in random_densities(0..16).chain(others) {
        check::<u8>(&stack, 6, Region3::new([-9.0, -20.0, 3.0], [19, 36, 20], 1.0));
    }
}

#[test]
fn an_id_is_the_nearest_whole_number_in_the_palette() {
    let ids = [-3.0, 0.5f32.next_down(), 0.5, 1.49, 6.5, f32::MAX].map(|value| block_id(value, 7));
    assert_eq!(ids, [0, 0, 1, 1, 6, 6]);
    let (mut id, one) = ([0u16], Region3::new([0.0; 3], [1; 3], 1.0));
    let sections = constant(1e9).compile().unwrap().fill_ids(&mut id, 65_536, one).unwrap();
    assert_eq!((id[0], sections.uniform([0; 3])), (65_535, Some(65_535)));
    assert_eq!(sections.uniform([0, 1, 0]), None);
}

#[test]
fn a_batch_equals_its_regions_one_by_one() {
    let stack = example("blocks");
    let regions =
        [[0, 0, 0], [0, -1, 0], [5, 0, 1], [0, 1, 0]].map(|at| Region3::chunk(at, 32, 1.0));
    let mut batch = vec![vec![0u8; 32 * 32 * 32]; 4];
    let sections = stack.fill_ids_batch(&mut batch, 256, &regions).unwrap();
    for ((ids, sections), region) in batch.iter().zip(sections).zip(regions) {
        let mut alone = vec![0u8; ids.len()];
        assert_eq!(stack.fill_ids(&mut alone, 256, region).unwrap(), sections);
        assert!(*ids == alone);
    }
}

#[test]
fn a_bad_request_is_refused_by_name_and_writes_nothing() {
    let (stack, mut ids) = (x().compile().unwrap(), [9u8; 8]);
    let cube = |side| Region3::new([0.0; 3], [side; 3], 1.0);
    for (palette, region, words) in [
        (257, cube(2), "a palette of u8 ids must have from 1 to 256 entries, not 257"),
        (0, cube(2), "a palette of u8 ids"),
        (4, cube(3), "27 samples, but a buffer has 8"),
        (4, cube(4000), "at most 4294967296 cells, not 4000x4000x4000"),
    ] {
        let error = stack.fill_ids(&mut ids, palette, region).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let error = stack.fill_ids(&mut [0u16; 8], 65_537, cube(2)).unwrap_err();
    assert!(error.to_string().contains("u16 ids must have from 1 to 65536"), "{error}");
    assert_eq!(ids, [9; 8]);
}
