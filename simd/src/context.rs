//! What every step of a request reads.

use std::sync::atomic::{AtomicUsize, Ordering};

use noiseloom_compiler::program::Detail;
use noiseloom_compiler::request::Instance;

use crate::plan::Plan;

/// What stays the same for all blocks of a request.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub instance: &'a Instance<'a>,
    pub detail: &'a Detail,
    pub plan: &'a Plan,
    pub batch: BatchId,
}

/// Names the requests of one call. They have the same instance, so each can use the buffers that
/// the one before it left on its thread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BatchId(usize);

impl BatchId {
    /// That of a request that shares nothing.
    pub const ALONE: Self = Self(0);

    /// One that no other batch has had.
    pub fn new() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let next = NEXT.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |id| id.checked_add(1));
        next.map_or(Self::ALONE, Self)
    }

    pub fn is_shared(self) -> bool {
        self != Self::ALONE
    }
}
