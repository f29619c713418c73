//! What every step of a request reads.

use noiseloom_compiler::program::Detail;
use noiseloom_compiler::request::Instance;

use crate::plan::Plan;

/// What stays the same for all blocks of a request.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub instance: &'a Instance<'a>,
    pub detail: &'a Detail,
    pub plan: &'a Plan,
}
