//! An optional index in four bytes, since a stack can keep millions of them.

/// An `Option<usize>` whose number is within the limits on a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OptionalIndex(u32);

impl OptionalIndex {
    /// The index, if there is one.
    #[inline(always)]
    pub fn get(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}

impl From<Option<usize>> for OptionalIndex {
    fn from(index: Option<usize>) -> Self {
        Self(index.map_or(0, |index| index as u32 + 1))
    }
}
