//! The nodes of a file as postfix programs, which can be read before those that they refer to.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::error::{FileError, Result};
use super::item::Item;
use super::written::{Origin, Written};
use crate::limits::MAX_NODES;
use crate::{Compose, Entry, GraphError, Node, NodeId, Op, constant};

/// An action of a stack machine whose values are nodes.
pub(super) enum Action {
    Constant(f64),
    /// The node of the [`Definition`] with this index.
    Reference(usize),
    /// Exchanges the top two nodes.
    Swap,
    /// Makes a node of the op and this many inputs.
    Apply(Box<(Op, Origin)>, usize),
    /// Gives the top node the name of the definition, unless it has a name.
    Label,
}

/// The steps of all definitions, one after another.
#[derive(Default)]
pub(super) struct Program<'a> {
    steps: Vec<Action>,
    /// How many of the steps belong to a definition that has ended.
    defined: usize,
    ops: usize,
    definitions: Vec<Definition<'a>>,
}

/// What a name stands for. A node of a function has one for each call.
#[derive(Clone, Default)]
struct Definition<'a> {
    name: Arc<str>,
    /// Where the name is given. An argument has none, and goes by the name of the node that passes it.
    declaration: Option<Item<'a>>,
    steps: Range<usize>,
}

impl<'a> Program<'a> {
    /// Numbers so many definitions, which can then be referred to. Returns the first index.
    pub fn reserve(&mut self, count: usize) -> usize {
        let first = self.definitions.len();
        self.definitions.resize(first + count, Definition::default());
        first
    }

    /// Ends a definition, which has the steps since the last one ended.
    pub fn define(&mut self, index: usize, name: Arc<str>, declaration: Option<Item<'a>>) {
        let steps = self.defined..self.steps.len();
        self.defined = steps.end;
        self.definitions[index] = Definition { name, declaration, steps };
    }

    /// The limit is checked here too, because a short expression makes nodes far larger than itself.
    pub fn count_node(&mut self) -> Result<()> {
        self.ops += 1;
        if self.ops > MAX_NODES {
            return Err(FileError::new(GraphError::TooManyNodes));
        }
        Ok(())
    }

    pub fn push(&mut self, step: Action) {
        self.steps.push(step);
    }

    pub fn apply(&mut self, op: Op, inputs: usize, origin: Origin) -> Result<()> {
        self.push(Action::Apply(Box::new((op, origin)), inputs));
        self.count_node()
    }

    /// The node of each definition, with its place in `written`, which receives every node.
    pub fn run(&self, written: &mut Written) -> Result<HashMap<usize, (Node, NodeId)>> {
        let mut nodes: HashMap<usize, (Node, NodeId)> = HashMap::new();
        let mut constants = HashMap::new();
        for index in self.order()? {
            let Definition { name, steps, .. } = &self.definitions[index];
            let mut write = |op, inputs, origin| {
                written.add_entry(Entry { op, inputs, label: Some(name.clone()) }, origin)
            };
            let mut stack: Vec<(Node, NodeId)> = Vec::new();
            for step in &self.steps[steps.clone()] {
                let node = match *step {
                    Action::Constant(value) => {
                        let new = || {
                            (constant(value), write(Op::Constant(value), vec![], Origin::default()))
                        };
                        constants.entry(value.to_bits()).or_insert_with(new).clone()
                    }
                    Action::Reference(other) => nodes[&other].clone(),
                    Action::Swap => stack.remove(stack.len() - 2),
                    Action::Apply(ref applied, inputs) => {
                        let (op, origin) = &**applied;
                        let (inputs, ids): (Vec<_>, _) =
                            stack.drain(stack.len() - inputs..).unzip();
                        (Node::new(op.clone(), inputs), write(op.clone(), ids, origin.clone()))
                    }
                    Action::Label => match stack.remove(stack.len() - 1) {
                        (node, id) if node.0.label.is_some() => (node, id),
                        (node, id) => (node.named(name), id),
                    },
                };
                stack.push(node);
            }
            nodes.insert(index, stack.remove(0));
        }
        Ok(nodes)
    }

    /// The definitions, each after those that it refers to.
    fn order(&self) -> Result<Vec<usize>> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            NotYet,
            OnPath,
            Done,
        }
        let definitions = &self.definitions;
        let references = |index: usize| {
            self.steps[definitions[index].steps.clone()].iter().filter_map(|step| match step {
                Action::Reference(other) => Some(*other),
                _ => None,
            })
        };
        let mut visits = vec![Visit::NotYet; definitions.len()];
        let (mut order, mut path) = (Vec::new(), Vec::new());
        let mut roots = 0..definitions.len();
        loop {
            let next = match path.last_mut() {
                Some((_, unvisited)) => Iterator::next(unvisited),
                None => roots.next(),
            };
            match next.map(|index| (index, visits[index])) {
                Some((_, Visit::Done)) => {}
                Some((index, Visit::NotYet)) => {
                    visits[index] = Visit::OnPath;
                    path.push((index, references(index)));
                }
                Some((index, Visit::OnPath)) => {
                    let members =
                        path.iter().map(|step| step.0).skip_while(|&other| other != index);
                    return Err(cycle(members.map(|member| &definitions[member])));
                }
                None => {
                    let Some((index, _)) = path.pop() else { return Ok(order) };
                    visits[index] = Visit::Done;
                    order.push(index);
                }
            }
        }
    }
}

fn cycle<'a>(members: impl Iterator<Item = &'a Definition<'a>>) -> FileError {
    const SHOWN: usize = 16;
    // An argument can be reached only through a function, so a cycle has a declared member.
    let declared = members.filter_map(|member| Some((&*member.name, member.declaration?)));
    let (names, declarations): (Vec<&str>, Vec<Item<'_>>) = declared.unzip();
    let mut links: Vec<String> = names.iter().take(SHOWN).map(|name| format!("{name:?}")).collect();
    if names.len() > SHOWN {
        links.push(format!("{} more", names.len() - SHOWN));
    }
    declarations[0].key_error(format!(
        "nodes form a cycle: {} -> {:?}",
        links.join(" -> "),
        names[0]
    ))
}
