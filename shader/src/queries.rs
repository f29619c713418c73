//! GLSL that responds to [`Query`]s. Answers to one query trace the same call, which then merges.

use std::array;

use crate::fields::{formula_name, site};
use crate::library::{Library, position};
use crate::trace::{self, Flag, Float};
use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::field::{self, Field, SlopedSum};
use noiseloom_compiler::program::query::{Ask, Location, Query, Results, Subject, with_slopes};
use noiseloom_kernels::lanes::{Mask, Real};
use noiseloom_kernels::{Kernel, WithKernel};

impl Library<'_> {
    /// Traces a query's results at the position `at`.
    pub fn respond(&mut self, query: Query<Float>) -> Results<Float> {
        let code = &self.program.code;
        let (anchors, local) = query.location.locate(code.map_of(query.subject).0, position("at"));
        match (query.subject, query.ask) {
            (Subject::Field(index), Ask::Nearest) => {
                let origin = self.table.octave(&code.fields[index].first_octave.to_string()).origin;
                field::nearest(&code.fields[index], &origin, &anchors, &local)
            }
            (Subject::Field(index), ask) => {
                let site = match query.location {
                    Location::Anchored(_) => {
                        site(index, anchors, local, Float::splat(0.0), Flag::splat(false))
                    }
                    Location::Displaced(displacement) => self.site_of(index, displacement),
                };
                if ask == Ask::Value {
                    return [Float::of(format!("{}({site})", self.sum_function(index))); 6];
                }
                let call = format!("{}({site})", self.slopes_function(&code.fields[index]));
                let parts = trace::elements(&trace::named("vec4", call), 4);
                with_slopes(array::from_fn(|part| parts[part]))
            }
            (Subject::Source(index), ask) => {
                let site = code.sources[index].site(&anchors, &local);
                match ask {
                    Ask::Slopes => with_slopes(self.source_slopes(index, &site)),
                    _ => [self.sample_source(index, &site); 6],
                }
            }
        }
    }

    /// The function that gives a field's derivatives and value at a site.
    fn slopes_function(&mut self, field: &Field) -> String {
        struct Add<'a, 'b>(&'a Library<'b>, &'a Field);
        impl WithKernel for Add<'_, '_> {
            type Output = SlopedSum<Float>;

            fn with<K: Kernel>(self, kernel: K) -> Self::Output {
                let Self(library, field) = self;
                let sum = ["sum[0]", "sum[1]"]
                    .map(|vector| array::from_fn(|part| Float::of(format!("{vector}[{part}]"))));
                let (placed, local) = library.octave_in_loop(field);
                let coefficients = library.table.coefficients("octave");
                field::add_slopes(kernel, sum, field.shape, placed, local, &coefficients)
            }
        }
        let pack = |sum: SlopedSum<Float>| format!("mat2x4({}, {})", list(sum[0]), list(sum[1]));
        let name = formula_name(field);
        self.written(&format!("vec4 nl_slopes_{name}(nl_Site site)"), |library| {
            let start = library.traced("mat2x4 nl_slopes_start(float start)", |_| {
                pack(field::start_slopes(Float::of("start")))
            });
            let add = format!(
                "mat2x4 nl_add_slopes_{name}(mat2x4 sum, int octave, nl_Base base, nl_Site site)"
            );
            let add =
                library.traced(&add, |library| pack(field.kernel.dispatch(Add(library, field))));
            library.over_octaves(
                &format!("mat2x4 sum = {start}(octaves.start)"),
                &format!("sum = {add}(sum, octave, base, site);"),
                "sum[0]",
            )
        })
    }
}
