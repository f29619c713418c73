//! The entry points that the hashes leave out, each against the scalar reference.

use noiseloom::prelude::*;
use noiseloom::verify::{Random, random_graph};
use noiseloom::{Error, InstructionSet, OlsenBytes};

const GRAPHS: u64 = 100;

/// Panics unless grids, point lists, single samples and terrain agree on random graphs.
pub fn check_random_graphs() -> Result<(), Error> {
    let mut refused = 0;
    for seed in 0..GRAPHS {
        let stack = random_graph(seed)?.compile()?;
        let scalar = stack.with_instruction_set(InstructionSet::Scalar)?;
        match answers(&scalar, seed) {
            Err(Error::Range(_)) => refused += 1,
            expected => assert!(answers(&stack, seed)? == expected?, "graph {seed} differs"),
        }
    }
    assert!(refused < GRAPHS / 5, "{refused} graphs left the lattice");
    Ok(())
}

/// The bits of some values, and a terrain payload.
fn answers(stack: &Stack, seed: u64) -> Result<(Vec<u32>, Vec<u8>), Error> {
    let mut random = Random::new(seed);
    let region = Region3::new(random.vector(-2e3..2e3), [11, 3, 2], random.between(0.1..40.0));
    let points: Vec<_> = (0..21).map(|_| random.vector(-2e3..2e3)).collect();

    let mut values = vec![f32::NAN; region.len() + points.len()];
    let (grid, list) = values.split_at_mut(region.len());
    stack.fill(grid, region)?;
    stack.fill_points(list, &points)?;
    for &[x, y, z] in &points {
        values.extend([stack.sample([x, y, z])?, stack.sample([x, z])?]);
    }
    let chunk = Region3::new([-20.0, -32.0, 500.0], [16; 3], 4.0);
    let bricks = stack.terrain(&Terrain::new().amplitude(16.0), chunk)?;
    Ok((values.into_iter().map(f32::to_bits).collect(), bricks.to_bytes()))
}

/// Panics unless Olsen's bytes are its node's values, rounded.
pub fn check_olsen_bytes() -> Result<(), Error> {
    let region = Region3::new([-9.0, 2e9, 4.0], [37, 6, 5], 1.0);
    let (mut bytes, mut values) = (vec![0; region.len()], vec![f32::NAN; region.len()]);
    OlsenBytes::new(Olsen::new())?.fill(&mut bytes, [-9, 2_000_000_000, 4], [37, 6, 5])?;
    let scalar = Olsen::new().compile()?.with_instruction_set(InstructionSet::Scalar)?;
    scalar.fill(&mut values, region)?;
    for (byte, value) in bytes.into_iter().zip(values) {
        let exact = (f64::from(value) + 1.0) * 127.5;
        assert!((f64::from(byte) - exact).abs() < 0.5001, "the byte of {exact} is {byte}");
    }
    Ok(())
}
