//! Where each value is needed, as far as the values before it can tell.

use std::collections::HashMap;

use super::gates::{Gate, Test};
use super::order::{Order, query_key};
use super::scope::{LEAST_SAVING, Scope};
use crate::program::Value;

/// The most guards that planning a stage makes. Past that, values are computed more widely.
const MAX_GUARDS: usize = 1 << 14;

/// The most steps that go into one value's guard, which keeps planning linear.
const FUEL: u32 = 256;

/// Some of the positions. It refers to other guards by their indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guard<V = Value> {
    /// Those that pass a test, within another guard if there is one.
    Passes(Option<usize>, Test<V>),
    /// Those of either guard.
    Either([usize; 2]),
}

impl<V> Guard<V> {
    /// The guards that it refers to.
    pub fn parts(&self) -> &[usize] {
        match self {
            Self::Passes(within, _) => within.as_slice(),
            Self::Either(both) => both,
        }
    }

    /// The same guard, with its test on another operand.
    pub fn map<W>(self, change: impl FnOnce(V) -> W) -> Guard<W> {
        match self {
            Self::Passes(within, Test { value, range, is_negated }) => {
                Guard::Passes(within, Test { value: change(value), range, is_negated })
            }
            Self::Either(both) => Guard::Either(both),
        }
    }
}

/// The index of a guard, or `None` for all positions.
type Area = Option<usize>;

/// The guards, and the one of each value of the program.
pub fn find(scope: &Scope<'_>, gates: &[Option<Gate>], order: &Order) -> (Vec<Guard>, Vec<Area>) {
    let mut tree = Tree { order, nodes: Vec::new(), known: HashMap::new(), fuel: 0 };
    // The outer `None` is for a value that nothing has asked for yet.
    let mut areas: Vec<Option<Area>> = vec![None; scope.table_len()];
    scope.results.iter().for_each(|result| areas[result.index()] = Some(None));
    let is_one_query = |&a: &Value, &b: &Value| {
        query_key(scope, a).is_some_and(|key| Some(key) == query_key(scope, b))
    };
    for together in order.values.chunk_by(is_one_query).rev() {
        tree.fuel = FUEL;
        let wanted = together.iter().filter_map(|value| areas[value.index()]);
        let area = wanted.reduce(|a, b| tree.either(a, b)).flatten();
        let area = tree.known_before(area, order.place(together[0]));
        for &value in together {
            areas[value.index()] = Some(area);
            for (place, &operand) in scope.operands(value).iter().enumerate() {
                let so_far = areas[operand.index()];
                if so_far == Some(None) || scope.is_uniform(operand) {
                    continue;
                }
                tree.fuel = FUEL;
                let test = gates[value.index()].and_then(|gate| gate.tests[place]);
                let own = test.map_or(area, |test| tree.passes(area, test));
                let own = tree.known_before(own, order.place(operand));
                areas[operand.index()] = Some(so_far.map_or(own, |other| tree.either(other, own)));
            }
        }
    }
    tree.keep_worthwhile(scope, areas.into_iter().map(Option::flatten).collect())
}

/// Guards, each below the smallest one that is known to hold all its positions.
struct Tree<'a> {
    order: &'a Order,
    nodes: Vec<Node>,
    known: HashMap<Key, usize>,
    fuel: u32,
}

struct Node {
    guard: Guard,
    parent: Area,
    depth: usize,
    /// The place after the last value that it tests.
    ready: usize,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Passes(Area, Value, [u32; 2], bool),
    Either([usize; 2]),
}

impl Tree<'_> {
    fn depth(&self, area: Area) -> usize {
        area.map_or(0, |index| self.nodes[index].depth)
    }

    fn parent(&self, area: Area) -> Area {
        self.nodes[area?].parent
    }

    fn burn(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    /// The guard, or its parent if there is no room for it.
    fn add(&mut self, guard: Guard, parent: Area) -> Area {
        let (key, tested) = match guard {
            Guard::Passes(within, Test { value, range, is_negated }) => {
                let range = [range.low, range.high].map(f32::to_bits);
                (Key::Passes(within, value, range, is_negated), self.order.place(value) + 1)
            }
            Guard::Either(both) => (Key::Either(both), 0),
        };
        if let Some(&index) = self.known.get(&key) {
            return Some(index);
        } else if self.nodes.len() == MAX_GUARDS {
            return parent;
        }
        let ready =
            guard.parts().iter().map(|&part| self.nodes[part].ready).fold(tested, usize::max);
        self.known.insert(key, self.nodes.len());
        self.nodes.push(Node { guard, parent, depth: self.depth(parent) + 1, ready });
        Some(self.nodes.len() - 1)
    }

    fn passes(&mut self, within: Area, test: Test) -> Area {
        self.add(Guard::Passes(within, test), within)
    }

    fn either(&mut self, a: Area, b: Area) -> Area {
        let (first, second, mut above) = (a?, b?, [a, b]);
        while above[0] != above[1] {
            self.burn()?;
            let deeper = usize::from(self.depth(above[1]) > self.depth(above[0]));
            above[deeper] = self.parent(above[deeper]);
        }
        let are_opposite = match [first, second].map(|index| self.nodes[index].guard) {
            [Guard::Passes(within, test), other] => {
                other == Guard::Passes(within, Test { is_negated: !test.is_negated, ..test })
            }
            [Guard::Either(_), _] => false,
        };
        if are_opposite || above[0] == a || above[0] == b {
            return above[0];
        }
        self.add(Guard::Either([first.min(second), first.max(second)]), above[0])
    }

    /// The area without its tests of values from `place` on.
    fn known_before(&mut self, area: Area, place: usize) -> Area {
        if self.nodes[area?].ready <= place {
            return area;
        }
        self.burn()?;
        match self.nodes[area?].guard {
            Guard::Passes(within, test) => {
                let within = self.known_before(within, place);
                if self.order.place(test.value) < place {
                    self.passes(within, test)
                } else {
                    within
                }
            }
            Guard::Either(both) => {
                let [a, b] = both.map(|part| self.known_before(Some(part), place));
                self.either(a, b)
            }
        }
    }

    /// Drops the guards that save too little, and numbers the others by their first use.
    fn keep_worthwhile(self, scope: &Scope<'_>, mut areas: Vec<Area>) -> (Vec<Guard>, Vec<Area>) {
        let mut savings = vec![0u32; self.nodes.len()];
        for &value in &self.order.values {
            if let Some(index) = areas[value.index()] {
                savings[index] += scope.own_cost(value);
            }
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                savings[parent] += savings[index];
            }
        }

        let (mut guards, mut numbers, mut pending) =
            (Vec::new(), vec![None; savings.len()], Vec::new());
        for &value in &self.order.values {
            let mut area = areas[value.index()];
            while area.is_some_and(|index| savings[index] < LEAST_SAVING) {
                area = self.parent(area);
            }
            pending.extend(area.filter(|&index| numbers[index].is_none()));
            while let Some(&index) = pending.last() {
                let guard = self.nodes[index].guard;
                if let Some(&part) = guard.parts().iter().find(|&&part| numbers[part].is_none()) {
                    pending.push(part);
                    continue;
                }
                let number = |part: usize| numbers[part].expect("its parts have their numbers");
                guards.push(match guard {
                    Guard::Passes(within, test) => Guard::Passes(within.map(number), test),
                    Guard::Either(both) => Guard::Either(both.map(number)),
                });
                numbers[index] = Some(guards.len() - 1);
                pending.pop();
            }
            areas[value.index()] = area.and_then(|index| numbers[index]);
        }
        (guards, areas)
    }
}
