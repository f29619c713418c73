//! The step from a description to a [`Stack`].

use crate::{
    Data, Error, FastNoiseLite, Graph, GraphBuilder, GraphError, Node, Noise, Olsen, Param, Stack,
    White,
};

mod sealed {
    pub trait Sealed {}
}

/// Compiles a [`Graph`], a [`GraphBuilder`], a [`Node`], a source or a [`Param`].
///
/// A node becomes the one output `"value"`, with as many `_` after that as keep it apart from the
/// parameters.
pub trait Compile: sealed::Sealed {
    /// Checks the description and compiles it.
    fn compile(self) -> Result<Stack, Error>;
}

macro_rules! compilable {
    ($($type:ty),+ => |$this:ident| $graph:expr) => {$(
        impl sealed::Sealed for $type {}

        impl Compile for $type {
            fn compile(self) -> Result<Stack, Error> {
                let $this = self;
                Stack::new($graph)
            }
        }
    )+};
}

compilable!(Graph => |graph| graph);
compilable!(&Graph => |graph| graph.clone());
compilable!(GraphBuilder => |builder| builder.build()?);

compilable!(
    Node, &Node, Noise, Olsen, White, FastNoiseLite, Data, Param, &Param => |node| graph_of(node)?
);

fn graph_of(node: impl Into<Node>) -> Result<Graph, GraphError> {
    let (node, mut output) = (node.into(), String::from("value"));
    loop {
        match Graph::builder().output(&output, &node).build() {
            Err(GraphError::DuplicateName { name, .. }) if name == output => output.push('_'),
            graph => return graph,
        }
    }
}
