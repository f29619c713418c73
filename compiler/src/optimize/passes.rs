//! The choice of optimisations.

/// Which optimisations run. Only tests turn any off, to show that each is exact.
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
}

impl Default for Passes {
    fn default() -> Self {
        Self { fold: true, merge: true, prune: true, hoist: true }
    }
}
