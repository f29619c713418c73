//! The choice of optimisations.

/// Which optimisations run. Each can be turned off, to show that it is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passes {
    /// Compute what constants decide, and skip operations that change nothing.
    pub fold: bool,
    /// Compute equal instructions once.
    pub merge: bool,
    /// Drop what no output reads.
    pub prune: bool,
    /// Give values that vary along fewer axes a stage of their own.
    pub hoist: bool,
    /// Leave a value out at the positions where it cannot affect an output.
    pub skip: bool,
}

impl Default for Passes {
    fn default() -> Self {
        Self { fold: true, merge: true, prune: true, hoist: true, skip: true }
    }
}
