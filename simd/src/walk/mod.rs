//! The grid paths, which walk a tile's columns and keep what neighbouring samples share.

mod cells;
mod columns;
mod lines;
mod route;
mod spans;

use noiseloom_compiler::program::Code;
use noiseloom_compiler::program::query::VALUE;
use noiseloom_compiler::request::ActiveField;
use noiseloom_kernels::cellular::Nearest;
use noiseloom_kernels::factored::Factored;
use noiseloom_kernels::separable::Separable;
use noiseloom_kernels::{Kernel, WithKernel};

use crate::block::prefetch::{Address, Lookahead, Wanted};
use crate::block::{Destination, Tile};
use crate::context::Context;
use crate::cover::LaneBits;
use crate::lanes::{Simd, vectorize};
use crate::scratch::grow;
use crate::tape::{Index, Operand, Step};
use cells::CellColumns;
use columns::Columns;
use lines::Lines;
use route::Route;

/// The most octaves whose fields keep their columns from tile to tile, which bounds the memory.
const KEPT_OCTAVES: usize = 512;

/// A walk pays as long as one sample in this many is needed.
const SPARSEST: usize = 12;

/// The columns of a program's fields.
struct FieldColumns<L> {
    /// For each field, one for each of its slopes and one for its value.
    all: Vec<[Columns<L>; 4]>,
    /// The fields from this one on take turns with its columns.
    shared: usize,
}

impl<L> Default for FieldColumns<L> {
    fn default() -> Self {
        Self { all: Vec::new(), shared: 0 }
    }
}

impl<L: Simd> FieldColumns<L> {
    /// Prepares for a request.
    fn start(&mut self, code: &Code) {
        self.shared = code.fields.partition_point(|field| field.first_octave < KEPT_OCTAVES);
        let used = code.fields.len().min(self.shared + 1);
        grow(&mut self.all, used);
        self.all[..used].iter_mut().flatten().for_each(Columns::forget);
    }

    fn get(&mut self, field: usize, part: usize, displacement: [f32; 3]) -> &mut Columns<L> {
        let columns = &mut self.all[field.min(self.shared)][part];
        if columns.field != field || columns.displacement != displacement {
            columns.forget();
        }
        (columns.field, columns.part, columns.displacement) = (field, part, displacement);
        columns
    }
}

/// What the grid paths keep from tile to tile.
pub struct Walks<L> {
    columns: FieldColumns<L>,
    cells: CellColumns<L>,
    lines: Lines<L>,
    /// For each field, the last choice for its value and the last for its slopes.
    choices: Vec<[Option<Choice>; 2]>,
    /// The values that are the same at every position, by their places.
    uniforms: Vec<f32>,
}

/// The width, the slices and the axes of a tile, and the route there.
type Choice = (([usize; 2], [usize; 3]), Option<Route>);

impl<L> Default for Walks<L> {
    fn default() -> Self {
        Self {
            columns: FieldColumns::default(),
            cells: CellColumns::default(),
            lines: Lines::default(),
            choices: Vec::new(),
            uniforms: Vec::new(),
        }
    }
}

impl<L: Simd> Walks<L> {
    /// Prepares for a request. `uniforms` is indexed by value.
    pub fn start(&mut self, context: &Context<'_>, uniforms: &[f32]) {
        let code = &context.instance.program.code;
        self.columns.start(code);
        self.choices.clear();
        self.choices.resize(code.fields.len(), [None; 2]);
        self.uniforms.clear();
        self.uniforms.extend(context.plan.uniforms.iter().map(|value| uniforms[value.index()]));
    }

    fn route(&mut self, context: &Context<'_>, step: &Step, tile: &Tile) -> Option<Route> {
        let ((field, part), [width, _, slices]) = (step.grid_path()?, tile.shape());
        let (choice, judged) =
            (&mut self.choices[field][usize::from(part != VALUE)], ([width, slices], tile.axes));
        choice.take_if(|choice| choice.0 != judged);
        let choose = || {
            Route::choose::<L>(&context.instance.field(field, context.detail), part == VALUE, tile)
        };
        choice.get_or_insert_with(|| (judged, choose())).1
    }

    /// Whether a step can take a grid path here, and is faster for it.
    pub fn pays(&mut self, context: &Context<'_>, step: &Step, tile: &Tile) -> bool {
        self.route(context, step, tile).is_some()
    }

