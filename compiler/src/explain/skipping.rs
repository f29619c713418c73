//! What a stage skips, in words.

use noiseloom_kernels::arithmetic::SMALLEST;
use noiseloom_kernels::interval::Interval;

use crate::schedule::agenda::{Agenda, Guard, Test};

/// A line for each guard, with the values that it guards, and one for each noise that can stop early.
pub fn lines(agenda: &Agenda) -> Vec<String> {
    let mut guarded = vec![Vec::new(); agenda.guards.len()];
    for task in &agenda.tasks {
        task.guard.get().inspect(|&guard| guarded[guard].push(task.value.to_string()));
    }
    let guards = agenda.guards.iter().zip(guarded).enumerate().map(|(index, (guard, values))| {
        let place = match *guard {
            Guard::Passes(None, test) => format!("where {}", question(test)),
            Guard::Passes(Some(within), test) => {
                format!("in area {within} where {}", question(test))
            }
            Guard::Either([a, b]) => format!("areas {a} and {b} together"),
        };
        match values.is_empty() {
            true => format!("area {index} is {place}"),
            false => format!("area {index} is {place}; only it needs {}", values.join(", ")),
        }
    });
    let early = agenda.tasks.iter().filter(|task| task.sequel.is_some());
    guards
        .chain(
            early.map(|task| format!("{} stops once its other octaves cannot matter", task.value)),
        )
        .collect()
}

fn question(Test { value, range: Interval { low, high }, is_negated }: Test) -> String {
    let not = if is_negated { "not " } else { "" };
    let range = match (low, high) {
        (SMALLEST, f32::MAX) => "above 0".into(),
        (f32::MIN, _) => format!("at most {high:?}"),
        (_, f32::MAX) => format!("at least {low:?}"),
        _ if low == high => format!("{low:?}"),
        _ => format!("from {low:?} to {high:?}"),
    };
    format!("{value} is {not}{range}")
}
