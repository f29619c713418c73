//! The values that are bound to a graph's grids of data.

use std::fmt;
use std::sync::OnceLock;

use noiseloom_graph::{Fingerprint, Hasher};
use noiseloom_kernels::data::{self, Size};

/// The words of one grid. With none, it is not bound.
#[derive(Default)]
pub struct Words {
    words: Vec<f32>,
    fingerprint: OnceLock<Fingerprint>,
}

impl Words {
    /// Those of a grid with these values, which are within its range.
    pub fn new(values: &[f32], size: Size) -> Self {
        Self { words: data::words(values, size), fingerprint: OnceLock::new() }
    }

    /// The values, and then the extremes of their blocks.
    pub fn as_slice(&self) -> &[f32] {
        &self.words
    }

    /// A hash of the first `values` words.
    pub fn fingerprint(&self, values: usize) -> Fingerprint {
        *self.fingerprint.get_or_init(|| {
            let mut hasher = Hasher::default();
            self.words.iter().take(values).for_each(|value| hasher.write(&value.to_le_bytes()));
            hasher.finish()
        })
    }
}

/// Leaves out the words, which may be millions.
impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Words").field("len", &self.words.len()).finish_non_exhaustive()
    }
}