    /// See [`Route::favourite_rows`].
    pub fn favourite_rows(
        context: &Context<'_>,
        step: &Step,
        tile: &Tile,
    ) -> Option<(usize, bool)> {
        let (field, part) = step.grid_path()?;
        Route::favourite_rows(&context.instance.field(field, context.detail), part == VALUE, tile)
    }

    /// Computes a step for the rows of a tile that have a bit in `masks`, or for all, unless it is
    /// quicker to take those samples one by one. `into` is its register.
    pub fn fill_covered(
        &mut self,
        context: &Context<'_>,
        wanted: &mut Wanted,
        step: &Step,
        tile: &Tile,
        masks: Option<&[LaneBits]>,
        into: &mut [f32],
    ) -> bool {
        if !self.pays(context, step, tile) {
            return false;
        }
        let [width, count, slices] = tile.shape();
        let (row_len, mut rows) = (width * slices, 0..count);
        if let Some(masks) = masks {
            let first = masks.iter().position(|&mask| mask != 0).unwrap_or(0);
            let end = masks.iter().rposition(|&mask| mask != 0).map_or(0, |last| last + 1);
            rows = first * L::LANES / row_len..(end * L::LANES).div_ceil(row_len).min(count);
            let samples: u32 =
                vectorize!(L, || masks[first..end].iter().map(|mask| mask.count_ones()).sum());
            if samples as usize * SPARSEST < rows.len() * row_len || rows.is_empty() {
                return false;
            }
            let stand_in = context.instance.program.stand_in(step.value);
            into[..rows.start * row_len].fill(stand_in);
            into[rows.end * row_len..].fill(stand_in);
        }
        let part = tile.slab(tile.axes[1], (rows.start as u32, rows.len() as u32));
        self.fill(
            context,
            wanted,
            step,
            &part,
            part.in_register(&mut into[rows.start * row_len..]),
        );
        true
    }

    /// Computes a step on a tile for which [`pays`](Self::pays).
    pub fn fill(
        &mut self,
        context: &Context<'_>,
        wanted: &mut Wanted,
        step: &Step,
        tile: &Tile,
        into: Destination<'_>,
    ) {
        let ((field, part), route) =
            step.grid_path().zip(self.route(context, step, tile)).expect("a grid path pays");
        let displacement = std::array::from_fn(|axis| match step.instruction.operands()[axis] {
            Operand::Uniform(Index(place)) => self.uniforms[place as usize],
            Operand::Register(_) => unreachable!("only a uniform displacement keeps a grid"),
        });
        let mut active = context.instance.field(field, context.detail);
        let columns = self.columns.get(field, part, displacement);
        if part != VALUE {
            active.start = 0.0;
        }
        active.field.kernel.dispatch(Walk {
            columns,
            cells: &mut self.cells,
            lines: &mut self.lines,
            route,
            active: &active,
            tile,
            // Its own destination is fetched two rows ahead.
            ahead: wanted.tile.take().unwrap_or(Lookahead {
                first: Address::of(into.samples).plus(2 * into.row_stride),
                ..into.lookahead()
            }),
            into,
        });
    }
}

struct Walk<'a, L> {
    columns: &'a mut Columns<L>,
    cells: &'a mut CellColumns<L>,
    lines: &'a mut Lines<L>,
    route: Route,
    active: &'a ActiveField<'a>,
    tile: &'a Tile,
    into: Destination<'a>,
    ahead: Lookahead,
}

impl<L: Simd> WithKernel for Walk<'_, L> {
    type Output = ();

    fn with<K: Kernel>(self, _: K) {
        unreachable!("this kernel has no grid path");
    }

    fn with_nearest<const D: usize>(self, kernel: Nearest<D>) {
        self.cells.fill(kernel, (self.active, self.columns.displacement), self.tile, self.into);
    }

    fn with_factored<K: Factored>(self, _: K) {
        let Route::Lines(course) = self.route else {
            unreachable!("this kernel only goes along lines")
        };
        self.lines.fill::<K>(
            self.active,
            (course, self.columns.displacement),
            self.tile,
            self.into,
        );
    }

    fn with_separable<K: Separable>(self, kernel: K) {
        match self.route {
            Route::Upright => self.columns.fill::<K>(self.active, self.tile, self.into, self.ahead),
            Route::Lines(_) => self.with_factored(kernel),
        }
    }
}
