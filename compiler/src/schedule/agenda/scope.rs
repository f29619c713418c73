//! A stage's values, as the steps that plan it see them.

use noiseloom_graph::Axes;

use crate::program::query::Subject;
use crate::program::{Instruction, Program, Value};

/// An octave takes about as long as this many steps of arithmetic.
pub const OCTAVE_COST: u32 = 32;

/// Less work than this is not worth a test.
pub const LEAST_SAVING: u32 = 6;

pub struct Scope<'a> {
    pub program: &'a Program,
    /// What the stage loads or computes, in the program's order.
    pub values: Vec<Value>,
    pub results: &'a [Value],
    /// False if it is sure that nothing can be skipped.
    pub may_skip: bool,
    /// Indexed by value.
    facts: Vec<Facts>,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    buffer: Option<usize>,
    /// Of the value with all that it reads. What is read twice counts twice.
    cost: u32,
    steps: u32,
    /// Being a result counts as a read.
    reads: u32,
    last_reader: Option<Value>,
}

impl<'a> Scope<'a> {
    pub fn new(
        program: &'a Program,
        computed: &[Value],
        loads: &[(Value, usize)],
        results: &'a [Value],
    ) -> Self {
        let mut values =
            Vec::from_iter(loads.iter().map(|load| load.0).chain(computed.iter().copied()));
        values.sort();
        let facts = vec![Facts::default(); program.code.instructions.len()];
        let mut scope =
            Self { program, values: Vec::new(), results, may_skip: program.skips, facts };
        loads.iter().for_each(|&(value, buffer)| scope.facts[value.index()].buffer = Some(buffer));
        results.iter().for_each(|result| scope.facts[result.index()].reads += 1);
        for &value in &values {
            let (mut cost, mut steps) =
                (scope.own_cost(value), u32::from(!scope.is_uniform(value)));
            for operand in scope.operands(value) {
                let read = &mut scope.facts[operand.index()];
                (cost, steps) = (cost.saturating_add(read.cost), steps.saturating_add(read.steps));
                (read.reads, read.last_reader) = (read.reads + 1, Some(value));
            }
            let own = &mut scope.facts[value.index()];
            (own.cost, own.steps) = (cost, steps);
        }
        Self { values, ..scope }
    }

    /// The length of a table with an entry for each value of the program.
    pub fn table_len(&self) -> usize {
        self.facts.len()
    }

    pub fn buffer(&self, value: Value) -> Option<usize> {
        self.facts[value.index()].buffer
    }

    /// Whether it is the same at every position.
    pub fn is_uniform(&self, value: Value) -> bool {
        self.program.axes[value.index()] == Axes::NONE
    }

    /// What computes it, unless it is loaded.
    pub fn instruction(&self, value: Value) -> Option<&'a Instruction> {
        self.buffer(value).is_none().then(|| &self.program.code.instructions[value.index()])
    }

    pub fn operands(&self, value: Value) -> &'a [Value] {
        self.instruction(value).map_or(&[], Instruction::operands)
    }

    /// Whether the stage samples it anew at each position.
    pub fn is_noise(&self, value: Value) -> bool {
        self.instruction(value).is_some_and(Instruction::is_noise) && !self.is_uniform(value)
    }

    /// In steps of arithmetic, without its operands.
    pub fn own_cost(&self, value: Value) -> u32 {
        let code = &self.program.code;
        match self.instruction(value) {
            _ if self.is_uniform(value) => 0,
            Some(Instruction::Sample(sample)) => match sample.query.subject {
                Subject::Field(field) => OCTAVE_COST * code.fields[field].octaves.len() as u32,
                Subject::Source(source) => OCTAVE_COST * (1 + code.sources[source].levels() as u32),
            },
            Some(Instruction::Curve(..) | Instruction::Piece(..) | Instruction::Biome(_)) => {
                OCTAVE_COST / 2
            }
            _ => 1,
        }
    }

    /// Its cost with that of all that it reads.
    pub fn cost(&self, value: Value) -> u32 {
        self.facts[value.index()].cost
    }

    /// How many instructions that cost comes from.
    pub fn steps(&self, value: Value) -> u32 {
        self.facts[value.index()].steps
    }

    /// The value that reads it, if it is read just once.
    pub fn only_reader(&self, value: Value) -> Option<Value> {
        let Facts { reads, last_reader, .. } = self.facts[value.index()];
        last_reader.filter(|_| reads == 1)
    }
}
