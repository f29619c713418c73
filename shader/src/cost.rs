//! What a sample costs a GPU, counted from the operations that its kernels trace.
//!
//! The unit is one octave of 3D simplex noise.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use noiseloom_compiler::program::field::{CellFinder, start_slopes};
use noiseloom_compiler::program::query::Subject;
use noiseloom_compiler::program::{Instruction, Loop, Program, Value};
use noiseloom_compiler::schedule::{Schedule, Stage};
use noiseloom_graph::Noise;
use noiseloom_kernels::fractal::{Coefficients, Shape};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::{KernelId, functions};

use crate::ir::{Bundle, Float, Integer, trace};
use crate::values::Library;
use crate::values::octave::Octave;

static OCTAVE: LazyLock<usize> =
    LazyLock::new(|| octave_operations(KernelId::new(&Noise::open_simplex2(), 3), false));

/// The costs of one schedule. Every batch asks for them, and only the first has them counted.
#[derive(Debug, Default)]
pub struct StageCosts(OnceLock<Vec<u64>>);

impl StageCosts {
    /// The octaves that a sample of each of [all stages](Schedule::all_stages) costs. Each is at least 1.
    pub fn octaves(&self, program: &Program, schedule: &Schedule) -> &[u64] {
        self.0.get_or_init(|| {
            let mut counter = Counter { program, known: HashMap::new() };
            schedule.all_stages().map(|stage| counter.stage(stage)).collect()
        })
    }
}

fn operations<A: Bundle, R: Bundle>(formula: impl FnOnce(A) -> R) -> usize {
    trace::size(formula).expect("no single formula fills a trace").operations
}

/// Traces each formula once.
struct Counter<'a> {
    program: &'a Program,
    known: HashMap<Formula, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Formula {
    Kernel { kernel: KernelId, is_dual: bool },
    Source { index: usize, is_dual: bool },
    Arithmetic { instruction: Instruction<()>, may_overflow: bool },
}

impl Counter<'_> {
    fn stage(&mut self, stage: &Stage) -> u64 {
        // Even a stage that computes nothing stores its results.
        let plain = 1 + stage.values.iter().map(|&value| self.arithmetic(value)).sum::<usize>();
        // No turn counts as less than an octave, since it also reads the table and maps anchors.
        let loops = self.program.code.loops(stage.values.iter().copied());
        let noise: usize = loops.map(|it| it.turns * self.turn(it).div_ceil(*OCTAVE)).sum();
        (plain.div_ceil(*OCTAVE) + noise) as u64
    }

    fn arithmetic(&mut self, value: Value) -> usize {
        let instruction = self.program.code.instructions[value.index()].map(drop);
        let (may_overflow, curves) = (self.program.may_overflow(value), &self.program.code.curves);
        let formula = |[a, b]: [Float; 2]| match instruction {
            Instruction::Unary(function, ()) => functions::unary(function, a),
            Instruction::Binary(function, _) => functions::binary(function, a, b, may_overflow),
            Instruction::Select(_) => functions::select(a, a, b),
            Instruction::Confine(..) => functions::confine(a, b),
            Instruction::Curve(curve, ()) => curves[curve].value(a),
            Instruction::Piece([curve, place], ()) => curves[curve].piece(a)[place],
            Instruction::Biome(query) => {
                let atlas = &self.program.code.atlases[query.atlas];
                atlas.answer(query.question, query.operands.map(|()| a).as_slice())
            }
            Instruction::Constant(_) | Instruction::Param(_) => a,
            // What surrounds a loop or a coordinate is about as long as this.
            Instruction::Fade(..)
            | Instruction::Blend(_)
            | Instruction::Coordinate(..)
            | Instruction::Altitude
            | Instruction::Sample(_) => functions::fade(a, a, b),
        };
        let known = self.known.entry(Formula::Arithmetic { instruction, may_overflow });
        *known.or_insert_with(|| operations(formula))
    }

    /// The operations of one turn of a loop.
    fn turn(&mut self, Loop { subject, is_dual, .. }: Loop) -> usize {
        let (code, library) = (&self.program.code, Library::new(self.program));
        match subject {
            Subject::Field(index) => {
                let kernel = code.fields[index].kernel;
                let known = self.known.entry(Formula::Kernel { kernel, is_dual });
                *known.or_insert_with(|| octave_operations(kernel, is_dual))
            }
            // A source's function holds the body of its loop once.
            Subject::Source(index) => {
                let formula = |(anchors, local): ([Integer; 3], [Float; 3])| {
                    let site = code.sources[index].site(&anchors, &local);
                    match is_dual {
                        true => library.source_slopes(index, &site),
                        false => [library.sample_source(index, &site); 4],
                    }
                };
                let known = self.known.entry(Formula::Source { index, is_dual });
                *known.or_insert_with(|| operations(formula))
            }
        }
    }
}

fn octave_operations(kernel: KernelId, is_dual: bool) -> usize {
    operations(|(bases, local, [scale, ratio]): ([LatticeCoordinate<_>; 3], _, [Float; 2])| {
        let octave = Octave { kernel, placed: (CellFinder { ratio, tile: None }, bases), local };
        let coefficients = Coefficients { scale, ..Coefficients::default().splat() };
        match is_dual {
            true => octave.add_slopes(start_slopes(scale), Shape::Plain, coefficients)[0],
            false => [octave.noise(scale); 4],
        }
    })
}
