//! Spreads work over the current rayon pool.

/// How many threads a request may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Threads {
    /// Those of the current rayon pool: the global one, or yours inside `ThreadPool::install`. A
    /// request that is too small to gain from them stays on the calling thread.
    #[default]
    Pool,
    /// Only the calling thread.
    One,
}

/// Less work than this, in nanoseconds, does not pay for waking a thread.
const SMALLEST_TASK: u64 = 100_000;

/// Each task sets up the whole program, which fewer samples than this do not pay for.
const FEWEST_SAMPLES: usize = 256;

impl Threads {
    /// [`tasks`](Self::tasks) for work that is cut between its samples.
    pub(crate) fn tasks_for_samples(self, samples: usize, nanoseconds: u64) -> usize {
        self.tasks(nanoseconds).min(samples / FEWEST_SAMPLES).max(1)
    }

    /// How many tasks to make of work that takes this long on one thread.
    pub(crate) fn tasks(self, nanoseconds: u64) -> usize {
        let worthwhile = nanoseconds / SMALLEST_TASK;
        if self == Self::One || worthwhile < 2 {
            return 1;
        }
        // Several for each thread even out their speeds.
        match pool_size() {
            1 => 1,
            threads => worthwhile.min(8 * threads as u64) as usize,
        }
    }
}

#[cfg(feature = "threads")]
fn pool_size() -> usize {
    rayon::current_num_threads()
}

#[cfg(not(feature = "threads"))]
fn pool_size() -> usize {
    1
}

/// Runs `task` on each item, in parallel.
#[cfg(feature = "threads")]
pub fn for_each<T: Send>(items: Vec<T>, task: impl Fn(T) + Send + Sync) {
    use rayon::prelude::*;
    items.into_par_iter().for_each(task);
}

#[cfg(not(feature = "threads"))]
pub fn for_each<T: Send>(items: Vec<T>, task: impl Fn(T) + Send + Sync) {
    items.into_iter().for_each(task);
}

/// Runs `task` on each item, in parallel only if that pays and there are several.
pub fn for_each_if<T: Send>(
    pays: bool,
    items: impl ExactSizeIterator<Item = T>,
    task: impl Fn(T) + Send + Sync,
) {
    if pays && items.len() > 1 { for_each(items.collect(), task) } else { items.for_each(task) }
}

/// Cuts every output into pieces of `len` samples, and groups the pieces by their place.
pub fn split<'a>(outputs: &'a mut [&mut [f32]], len: usize) -> Vec<Vec<&'a mut [f32]>> {
    let mut pieces: Vec<Vec<&mut [f32]>> = Vec::new();
    pieces.resize_with(outputs[0].len().div_ceil(len), Vec::new);
    for output in outputs {
        pieces
            .iter_mut()
            .zip(output.chunks_mut(len))
            .for_each(|(piece, samples)| piece.push(samples));
    }
    pieces
}

#[cfg(all(test, feature = "threads"))]
mod tests {
    use super::*;

    #[test]
    fn a_slow_program_is_not_cut_into_a_few_samples_for_each_task() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        let tasks = |samples| pool.install(|| Threads::Pool.tasks_for_samples(samples, u64::MAX));
        assert_eq!([0, 16, 256, 4096, 1 << 20].map(tasks), [1, 1, 1, 16, 32]);
    }
}
