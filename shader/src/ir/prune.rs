//! Removes the statements that no result needs.

use std::collections::HashSet;

use super::{Body, Local, Statement};

impl Body {
    pub(super) fn pruned(mut self) -> Self {
        self.prune(&mut HashSet::new());
        self
    }

    /// `needed` has what later code reads, and gains what this block reads.
    fn prune(&mut self, needed: &mut HashSet<Local>) {
        needed.extend(&self.results);
        self.statements.reverse();
        self.statements.retain_mut(|statement| statement.prune(needed));
        self.statements.reverse();
    }
}

impl Statement {
    /// Whether it stays. One with several results stays whole if any is needed.
    fn prune(&mut self, needed: &mut HashSet<Local>) -> bool {
        let any = |results: &[Local]| results.iter().any(|result| needed.contains(result));
        match self {
            Self::Define { result, operands, .. } => {
                let stays = needed.contains(result);
                needed.extend(operands.iter().filter(|_| stays));
                stays
            }
            Self::Call { sites, .. } => {
                sites.retain(|site| any(&site.results));
                needed.extend(
                    sites.iter().flat_map(|site| site.arguments.iter().chain(&site.condition)),
                );
                !sites.is_empty()
            }
            Self::Branch { results, condition, arms } => {
                let stays = any(results);
                if stays {
                    needed.insert(*condition);
                    arms.iter_mut().for_each(|arm| arm.prune(needed));
                }
                stays
            }
            Self::Loop { state, start, range, body, stop, .. } => {
                let stays = any(state);
                if stays {
                    needed.extend(start.iter().chain(&*range).chain(&*stop));
                    body.prune(needed);
                }
                stays
            }
        }
    }
}
