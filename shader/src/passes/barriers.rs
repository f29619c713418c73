//! The barriers of a batch, which follow from what its passes read and write.

use std::fmt::{self, Display, Formatter};

use super::{Pass, Resource};

/// A memory barrier, named for what it orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    /// An earlier batch's use of the workspace, before this one's upload.
    Reuse,
    /// The upload of the table, before shaders.
    Upload,
    /// Shaders before shaders.
    Compute,
    /// Shaders before a dispatch whose size they wrote.
    Indirect,
    /// The last write, before every read on the queue and by the host.
    Publish,
}

/// What the passes so far have left unordered. It starts after the upload of the table.
#[derive(Debug, Default)]
pub struct Hazards {
    has_started: bool,
    read: Vec<Resource>,
    written: Vec<Resource>,
}

impl Hazards {
    /// The barrier that the next pass needs, unless it can run beside those since the last one.
    pub fn barrier_before(&mut self, pass: &Pass) -> Option<Barrier> {
        let meets = |a: &[Resource], b: &[Resource]| a.iter().any(|resource| b.contains(resource));
        let barrier = if !self.has_started {
            Barrier::Upload.into()
        } else if pass.is_indirect() {
            // No other barrier makes the size of a dispatch visible.
            Barrier::Indirect.into()
        } else {
            let conflicts = meets(&pass.reads, &self.written)
                || meets(&pass.writes, &self.written)
                || meets(&pass.writes, &self.read);
            conflicts.then_some(Barrier::Compute)
        };
        if barrier.is_some() {
            *self = Self { has_started: true, ..Self::default() };
        }
        self.read.extend(&pass.reads);
        self.written.extend(&pass.writes);
        barrier
    }
}

impl Display for Barrier {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Reuse => "barrier: earlier use of the workspace, then the upload",
            Self::Upload => "barrier: upload, then compute",
            Self::Compute => "barrier: compute, then compute",
            Self::Indirect => "barrier: compute, then indirect dispatch",
            Self::Publish => "barrier: compute, then every reader",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Barrier::{Compute, Indirect, Upload};
    use super::Resource::{Buffer, Cells, WorkList};
    use super::*;
    use crate::passes::PassKind;

    #[test]
    fn a_pass_waits_exactly_where_it_shares_memory_with_a_write() {
        let [a, b, c] = [0, 1, 2].map(Buffer);
        let mut hazards = Hazards::default();
        for (reads, writes, barrier) in [
            (&[][..], &[a][..], Some(Upload)),
            (&[], &[b], None),
            (&[a], &[Cells], Some(Compute)),
            (&[a, b], &[c], None),
            (&[], &[a], Some(Compute)),
            (&[], &[a, WorkList], Some(Compute)),
            (&[a], &[b], Some(Compute)),
            (&[WorkList], &[c], Some(Indirect)),
        ] {
            let pass = Pass { kind: PassKind::Count, reads: reads.into(), writes: writes.into() };
            assert_eq!(hazards.barrier_before(&pass), barrier, "{pass}");
        }
    }
}
