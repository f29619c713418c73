//! Checks a batch of regions and lays it out in a workspace.

use std::collections::BTreeSet;
use std::ops::Range;

use noiseloom_shader::passes::barriers::{Barrier, Hazards};
use noiseloom_shader::passes::records::{Constants, LAUNCH_WORDS};
use noiseloom_shader::passes::{Pass, PassKind, Resource};

use crate::allotment::Allotment;
use crate::commands::{Area, Command, Groups, MAX_UPLOAD_WORDS};
use crate::cost::Cost;
use crate::{GpuError, Job, Slot, raw};

/// The workgroups that every device allows along an axis.
pub(crate) const GROUPS_PER_AXIS: u32 = 65_535;
/// Shaders count an output's words in 32 bits.
pub(crate) const MAX_OUTPUT_BYTES: u64 = u32::MAX as u64 * 4;
/// No device asks for a larger alignment of a storage range.
pub(crate) const AREA_ALIGNMENT: u64 = 256;

/// The room that a batch needs in a workspace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WorkspaceSize {
    pub(crate) table: u64,
    pub(crate) scratch: u64,
}

impl WorkspaceSize {
    /// The device memory that a workspace of this size takes.
    pub fn bytes(self) -> u64 {
        self.areas().map(|area| area.end).into_iter().fold(0, u64::max)
    }

    /// The smallest size that serves the batches of both.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self { table: self.table.max(other.table), scratch: self.scratch.max(other.scratch) }
    }

    /// The bytes of each [`Area`]. None is empty, because an empty range cannot be bound.
    pub(crate) fn areas(self) -> [Range<u64>; 3] {
        let mut end = 0;
        // A density and its materials each have an indirect dispatch.
        [self.table, self.scratch, 2 * u64::from(LAUNCH_WORDS) * 4].map(|bytes| {
            let start = u64::next_multiple_of(end, AREA_ALIGNMENT);
            end = start + bytes.max(4);
            start..end
        })
    }
}

/// A checked batch, ready to become commands.
#[derive(Debug)]
pub struct Batch {
    pub(crate) table: Vec<u32>,
    passes: Vec<(Pass, Constants)>,
    /// Each region's bytes in the output.
    outputs: Vec<Range<u64>>,
    pub(crate) status_bytes: u64,
    /// What this very batch takes.
    pub(crate) needed: WorkspaceSize,
    /// Enough for any batch with as many regions of the same sizes, whatever their LODs.
    pub workspace: WorkspaceSize,
}

impl Batch {
    /// Lays out `slots` for a device whose storage ranges hold `storage_range` bytes.
    pub fn new(job: &Job<'_>, slots: &[Slot], storage_range: u64) -> Result<Self, GpuError> {
        let outputs = output_ranges(job, slots)?;
        let Allotment { table, scratch, passes, shared_details, .. } =
            Allotment::new(job, slots, &outputs, storage_range)?;
        Cost::new(job).check(slots)?;
        let needed = WorkspaceSize { table: table.len() as u64 * 4, scratch: scratch.0 * 4 };
        let shared_details = shared_details as u64 * 4;
        let workspace =
            WorkspaceSize { table: (needed.table + shared_details).min(storage_range), ..needed };
        let status_bytes = (slots.len() * job.status_bytes()) as u64;
        Ok(Self { table, passes, outputs, status_bytes, needed, workspace })
    }

    /// Checks that a workspace, an output and a status buffer suit the batch.
    pub(crate) fn check_buffers(
        &self,
        workspace: WorkspaceSize,
        output: raw::Buffer,
        status: Option<raw::Buffer>,
    ) -> Result<(), GpuError> {
        GpuError::check_room("the workspace's scratch", workspace.scratch, self.needed.scratch)?;
        GpuError::check_room("the workspace's table", workspace.table, self.needed.table)?;
        GpuError::check_room("the output", output.size, self.output_bytes())?;
        let Some(status) = status else { return Ok(()) };
        // The table is larger than this and fits one storage range.
        GpuError::check_room("the status buffer", status.size, self.status_bytes)?;
        if status.overlaps(output) { Err(GpuError::StatusOverlap) } else { Ok(()) }
    }

    /// The bytes that the output must have.
    pub(crate) fn output_bytes(&self) -> u64 {
        self.outputs.iter().map(|output| output.end).max().unwrap_or(0)
    }

