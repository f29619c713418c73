//! The step from a description to a [`Stack`].

use crate::{Error, Graph, GraphBuilder, Stack};

mod sealed {
    pub trait IntoGraph {
        fn into_graph(self) -> Result<crate::Graph, crate::GraphError>;
    }
}
use sealed::IntoGraph;

/// Compiles a [`Graph`], a [`GraphBuilder`], or any node as the one output `"value"`.
pub trait Compile: IntoGraph + Sized {
    /// Checks the description and compiles it.
    fn compile(self) -> Result<Stack, Error> {
        Stack::new(self.into_graph()?)
    }
}

impl<T: IntoGraph> Compile for T {}

impl IntoGraph for Graph {
    fn into_graph(self) -> Result<Graph, crate::GraphError> {
        Ok(self)
    }
}

impl IntoGraph for GraphBuilder {
    fn into_graph(self) -> Result<Graph, crate::GraphError> {
        self.build()
    }
}

macro_rules! nodes {
    ($($type:ty),+) => {$(
        impl IntoGraph for $type {
            fn into_graph(self) -> Result<Graph, crate::GraphError> {
                Graph::builder().output("value", self).build()
            }
        }
    )+};
}

nodes!(
    crate::Node,
    &crate::Node,
    crate::Noise,
    crate::Olsen,
    crate::White,
    crate::FastNoiseLite,
    crate::Param,
    &crate::Param
);
