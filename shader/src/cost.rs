//! What a sample costs a GPU, counted from the operations that its kernels trace.
//!
//! The unit is one octave of 3D simplex noise.

use std::array;
use std::collections::HashMap;
use std::sync::LazyLock;

use noiseloom_graph::Noise;

use crate::library::{Library, components};
use crate::trace::{Float, Integer, operations};
use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::field::{CellFinder, add_slopes, start_slopes};
use noiseloom_compiler::program::query::Subject;
use noiseloom_compiler::program::{Instruction, Loop, Program, Value};
use noiseloom_compiler::schedule::{Schedule, Stage};
use noiseloom_kernels::fractal::{Coefficients, Shape};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::{Kernel, KernelId, WithKernel, functions};

static OCTAVE: LazyLock<usize> = LazyLock::new(|| {
    KernelId::new(&Noise::open_simplex2(), 3).dispatch(OctaveOperations { is_dual: false })
});

/// The octaves that a sample of each stage costs. Each is at least 1.
pub fn stage_octaves(program: &Program, schedule: &Schedule) -> Vec<u64> {
    {
        let (library, known) = (Library::new(program, 0).ok(), HashMap::new());
        let mut counter = Counter { program, library, known };
        schedule.stages.iter().map(|stage| counter.stage(stage)).collect()
    }
}

/// Traces each formula once.
struct Counter<'a> {
    program: &'a Program,
    /// A program that is too large for a shader has none, and is refused for that.
    library: Option<Library<'a>>,
    known: HashMap<Formula, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Formula {
    Kernel { kernel: KernelId, is_dual: bool },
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
        let may_overflow = self.program.may_overflow(value);
        let trace = || {
            let [a, b] = ["a", "b"].map(Float::of);
            vec![match instruction {
                Instruction::Unary(function, ()) => functions::unary(function, a),
                Instruction::Binary(function, _) => functions::binary(function, a, b, may_overflow),
                Instruction::Select(_) => functions::select(a, a, b),
                Instruction::Confine(..) => functions::confine(a, b),
                Instruction::Constant(_) | Instruction::Param(_) => a,
                // What surrounds a loop or a coordinate is about as long as this.
                Instruction::Fade(..)
                | Instruction::Coordinate(..)
                | Instruction::Altitude
                | Instruction::Sample(_) => functions::fade(a, a, b),
            }]
        };
        let formula = Formula::Arithmetic { instruction, may_overflow };
        *self.known.entry(formula).or_insert_with(|| operations(trace))
    }

    /// The operations of one turn of a loop.
    fn turn(&mut self, Loop { subject, is_dual, .. }: Loop) -> usize {
        let code = &self.program.code;
        match (subject, &mut self.library) {
            (Subject::Field(index), _) => {
                let kernel = code.fields[index].kernel;
                let known = self.known.entry(Formula::Kernel { kernel, is_dual });
                *known.or_insert_with(|| kernel.dispatch(OctaveOperations { is_dual }))
            }
            // A source's function holds the body of its loop once.
            (Subject::Source(index), Some(library)) => {
                let signature = format!("void nl_cost_{index}_{is_dual}()");
                let function = library.traced(&signature, |library| {
                    let (anchors, local) =
                        (components("a", Integer::of), components("b", Float::of));
                    let site = code.sources[index].site(&anchors, &local);
                    match is_dual {
                        true => list(library.source_slopes(index, &site)),
                        false => library.sample_source(index, &site).to_string(),
                    }
                });
                library.inlined_size(&function)
            }
            (Subject::Source(_), None) => *OCTAVE,
        }
    }
}

struct OctaveOperations {
    is_dual: bool,
}

impl WithKernel for OctaveOperations {
    type Output = usize;

    fn with<K: Kernel>(self, kernel: K) -> usize {
        operations(|| {
            let (cells, offsets) =
                (components("cell", Integer::of), components("offset", Float::of));
            let bases = array::from_fn(|axis| LatticeCoordinate {
                cell: cells[axis],
                offset: offsets[axis],
            });
            let (local, scale) = (components("local", Float::of), Float::of("scale"));
            let finder = CellFinder { ratio: Float::of("ratio"), tile: None };
            if !self.is_dual {
                return vec![kernel.sample_cell(&finder.cell::<K>(bases, &local), scale)];
            }
            let coefficients = Coefficients { scale, ..Coefficients::default().splat() };
            let (start, placed) = (start_slopes(scale), (finder, bases));
            add_slopes(kernel, start, Shape::Plain, placed, local, &coefficients)[0].into()
        })
    }
}
