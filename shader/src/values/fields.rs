//! Traces the loop over the octaves of a [`Field`], for its value, its slopes or its bounds.

use std::array;

use noiseloom_compiler::bounds::deviation;
use noiseloom_compiler::program::field::{Field, start_slopes};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fractal::{Sum, SumBounds};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Mask, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::position::anchor_of;

use super::octave::Octave;
use super::{Library, Position, position};
use crate::ir::trace::{self, Wanted};
use crate::ir::{Bundle, Flag, Float, Host, Integer, Quad, bundle};

/// Where a field is sampled.
#[derive(Clone, Copy)]
pub struct FieldSite {
    /// The field's index.
    pub field: Integer,
    pub anchors: [Integer; 3],
    pub local: [Float; 3],
    /// Whether its anchors are those that were hoisted.
    pub is_at_home: Flag,
}

bundle!(FieldSite: field, anchors, local, is_at_home);

impl FieldSite {
    /// One whose anchors nothing has hoisted.
    pub fn away(field: usize, anchors: [Integer; 3], local: [Float; 3]) -> Self {
        Self { field: Integer::index(field), anchors, local, is_at_home: Flag::splat(false) }
    }
}

/// Where anchors lie on an octave's lattice.
type Base = [LatticeCoordinate<Float>; 3];

/// One turn of the loop over a site's active octaves.
#[derive(Clone, Copy)]
pub struct Turn {
    /// The index among the program's octaves.
    pub octave: Integer,
    /// The index after the last active octave.
    pub end: Integer,
    base: Base,
    local: [Float; 3],
}

bundle!(Turn: octave, end, base, local);

fn kernel_name(field: &Field) -> String {
    format!("{}{}", field.kernel.identifier(), if field.is_tiled() { "_tiled" } else { "" })
}

/// Fields with the same formula share their functions.
pub fn formula_name(field: &Field) -> String {
    let shape = format!("{:?}", field.shape).replace(|it: char| !it.is_ascii_alphanumeric(), "");
    format!("{}_{shape}", kernel_name(field))
}

