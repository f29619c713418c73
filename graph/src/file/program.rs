//! The nodes of a file as postfix programs, which can be read before those that they refer to.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::error::{FileError, Result, TextRange};
use super::written::{Origin, Written};
use crate::limits::MAX_NODES;
use crate::{Compose, Entry, GraphError, Node, NodeId, Op, constant};

/// The index of each coordinate, parameter and node among the [`Definition`]s.
pub(super) type Names<'a> = HashMap<&'a str, usize>;

/// An action of a stack machine whose values are nodes.
pub(super) enum Action {
    Constant(f64),
    /// The node with this index in [`Names`].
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
pub(super) struct Program {
    steps: Vec<Action>,
    ops: usize,
}

/// What a name stands for.
pub(super) struct Definition<'a> {
    pub name: &'a str,
    pub span: TextRange,
    pub steps: Range<usize>,
}

impl Program {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// The limit is checked here too, because a short expression makes nodes far larger than itself.
    pub fn push(&mut self, step: Action) -> Result<()> {
        self.ops += usize::from(matches!(step, Action::Apply(..)));
        if self.ops > MAX_NODES {
            return Err(FileError::new(GraphError::TooManyNodes));
        }
        self.steps.push(step);
        Ok(())
    }

    pub fn apply(&mut self, op: Op, inputs: usize, origin: Origin) -> Result<()> {
        self.push(Action::Apply(Box::new((op, origin)), inputs))
    }

    /// The node of each definition, with its place in `written`, which receives every node.
    pub fn run(
        &self,
        definitions: &[Definition<'_>],
        written: &mut Written,
    ) -> Result<HashMap<usize, (Node, NodeId)>> {
        let mut nodes: HashMap<usize, (Node, NodeId)> = HashMap::new();
        let mut constants = HashMap::new();
        for index in self.order(definitions)? {
            let Definition { name, steps, .. } = &definitions[index];
            let label: Arc<str> = Arc::from(*name);
            let mut write = |op, inputs, origin| {
                written.add_entry(Entry { op, inputs, label: Some(label.clone()) }, origin)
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
    fn order(&self, definitions: &[Definition<'_>]) -> Result<Vec<usize>> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            NotYet,
            OnPath,
            Done,
        }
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
                    let names = members.map(|member| definitions[member].name).collect();
                    return Err(cycle(names, definitions[index].span.clone()));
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

fn cycle(names: Vec<&str>, span: TextRange) -> FileError {
    const SHOWN: usize = 16;
    let mut links: Vec<String> = names.iter().take(SHOWN).map(|name| format!("{name:?}")).collect();
    if names.len() > SHOWN {
        links.push(format!("{} more", names.len() - SHOWN));
    }
    FileError::at(span, format!("nodes form a cycle: {} -> {:?}", links.join(" -> "), names[0]))
}
