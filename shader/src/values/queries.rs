//! Traces the results of a [`Query`]. Answers to one query trace the same call, which then merges.

use noiseloom_compiler::query::{self, Ask, Query, Results, Subject, given_anchors, with_slopes};
use noiseloom_kernels::lanes::Real;

use super::fields::FieldSite;
use super::{Library, Position};
use crate::ir::{Float, Integer};

impl Library<'_> {
    pub(crate) fn respond(
        self,
        query: Query,
        at: Position,
        operands: [Float; 6],
    ) -> Results<Float> {
        let code = &self.program.code;
        let displacement = [operands[0], operands[1], operands[2]];
        let map = code.map_of(query.subject).0;
        let (anchors, local) = match query.anchored {
            true => (given_anchors(&operands), map.local_at([Float::splat(0.0); 3], displacement)),
            false => map.locate(at, displacement),
        };
        match query.subject {
            Subject::Field(index) => {
                let field = &code.fields[index];
                let site = match query.anchored {
                    true => FieldSite::away(index, anchors, local),
                    false => self.site(index, at, displacement),
                };
                match query.ask {
                    Ask::Value => [self.sums(field, vec![site])[0]; 6],
                    Ask::Slopes => with_slopes(self.slopes(field, site)),
                    Ask::Nearest => {
                        let origin = self.table.octave(Integer::index(field.first_octave)).origin;
                        query::nearest(field, &origin, &anchors, &local)
                    }
                }
            }
            Subject::Source(index) => {
                let site = code.sources[index].site(&anchors, &local);
                match query.ask {
                    Ask::Slopes => with_slopes(self.source_slopes(index, &site)),
                    Ask::Value | Ask::Nearest => [self.sample_source(index, &site); 6],
                }
            }
        }
    }
}
