//! Records what Rust code does with lanes, as a [`Module`].
//!
//! Each closure here runs once, and what it does becomes a block. A function has no side effects,
//! so a repeated operation or call gives the locals of the first.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem;
use std::ops::Range;

use noiseloom_kernels::lanes::Mask;

use super::{
    Body, Bundle, CallSite, Flag, Function, Integer, Local, Module, Operation, Parameters, Size,
    Statement, Type,
};

/// The locals at which a trace gives up, which bounds its memory. It is far past any shader's limit.
const MAX_LOCALS: u32 = 1 << 18;

#[derive(Default)]
struct Tracer {
    module: Module,
    by_name: HashMap<String, usize>,
    locals: u32,
    /// The unfinished blocks of the innermost function, outermost first.
    scopes: Vec<Scope>,
}

#[derive(Default)]
struct Scope {
    statements: Vec<Statement>,
    known: HashMap<(Producer, Vec<Local>), Vec<Local>>,
}

/// What gives the same results whenever it has the same operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Producer {
    Operation(Operation, Type),
    Call(usize),
}

thread_local! {
    /// Lanes are `Copy`, and `splat` takes no context to carry this in.
    static TRACER: RefCell<Tracer> = RefCell::default();
}

fn fresh(kind: Type) -> Local {
    TRACER.with_borrow_mut(|tracer| {
        tracer.locals = MAX_LOCALS.min(tracer.locals + 1);
        Local { number: tracer.locals - 1, kind }
    })
}

fn is_full() -> bool {
    TRACER.with_borrow(|tracer| tracer.locals == MAX_LOCALS)
}

fn in_scope(change: impl FnOnce(&mut Scope)) {
    if !is_full() {
        TRACER.with_borrow_mut(|it| change(it.scopes.last_mut().expect("a function is open")));
    }
}

/// The earlier results of `producer`, or else fresh ones that `statement` defines.
fn once<R: Bundle>(
    producer: Producer,
    operands: Vec<Local>,
    statement: impl FnOnce(Vec<Local>, Vec<Local>) -> Statement,
) -> R {
    let key = (producer, operands);
    let find = |it: &Tracer| it.scopes.iter().find_map(|scope| scope.known.get(&key).cloned());
    if let Some(known) = TRACER.with_borrow(find) {
        let mut known = known.into_iter();
        return R::pack(&mut |_| known.next().expect("a producer always has the same results"));
    }
    let results = R::pack(&mut fresh);
    in_scope(|scope| {
        scope.statements.push(statement(results.locals(), key.1.clone()));
        scope.known.insert(key, results.locals());
    });
    results
}

/// Traces one operation. `R` is one lane.
pub(super) fn operation<R: Bundle>(operation: Operation, operands: &[Local]) -> R {
    let kind = R::pack(&mut |kind| Local { number: 0, kind }).locals()[0].kind;
    once(Producer::Operation(operation, kind), operands.into(), |results, operands| {
        Statement::Define { result: results[0], operation, operands }
    })
}

/// The index of a table with these entries.
pub(super) fn table(entries: &[f32]) -> usize {
    let bits = |entries: &[f32]| Vec::from_iter(entries.iter().map(|entry| entry.to_bits()));
    TRACER.with_borrow_mut(|Tracer { module: Module { tables, .. }, .. }| {
        tables.iter().position(|known| bits(known) == bits(entries)).unwrap_or_else(|| {
            tables.push(entries.into());
            tables.len() - 1
        })
    })
}

/// The index of a table with these quads.
pub(super) fn quad_table(rows: &[[u32; 4]]) -> usize {
    TRACER.with_borrow_mut(|Tracer { module: Module { quad_tables, .. }, .. }| {
        quad_tables.iter().position(|known| known == rows).unwrap_or_else(|| {
            quad_tables.push(rows.into());
            quad_tables.len() - 1
        })
    })
}

fn block(results: impl FnOnce() -> Vec<Local>) -> Body {
    TRACER.with_borrow_mut(|tracer| tracer.scopes.push(Scope::default()));
    let results = results();
    let scope = TRACER.with_borrow_mut(|tracer| tracer.scopes.pop()).expect("it was pushed above");
    Body { statements: scope.statements, results }
}

/// Adds a function, and gives its index.
fn function(name: &str, parameters: Parameters, results: impl FnOnce() -> Vec<Local>) -> usize {
    let callers = TRACER.with_borrow_mut(|tracer| mem::take(&mut tracer.scopes));
    let body = block(results).pruned();
    TRACER.with_borrow_mut(
        |Tracer { module: Module { functions, .. }, by_name, scopes, .. }| {
            *scopes = callers;
            let inlined = body.size(&|callee| functions[callee].inlined);
            by_name.insert(name.into(), functions.len());
            functions.push(Function { name: name.into(), parameters, body, inlined });
            functions.len() - 1
        },
    )
}

