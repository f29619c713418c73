//! Traces the results of a [`Query`].

use noiseloom_compiler::program::field::nearest;
use noiseloom_compiler::program::query::{Ask, Query, Results, Subject, with_slopes};

use super::fields::FieldSite;
use super::{Library, Position};
use crate::ir::{Float, Integer};

impl Library<'_> {
    pub(super) fn respond(self, query: Query<Float>, at: Position) -> Results<Float> {
        let code = &self.program.code;
        let (anchors, local) = query.location.locate(code.map_of(query.subject).0, at);
        match query.subject {
            Subject::Field(index) => {
                let field = &code.fields[index];
                let site = match query.location.anchors() {
                    Some(_) => FieldSite::away(index, anchors, local),
                    None => self.site(index, at, query.location.displacement()),
                };
                match query.ask {
                    Ask::Value => [self.sum(field, site); 6],
                    Ask::Slopes => with_slopes(self.slopes(field, site)),
                    Ask::Nearest => {
                        let origin = self.table.octave(Integer::index(field.first_octave)).origin;
                        nearest(field, &origin, &anchors, &local)
                    }
                }
            }
            Subject::Source(index) => {
                let mut site = code.sources[index].site(&anchors, &local);
                site.fourth = query.location.fourth().unwrap_or(site.fourth);
                match query.ask {
                    Ask::Slopes => with_slopes(self.source_slopes(index, &site)),
                    Ask::Value | Ask::Nearest => [self.sample_source(index, &site); 6],
                }
            }
        }
    }
}
