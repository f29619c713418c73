//! Passes that shrink code and never change a bit of its results.

mod passes;
mod prune;
mod simplify;

use crate::program::Code;
pub use passes::Passes;
use prune::prune;
use simplify::simplify;

pub fn optimize(code: Code, passes: Passes) -> Code {
    let code = simplify(code, passes);
    if passes.prune { prune(code) } else { code }
}