/// The index of the function `name`. The first use of a name defines it by `body`.
fn named<A: Bundle, R: Bundle>(name: &str, body: impl FnOnce(A) -> R) -> usize {
    TRACER.with_borrow(|tracer| tracer.by_name.get(name).copied()).unwrap_or_else(|| {
        let parameters = A::pack(&mut fresh);
        function(name, Parameters::Locals(parameters.locals()), || body(parameters).locals())
    })
}

/// The entries that `define` traces, with all that they call, unless it is far too long.
pub fn module(define: impl FnOnce()) -> Option<Module> {
    let outer = TRACER.take();
    define();
    let Tracer { module, locals, .. } = TRACER.replace(outer);
    (locals < MAX_LOCALS).then_some(module)
}

/// Defines an [entry](Parameters::Entry).
pub fn entry<T: Bundle>(name: &str, parameters: &'static str, body: impl FnOnce() -> Vec<T>) {
    function(name, Parameters::Entry(parameters), || body().iter().flat_map(T::locals).collect());
}

/// The size of `body` with every call inlined.
pub fn size<A: Bundle, R: Bundle>(body: impl FnOnce(A) -> R) -> Option<Size> {
    Some(module(|| _ = named("", body))?.functions.last()?.inlined)
}

/// Calls the function `name`. All calls of a name have the same `body`, which captures no lane.
pub fn call<A: Bundle, R: Bundle>(name: &str, arguments: A, body: impl FnOnce(A) -> R) -> R {
    let function = named(name, body);
    once(Producer::Call(function), arguments.locals(), |results, arguments| Statement::Call {
        function,
        sites: vec![CallSite { results, arguments, condition: Vec::new() }],
    })
}

/// One of the calls of [`call_each`].
pub struct Wanted<A, R> {
    pub arguments: A,
    /// Where the call is made, unless that is everywhere.
    pub condition: Option<Flag>,
    /// Its results elsewhere.
    pub otherwise: R,
}

/// Makes a [`call`] for each of `calls`. Several share a loop.
pub fn call_each<A: Bundle, R: Bundle>(
    name: &str,
    calls: Vec<Wanted<A, R>>,
    body: impl FnOnce(A) -> R,
) -> Vec<R> {
    let calls = match <[_; 1]>::try_from(calls) {
        Ok([Wanted { arguments, condition, otherwise }]) => {
            return vec![only_if(condition, || call(name, arguments, body), otherwise)];
        }
        Err(several) => several,
    };
    let (function, always) = (named(name, body), Flag::splat(true));
    let results = Vec::from_iter(calls.iter().map(|_| R::pack(&mut fresh)));
    let site = |(results, call): (&R, &Wanted<A, R>)| CallSite {
        results: results.locals(),
        arguments: call.arguments.locals(),
        condition: [call.condition.unwrap_or(always).locals(), call.otherwise.locals()].concat(),
    };
    let sites = results.iter().zip(&calls).map(site).collect();
    in_scope(|scope| scope.statements.push(Statement::Call { function, sites }));
    results
}

/// Computes `then` where `condition` is set, or everywhere if there is none.
pub fn only_if<R: Bundle>(condition: Option<Flag>, then: impl FnOnce() -> R, otherwise: R) -> R {
    match condition {
        Some(condition) => branch(condition, then, || otherwise),
        None => then(),
    }
}

/// Computes only `then` where `condition` is set, and only `otherwise` elsewhere.
pub fn branch<R: Bundle>(
    condition: Flag,
    then: impl FnOnce() -> R,
    otherwise: impl FnOnce() -> R,
) -> R {
    let arms = [block(|| then().locals()), block(|| otherwise().locals())];
    let results = R::pack(&mut fresh);
    let statement = Statement::Branch { results: results.locals(), condition: condition.0, arms };
    in_scope(|scope| scope.statements.push(statement));
    results
}

/// Folds `turn` over `range`.
pub fn repeat<S: Bundle + Copy>(
    range: Range<Integer>,
    start: S,
    turn: impl FnOnce(Integer, S) -> S,
) -> S {
    repeat_until(range, start, |index, state| (turn(index, state), None))
}

/// Folds `turn` over `range`, up to the first turn that gives a flag that is set.
pub fn repeat_until<S: Bundle + Copy>(
    range: Range<Integer>,
    start: S,
    turn: impl FnOnce(Integer, S) -> (S, Option<Flag>),
) -> S {
    let ((index, state), mut stop) = (<(Integer, S)>::pack(&mut fresh), None);
    let before = state.locals();
    let body = block(|| {
        let (after, flag) = turn(index, state);
        // The state is assigned a member at a time, so nothing may read it meanwhile.
        let stable = |local: Local| {
            if !before.contains(&local) {
                return local;
            }
            let (result, operands) = (fresh(local.kind), vec![local]);
            let copy = Statement::Define { result, operation: Operation::Copy, operands };
            in_scope(|scope| scope.statements.push(copy));
            result
        };
        stop = flag.map(|flag| stable(flag.0));
        after.locals().into_iter().map(stable).collect()
    });
    let (start, range) = (start.locals(), [range.start.0, range.end.0]);
    let statement = Statement::Loop { state: before, start, index: index.0, range, body, stop };
    in_scope(|scope| scope.statements.push(statement));
    state
}
