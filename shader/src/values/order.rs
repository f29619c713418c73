//! The order in which a shader goes through a stage's agenda.
//!
//! Drivers inline every call, so each field is a copy of its kernel, and their compile time grows
//! faster than the code: lavapipe takes ten times as long for 16 fields as for 4. Where there are
//! many, fields with the same formula that do not wait for one another therefore share a loop.

use noiseloom_compiler::program::query::Subject;
use noiseloom_compiler::program::{Code, Value};
use noiseloom_compiler::schedule::agenda::{Agenda, Guard, Task};

use super::fields::formula_name;

/// The most noises of a function for each to get its own copy of a kernel.
const MAX_INLINED: usize = 8;

/// The fields of one formula get at most this many loops that pass values in registers. More fields
/// than those take share a single loop over arrays.
const MAX_REGISTER_LOOPS: usize = 3;

/// What to compute next.
pub enum Group<'a> {
    /// A value that samples nothing.
    Cheap(&'a Task),
    /// The samples of one query.
    Query(&'a [Task]),
    /// The plain values of fields with the same formula.
    Loop(Vec<&'a Task>),
}

/// Groups for all tasks. A loop that passes values in registers has at most `width` fields. Noise
/// that `is_cheap` counts as arithmetic.
pub fn groups<'a>(
    code: &Code,
    agenda: &'a Agenda,
    width: usize,
    is_cheap: &dyn Fn(&Task) -> bool,
) -> Vec<Group<'a>> {
    let key = |task: &Task| {
        let sample = code.instructions[task.value.index()].sample();
        sample
            .filter(|_| task.buffer.get().is_none() && !is_cheap(task))
            .map(|sample| sample.query.key())
    };
    let runs = agenda.tasks.chunk_by(|a, b| key(a).is_some() && key(a) == key(b));
    let in_order = runs
        .map(|run| if key(&run[0]).is_some() { Group::Query(run) } else { Group::Cheap(&run[0]) });
    let planner = Planner { code, agenda, in_order: in_order.collect() };
    if planner.queries().count() <= MAX_INLINED {
        return planner.in_order;
    }
    // A noise that waits for its guard cannot share a loop with the noise that the guard reads.
    let most = planner.noises(0, width).len().max(MAX_INLINED + 2);
    let noises =
        [usize::MAX, 8, 4, 2, 1, 0].into_iter().map(|rounds| planner.noises(rounds, width));
    planner
        .with_arithmetic(noises.into_iter().find(|noises| noises.len() <= most).unwrap_or_default())
}

impl<'a> Group<'a> {
    pub fn tasks(&self) -> Vec<&'a Task> {
        match self {
            Self::Cheap(task) => vec![task],
            Self::Query(tasks) => tasks.iter().collect(),
            Self::Loop(tasks) => tasks.clone(),
        }
    }
}

struct Planner<'a, 'b> {
    code: &'b Code,
    agenda: &'a Agenda,
    /// In the agenda's order, with no loops.
    in_order: Vec<Group<'a>>,
}

