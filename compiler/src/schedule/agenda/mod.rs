//! The order of a stage's work, and where each part of it can be skipped.
//!
//! A skipped value takes a *stand-in*: any number within its bounds. Three things allow that.
//!
//! 1. A value's *window* is the range in which its size matters. All that is below the window leads
//!    to the same results, and so does all that is above it. A condition's window ends at 0.
//! 2. A *gate* is an instruction whose leading operand can make another one irrelevant, as a
//!    weight of 0 does. The gates between a value and the results make up its [`Guard`].
//! 3. A noise's [`Sequel`] leads to a window, so its last octaves matter only near that.
//!
//! So where a value is needed, what is computed equals the true value once both are clamped to the
//! window. Everywhere else it is within the bounds. The results' windows hold all that they show.

mod gates;
mod guards;
mod order;
mod scope;
mod sequel;
mod windows;

use noiseloom_kernels::interval::Interval;

use super::OptionalIndex;
use crate::program::{Program, Value};
pub use gates::Test;
pub use guards::Guard;
use scope::Scope;
pub use sequel::{Link, Sequel};
pub use windows::{is_decided, is_whole};

/// What a stage does, in order.
#[derive(Clone, Debug)]
pub struct Agenda {
    /// Each comes after its operands and after all that its guard and its sequel read. Values that
    /// are the same everywhere come first, and the samples of one query follow each other.
    pub tasks: Vec<Task>,
    /// Each refers only to earlier ones, and they are in the order of their first use.
    pub guards: Vec<Guard>,
}

/// Finds one value.
#[derive(Clone, Debug)]
pub struct Task {
    /// The value.
    pub value: Value,
    /// The buffer to read it from, if an earlier stage has computed it.
    pub buffer: OptionalIndex,
    /// The index of the guard outside which it is not needed.
    pub guard: OptionalIndex,
    /// The range in which its size matters.
    pub window: Interval<f32>,
    /// Set for noise that may stop between its octaves.
    pub sequel: Option<Box<Sequel>>,
}

impl Agenda {
    /// Plans how to find `results`, given the buffer that holds each loaded value.
    pub(super) fn new(
        program: &Program,
        values: &[Value],
        loads: &[(Value, usize)],
        results: &[Value],
        is_last: bool,
    ) -> Self {
        let mut scope = Scope::new(program, values, loads, results);
        scope.may_skip &=
            program.needs_only_sign || program.code.instructions.iter().any(windows::may_decide);
        let windows = windows::find(&scope, is_last && program.needs_only_sign);
        let gates = gates::find(&scope, &windows);
        let order = order::find(&scope, &gates);
        let (guards, guard_of) = guards::find(&scope, &gates, &order);
        let task = |&value: &Value| Task {
            value,
            buffer: scope.buffer(value).into(),
            guard: guard_of[value.index()].into(),
            window: windows[value.index()],
            sequel: sequel::find(&scope, &windows, &order, value).map(Box::new),
        };
        Self { tasks: order.values.iter().map(task).collect(), guards }
    }
}
