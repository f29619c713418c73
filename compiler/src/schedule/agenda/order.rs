//! Puts a stage's values in an order where each gate's leading operand comes before the noise that
//! it can save.

use std::collections::HashMap;

use super::gates::Gate;
use super::scope::Scope;
use crate::program::Value;
use crate::program::query::QueryKey;

/// The place of a value that has none yet.
const UNPLACED: usize = usize::MAX;

pub struct Order {
    pub values: Vec<Value>,
    /// Indexed by value.
    places: Vec<usize>,
}

impl Order {
    pub fn place(&self, value: Value) -> usize {
        self.places[value.index()]
    }

    fn push(&mut self, value: Value) {
        self.places[value.index()] = self.values.len();
        self.values.push(value);
    }
}

pub fn query_key(scope: &Scope<'_>, value: Value) -> Option<QueryKey<Value>> {
    Some(scope.instruction(value)?.sample()?.query.key())
}

pub fn find(scope: &Scope<'_>, gates: &[Option<Gate>]) -> Order {
    let mut queries: HashMap<QueryKey<Value>, Vec<Value>> = HashMap::new();
    for &value in &scope.values {
        if let Some(key) = query_key(scope, value) {
            queries.entry(key).or_default().push(value);
        }
    }
    let mut walk = Walk { scope, gates, queries, pending: Vec::new() };
    let mut plain = walk.start();
    scope.results.iter().for_each(|&result| walk.append(&mut plain, result));

    let mut hoisted = early_leads(scope, gates, &plain).into_iter().peekable();
    if hoisted.peek().is_none() {
        return plain;
    }
    let mut order = walk.start();
    for (place, &value) in plain.values.iter().enumerate() {
        while let Some((_, lead)) = hoisted.next_if(|&(before, _)| before == place) {
            walk.append(&mut order, plain.values[lead]);
        }
        walk.append(&mut order, value);
    }
    order
}

/// Noise that two gates share comes with the first, too early for the second one's leading operand.
/// This gives the places that such operands should move to, each with the place that it has.
fn early_leads(scope: &Scope<'_>, gates: &[Option<Gate>], order: &Order) -> Vec<(usize, usize)> {
    // For each value, the place of the first noise that it needs and the place after the last.
    let (mut spans, mut moves) = (vec![(UNPLACED, 0); scope.table_len()], Vec::new());
    for (place, &value) in order.values.iter().enumerate() {
        let operands = scope.operands(value);
        let own = if scope.is_noise(value) { (place, place + 1) } else { (UNPLACED, 0) };
        let of_operands = operands.iter().map(|operand| spans[operand.index()]);
        spans[value.index()] = of_operands.fold(own, |a, b| (a.0.min(b.0), a.1.max(b.1)));
        let tests = gates[value.index()].iter().flat_map(|gate| gate.tests);
        for (test, operand) in tests.zip(operands) {
            let Some(lead) = test.map(|test| test.value) else { continue };
            let (first, end) = spans[operand.index()];
            let before = first.max(spans[lead.index()].1);
            if before < end && before < order.place(lead) {
                moves.push((before, order.place(lead)));
            }
        }
    }
    moves.sort_unstable();
    moves
}

struct Walk<'a> {
    scope: &'a Scope<'a>,
    gates: &'a [Option<Gate>],
    queries: HashMap<QueryKey<Value>, Vec<Value>>,
    /// It stands in for recursion, which a deep program would overflow.
    pending: Vec<Value>,
}

impl Walk<'_> {
    /// An order of the values that are the same everywhere.
    fn start(&self) -> Order {
        let mut order =
            Order { values: Vec::new(), places: vec![UNPLACED; self.scope.table_len()] };
        let uniform = self.scope.values.iter().filter(|&&value| self.scope.is_uniform(value));
        uniform.for_each(|&value| order.push(value));
        order
    }

    /// Appends `root` and all that it still needs, depth first.
    fn append(&mut self, order: &mut Order, root: Value) {
        self.pending.extend(Some(root).filter(|&root| order.place(root) == UNPLACED));
        while let Some(&value) = self.pending.last() {
            let (operands, is_missing) =
                (self.scope.operands(value), |operand: &Value| order.place(*operand) == UNPLACED);
            let lead = self.gates[value.index()].map(|gate| operands[gate.lead]).filter(is_missing);
            // Of the others, the longest goes first, so that few values wait for their reader.
            let missing = operands.iter().copied().filter(is_missing);
            let longest =
                || missing.min_by_key(|&it| (std::cmp::Reverse(self.scope.steps(it)), it));
            if let Some(next) = lead.or_else(longest) {
                self.pending.push(next);
                continue;
            }
            self.pending.pop();
            match query_key(self.scope, value) {
                Some(key) => self.queries[&key].iter().for_each(|&sample| order.push(sample)),
                None => order.push(value),
            }
        }
    }
}