impl<'a> Planner<'a, '_> {
    fn queries(&self) -> impl Iterator<Item = &Group<'a>> {
        self.in_order.iter().filter(|group| matches!(group, Group::Query(_)))
    }

    fn operands(&self, task: &Task) -> &[Value] {
        if task.buffer.get().is_some() {
            &[]
        } else {
            self.code.instructions[task.value.index()].operands()
        }
    }

    /// The groups of noise, where none waits for its guard for more than `patience` rounds.
    fn noises(&self, patience: usize, width: usize) -> Vec<Group<'a>> {
        // A value's round is the longest chain of noise that ends at it.
        let (mut rounds, mut of_guards, mut keyed) =
            (vec![0; self.code.instructions.len()], Vec::new(), Vec::new());
        for group in &self.in_order {
            let tasks = group.tasks();
            let mut round =
                self.operands(tasks[0]).iter().map(|it| rounds[it.index()]).max().unwrap_or(0);
            if let &Group::Query(query) = group {
                for guard in self
                    .agenda
                    .guards
                    .iter()
                    .take(query[0].guard.get().map_or(0, |it| it + 1))
                    .skip(of_guards.len())
                {
                    let own = if let Guard::Passes(_, test) = guard {
                        rounds[test.value.index()]
                    } else {
                        0
                    };
                    of_guards.push(
                        guard.parts().iter().map(|&part| of_guards[part]).fold(own, usize::max),
                    );
                }
                round = 1 + round
                    .max(query[0].guard.get().map_or(0, |guard| of_guards[guard].min(patience)));
                let formula =
                    match (query, self.code.instructions[query[0].value.index()].plain_sample()) {
                        ([_], Some((Subject::Field(field), _))) => {
                            Some(formula_name(&self.code.fields[field]))
                        }
                        _ => None,
                    };
                keyed.push(((round, formula), query));
            }
            tasks.iter().for_each(|task| rounds[task.value.index()] = round);
        }
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        let alike = keyed.chunk_by(|a, b| a.0.1.is_some() && a.0 == b.0);
        let loops = alike.flat_map(|all| {
            all.chunks(if all.len() > MAX_REGISTER_LOOPS * width { all.len() } else { width })
        });
        let group = |members: &[(_, &'a [Task])]| match members {
            [(_, query)] => Group::Query(query),
            _ => Group::Loop(members.iter().map(|member| &member.1[0]).collect()),
        };
        loops.map(group).collect()
    }

    /// Puts each cheap value as late as it can be, since it holds a register from then on.
    fn with_arithmetic(&self, noises: Vec<Group<'a>>) -> Vec<Group<'a>> {
        // A value can be computed before the noises from `ready` on, and is wanted before those
        // from `due` on.
        let (mut ready, mut due) = (
            vec![0; self.code.instructions.len()],
            vec![noises.len(); self.code.instructions.len()],
        );
        let mut guards_due = vec![noises.len(); self.agenda.guards.len()];
        for (place, task) in noises
            .iter()
            .enumerate()
            .flat_map(|(place, it)| it.tasks().into_iter().map(move |task| (place, task)))
        {
            ready[task.value.index()] = place + 1;
            self.operands(task).iter().for_each(|it| due[it.index()] = due[it.index()].min(place));
            task.guard.get().inspect(|&guard| guards_due[guard] = guards_due[guard].min(place));
        }
        let cheap = self
            .in_order
            .iter()
            .filter_map(|it| if let Group::Cheap(task) = it { Some(*task) } else { None });
        for task in cheap.clone() {
            ready[task.value.index()] =
                self.operands(task).iter().map(|it| ready[it.index()]).max().unwrap_or(0);
        }
        let mut want = |value: Value, place: usize| {
            due[value.index()] = due[value.index()].min(place.max(ready[value.index()]));
        };
        for (index, guard) in self.agenda.guards.iter().enumerate().rev() {
            let place = guards_due[index];
            guard.parts().iter().for_each(|&part| guards_due[part] = guards_due[part].min(place));
            if let Guard::Passes(_, test) = guard {
                want(test.value, place);
            }
        }
        for (place, group) in noises.iter().enumerate() {
            if let Group::Query([Task { sequel: Some(sequel), .. }]) = group {
                sequel.links.iter().for_each(|link| _ = link.map(|operand| want(operand, place)));
            }
        }
        for task in cheap.clone().rev() {
            let own = due[task.value.index()];
            self.operands(task).iter().for_each(|it| due[it.index()] = due[it.index()].min(own));
        }
        let cheap = cheap.map(|task| (2 * due[task.value.index()], Group::Cheap(task)));
        let mut all = Vec::from_iter(cheap.chain((1..).step_by(2).zip(noises)));
        all.sort_by_key(|group| group.0);
        all.into_iter().map(|group| group.1).collect()
    }
}