    /// The recording, for an output that is bound in ranges of `window_bytes`.
    pub fn commands(&self, window_bytes: u64) -> Vec<Command> {
        let written = self.outputs.iter().filter(|output| !output.is_empty());
        let windows: BTreeSet<u64> = written
            .flat_map(|output| output.start / window_bytes..output.end.div_ceil(window_bytes))
            .collect();
        if windows.is_empty() {
            return Vec::new();
        }

        let mut commands = vec![Command::Barrier(Barrier::Reuse)];
        let upload = |area, word: usize, words: &[u32]| Command::Upload {
            area,
            offset: word as u64 * 4,
            words: words.into(),
        };
        let pieces = (0..).step_by(MAX_UPLOAD_WORDS).zip(self.table.chunks(MAX_UPLOAD_WORDS));
        commands.extend(pieces.map(|(word, words)| upload(Area::Table, word, words)));
        for (_, constants) in self.passes.iter().filter(|pass| pass.0.kind == PassKind::Bound) {
            commands.push(upload(Area::Scratch, constants.work_list as usize, &[0]));
            commands.push(upload(Area::Launch, constants.launch as usize, &[0, 0, 1]));
        }

        let mut hazards = Hazards::default();
        for (index, (pass, constants)) in self.passes.iter().enumerate() {
            // A pass with no work, such as that of seams where there are none, needs no barrier.
            if constants.groups == 0 {
                continue;
            }
            commands.extend(hazards.barrier_before(pass).map(Command::Barrier));
            let rows = constants.groups.div_ceil(GROUPS_PER_AXIS);
            let groups = match pass.is_indirect() {
                true => Groups::Indirect(u64::from(constants.launch) * 4),
                false => Groups::Direct([constants.groups.div_ceil(rows), rows, 1]),
            };
            let repeats = if pass.writes.contains(&Resource::Output) { windows.len() } else { 1 };
            for &window in windows.iter().take(repeats) {
                let start = window * window_bytes;
                let (window_start, window_words) = (
                    (start / 4) as u32,
                    (window_bytes.min(self.output_bytes() - start) / 4) as u32,
                );
                let mut words = Vec::new();
                Constants { window_start, window_words, ..*constants }.write(&mut words);
                commands.push(Command::Dispatch {
                    pass: index,
                    window: window as usize,
                    constants: words.try_into().expect("a record has a word for every 4 bytes"),
                    groups,
                });
            }
        }
        commands.push(Command::Barrier(Barrier::Publish));
        commands
    }
}

/// Each slot's bytes in the output, once they are known to be aligned, large enough and apart.
fn output_ranges(job: &Job<'_>, slots: &[Slot]) -> Result<Vec<Range<u64>>, GpuError> {
    let range = |slot: &Slot| {
        let end = slot.offset.saturating_add(job.checked_bytes(slot)?);
        GpuError::check_limit("the end of a region in the output", end, MAX_OUTPUT_BYTES)?;
        Ok(slot.offset..end)
    };
    let ranges = slots.iter().map(range).collect::<Result<Vec<_>, GpuError>>()?;

    let mut order: Vec<usize> = (0..ranges.len()).filter(|&at| !ranges[at].is_empty()).collect();
    order.sort_by_key(|&at| ranges[at].start);
    match order.windows(2).find(|pair| ranges[pair[0]].end > ranges[pair[1]].start) {
        Some(&[a, b]) => Err(GpuError::Overlap { first: a.min(b), second: a.max(b) }),
        _ => Ok(ranges),
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use noiseloom_compiler::request::{Grid, Instance};
    use noiseloom_compiler::schedule::Schedule;
    use noiseloom_compiler::{Passes, Target};
    use noiseloom_graph::{Graph, Node, Olsen};
    use noiseloom_shader::passes::Work;

    use super::*;

    pub fn with_job<N: Into<Node>>(node: N, test: impl FnOnce(&Job<'_>)) {
        let graph = Graph::builder().output("out", node.into()).build().unwrap();
        let program =
            &noiseloom_compiler::compile(&graph, Target::Volume(&[0]), Passes::default()).unwrap();
        let instance =
            Instance { program, seed: 0, origins: &[], params: &[], data: &[], datum: 0 };
        let schedule = &Schedule::new(program, true);
        let main =
            crate::Part { instance, schedule, costs: &Default::default(), work: Work::Fields };
        test(&Job { goal: crate::Goal::Fields, parts: vec![main] });
    }

    pub fn grid(size: [u32; 3]) -> Grid {
        Grid { origin: [0; 3], step: [1 << 32; 3], size, spacing: 0.0 }
    }

    #[test]
    fn the_table_is_whole_quads_for_any_number_of_levels() {
        let slot = Slot::of(grid([8; 3]), 0);
        for iterations in 4..8 {
            with_job(Olsen::new().iterations(iterations), |job| {
                let batch = Batch::new(job, &[slot], 1 << 27).unwrap();
                assert_eq!([batch.needed.table % 16, batch.workspace.table % 16], [0; 2]);
            });
        }
    }
}