impl Library<'_> {
    /// Defines `nl_base_at`, which gives the three cells, and then the bits of the three offsets,
    /// that the host hoists for an octave.
    pub(super) fn define_base_at(self) {
        trace::entry("nl_base_at", "int octave, nl_Position at", || {
            let (octave, at) = (Host::Variable("octave").read(&[]), position!("at"));
            let offset = self.table.octave(octave).offset;
            let base =
                self.base(octave, [0, 1, 2].map(|axis| anchor_of(at[axis].plus(offset[axis]))));
            [base.map(|at| at.cell), base.map(|at| at.offset.to_bits())].concat()
        });
    }

    fn base(self, octave: Integer, anchors: [Integer; 3]) -> Base {
        trace::call("nl_map_anchors", (octave, anchors), |(octave, anchors)| {
            let record = self.table.octave(octave);
            array::from_fn(|axis| {
                let steps = anchors.into_iter().zip(record.strides[axis]);
                steps.fold(record.origin[axis], |at, (anchor, by)| at.advanced(anchor, by)).base()
            })
        })
    }

    fn base_of_site(self, octave: Integer, site: FieldSite) -> Base {
        let hoisted = || {
            let [cells, offsets] = ["nl_home_cells", "nl_home_offsets"]
                .map(|array| Host::Indexed(array).read::<Quad>(&[octave]).components());
            array::from_fn(|axis| LatticeCoordinate {
                cell: cells[axis],
                offset: Float::from_bits(offsets[axis]),
            })
        };
        let mapped = || self.base(octave, site.anchors);
        if self.hoisted_octaves > 0 {
            trace::branch(site.is_at_home, hoisted, mapped)
        } else {
            mapped()
        }
    }

    /// Where the field with this index is sampled for a position.
    pub(super) fn site(self, index: usize, at: Position, displacement: [Float; 3]) -> FieldSite {
        let field = &self.program.code.fields[index];
        let (map, home) = (&field.map, position!("nl_home"));
        let (anchors, local) = map.locate(at, displacement);
        // The hoisted anchors are those of a position that is not wrapped.
        let is_hoisted = field.octave_range().end <= self.hoisted_octaves && !field.is_tiled();
        let is_at_home = (0..3)
            .filter(|&axis| is_hoisted && map.reads(axis))
            .map(|axis| anchors[axis].equal(anchor_of(home[axis].shifted(map.offset[axis]))))
            .fold(Flag::splat(is_hoisted), |all, one| all & one);
        FieldSite { is_at_home, ..FieldSite::away(index, anchors, local) }
    }

    /// Folds a site's active octaves, from what `start` makes of the total before them. `add` may
    /// also give a flag that ends the loop.
    fn over_octaves<S: Bundle + Copy>(
        self,
        site: FieldSite,
        start: impl FnOnce(Float) -> S,
        add: impl FnOnce(S, Turn) -> (S, Option<Flag>),
    ) -> S {
        let (active, total) = self.table.field(site.field);
        let end = active.end;
        trace::repeat_until(active, start(total), |octave, sum| {
            add(sum, Turn { octave, end, base: self.base_of_site(octave, site), local: site.local })
        })
    }

    fn octave(self, field: &Field, turn: Turn) -> Octave {
        let finder = self.table.octave(turn.octave).cell_finder(field.is_tiled());
        Octave { kernel: field.kernel, placed: (finder, turn.base), local: turn.local }
    }

    /// The kernel's result in one octave, times that octave's scale.
    fn noise(self, field: &Field, turn: Turn) -> Float {
        let scale = self.table.coefficients(turn.octave).scale;
        trace::call(&format!("nl_{}", kernel_name(field)), (turn, scale), |(turn, scale)| {
            self.octave(field, turn).noise(scale)
        })
    }

    /// A sum with one more octave.
    fn add_octave(self, field: &Field, sum: Sum<Float>, turn: Turn) -> Sum<Float> {
        sum.add(field.shape, self.noise(field, turn), &self.table.coefficients(turn.octave))
    }

    /// A field's value at a site.
    pub(super) fn sum(self, field: &Field, site: FieldSite) -> Float {
        trace::call(&format!("nl_sum_{}", formula_name(field)), site, |site| {
            let add = |sum, turn| (self.add_octave(field, sum, turn), None);
            flush(self.over_octaves(site, Sum::new, add).total)
        })
    }

    /// The value of the field with this index, or an end of its `range` as soon as it is sure to lie
    /// beyond a threshold on that side.
    pub(super) fn sum_between(
        self,
        index: usize,
        site: FieldSite,
        thresholds: Interval<Float>,
        range: Interval<f32>,
    ) -> Float {
        let judge = |sum: Sum<Float>, next: Integer| {
            let (outlook, range) = (sum.outlook(&self.table.coefficients(next)), range.splat());
            let (below, above) = (
                outlook.high.less_or_equal(thresholds.low),
                thresholds.high.less_or_equal(outlook.low),
            );
            (
                below | above,
                Float::select(below, range.low, Float::select(above, range.high, sum.total)),
            )
        };
        let add = |sum, turn: Turn| {
            let sum = self.add_octave(&self.program.code.fields[index], sum, turn);
            let (next, open) = (turn.octave + Integer::splat(1), (Flag::splat(false), sum.total));
            let (is_decided, total) =
                trace::branch(next.less(turn.end), || judge(sum, next), || open);
            (Sum { total, ..sum }, Some(is_decided))
        };
        flush(self.over_octaves(site, Sum::new, add).total)
    }

    /// The values of fields with one formula, each given by its index and its displacement.
    ///
    /// Their maps come from the table. So they mostly have the same arguments, which takes few
    /// registers however many they are.
    pub(super) fn sums(
        self,
        at: Position,
        fields: Vec<Wanted<(usize, [Float; 3]), Float>>,
    ) -> Vec<Float> {
        let (all, zeros) = (&self.program.code.fields, [Float::splat(0.0); 3]);
        let first = &all[fields[0].arguments.0];
        let inputs =
            if fields.iter().any(|it| all[it.arguments.0].map.is_displaced()) { 6 } else { 3 };
        let calls = fields.into_iter().map(
            |Wanted { arguments: (index, displacement), condition, otherwise }| {
                let site =
                    FieldSite { local: all[index].map.split(at).1, ..self.site(index, at, zeros) };
                Wanted { arguments: (site, displacement), condition, otherwise }
            },
        );
        let name = format!("nl_mapped_{inputs}_{}", formula_name(first));
        trace::call_each(&name, calls.collect(), |(site, displacement)| {
            // A term whose coefficient is 0 changes no sum.
            let local = self.table.map(site.field).map(|row| {
                let terms = site.local.into_iter().chain(displacement).zip(row).take(inputs);
                terms.map(|(input, coefficient)| input * coefficient).reduce(|sum, term| sum + term)
            });
            self.sum(
                first,
                FieldSite { local: local.map(|it| it.expect("a row has terms")), ..site },
            )
        })
    }

    /// A field's derivatives along its lattice's axes, and then its value.
    pub(super) fn slopes(self, field: &Field, site: FieldSite) -> [Float; 4] {
        trace::call(&format!("nl_slopes_{}", formula_name(field)), site, |site| {
            let add = |sum, turn: Turn| {
                let coefficients = self.table.coefficients(turn.octave);
                (self.octave(field, turn).add_slopes(sum, field.shape, coefficients), None)
            };
            self.over_octaves(site, start_slopes, add)[0]
        })
    }

    /// Bounds within a radius of each site, on fields that have the formula of `field`.
    pub(super) fn sum_bounds(
        self,
        field: &Field,
        sites: Vec<(FieldSite, Float)>,
    ) -> Vec<Interval<Float>> {
        let otherwise = Interval::default().splat();
        let calls =
            sites.into_iter().map(|arguments| Wanted { arguments, condition: None, otherwise });
        trace::call_each(
            &format!("nl_bound_{}", formula_name(field)),
            calls.collect(),
            |(site, radius)| {
                let widen = |sum: SumBounds<Float>, turn: Turn| {
                    let ratio = Float::from_bits(self.table.octave(turn.octave).ratio);
                    let deviation = deviation(radius, field.kernel.facts().slope, ratio);
                    let (noise, coefficients) =
                        (self.noise(field, turn), self.table.coefficients(turn.octave));
                    (sum.add(field.shape, noise, deviation, &coefficients), None)
                };
                self.over_octaves(site, SumBounds::new, widen).total.flushed()
            },
        )
    }
}
