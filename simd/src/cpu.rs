//! The instructions and threads of a request.

use crate::lanes::Supported;
use crate::threads::{self, Threads};

/// How to run on the CPU.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// The instructions to use.
    pub set: Supported,
    /// The threads to use.
    pub threads: Threads,
}

impl Cpu {
    /// Runs jobs that take roughly these nanoseconds.
    pub(crate) fn batch<T: Send>(
        self,
        times: impl ExactSizeIterator<Item = u64>,
        jobs: impl Iterator<Item = T>,
        run: impl Fn(T) + Send + Sync,
    ) {
        match times.len().min(self.threads.tasks(times.fold(0, u64::saturating_add))) {
            2.. => threads::for_each(jobs.collect(), run),
            _ => jobs.for_each(run),
        }
    }
}
