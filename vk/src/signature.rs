//! Tells whether stored shaders fit the tables and passes of this release.

use noiseloom_compiler::request::{Grid, Instance};
use noiseloom_graph::{Hasher, Terrain};

use crate::batch::layout;
use crate::commands::{Command, Groups};
use crate::{Batch, GpuError, Job, Part, Slot};

/// The least that Vulkan allows.
const STORAGE_RANGE: u64 = 1 << 27;

impl Job<'_> {
    /// A hash of `name` and of all that the host hands the job's shaders for one fixed batch: the
    /// table, push constants, dispatches and barriers. It does not depend on run-time values.
    ///
    /// Values never change, so a stack's shaders from any release with the same signature can run
    /// in this one, however their text has changed.
    pub fn signature(&self, name: &str) -> Result<u128, GpuError> {
        const SEED: u64 = 1;
        let values = |part: &Part<'_>| {
            let Instance { program, params, .. } = part.instance;
            (program.lattice_origins(SEED), Vec::from_iter((0..params.len()).map(|at| at as f32)))
        };
        let values: Vec<_> = self.parts().map(values).collect();
        let parts = self.parts().zip(&values).map(|(part, (origins, params))| Part {
            instance: Instance { seed: SEED, origins, params, ..part.instance },
            ..*part
        });
        let parts: Vec<_> = parts.collect();
        let terrain = Terrain::new().palette(vec![[1, 2, 3]; parts.len()]);
        let job = Job {
            main: parts[0],
            material: parts.get(1).copied(),
            terrain: self.terrain.map(|_| &terrain),
        };

        let (mut slots, space) = (Vec::new(), job.main.instance.program.space);
        for (side, spacing) in [(16, 0.0), (8, 3.0), (8, 50.0), (8, 1e6)] {
            let size = [0, 1, 2].map(|axis| if space.contains(axis) { side } else { 1 });
            let grid = Grid { origin: [0; 3], step: [3 << 31; 3], size, spacing };
            if parts.iter().all(|part| part.instance.check(&grid.extent(), spacing).is_ok()) {
                let words = job.terrain.map(|_| layout(&grid).empty_words(job.materials()));
                let offset = slots.last().map_or(0, |last: &Slot| {
                    let outputs = job.main.instance.program.code.outputs.len() as u64;
                    last.offset + last.grid.len() * outputs * 4
                });
                let capacity = words.map(|words| u64::from(words) * 4);
                slots.push(Slot { grid, offset, capacity });
            }
        }

        let (batch, mut hasher) = (Batch::new(&job, &slots, STORAGE_RANGE)?, Hasher::default());
        hasher.write(name.as_bytes());
        // A stack that is defined in none of those regions has no commands.
        let passes = job.passes().into_iter().flatten().map(|pass| pass.barrier as u32);
        let commands = batch.commands(STORAGE_RANGE).into_iter().flat_map(words);
        let all = batch.table.iter().copied().chain(passes).chain(commands);
        all.for_each(|word| hasher.write(&word.to_le_bytes()));
        Ok(hasher.finish().into())
    }
}

/// What a command tells besides the table.
fn words(command: Command) -> Vec<u32> {
    match command {
        Command::Upload { area, offset, words } => {
            vec![area as u32, offset as u32, words.len() as u32]
        }
        Command::Barrier(barrier) => vec![barrier as u32],
        Command::Dispatch { pass, window, constants, groups } => {
            let groups = match groups {
                Groups::Direct(groups) => groups,
                Groups::Indirect(offset) => [offset as u32, 0, 0],
            };
            // The last constant is the datum. Shaders without it serve every request that has none.
            let constants = &constants[..constants.len() - 1];
            [&[pass as u32, window as u32], constants, &groups].concat()
        }
    }
}
