//! Every type of node as data, and graphs built and walked by those names.
//!
//! [`node_types`] describes what exists, [`build()`] makes a node from names and values, and
//! [`walk()`] lists a graph in those same terms. The names are those of stack files.
//!
//! ```
//! # use noiseloom_graph as noiseloom;
//! use noiseloom::Graph;
//! use noiseloom::catalogue::{Fault, Value, ValueType, build, node_type, walk};
//!
//! let noise = node_type("noise").unwrap();
//! let octaves = noise.keys.iter().find(|key| key.name == "octaves").unwrap();
//! assert!(matches!(&octaves.value_type, ValueType::Whole(range) if *range == (1..=128)));
//!
//! let hills = build("noise", [("fractal", "fbm".into()), ("octaves", 5.into())])?;
//! let height = build("multiply", [("a", hills.into()), ("b", 96.into())])?;
//! assert_eq!(build("noise", [("basis", "perln".into())]).unwrap_err().fault, Fault::UnknownKeyword);
//!
//! let walk = walk(&Graph::builder().output("height", height).build()?);
//! let types = Vec::from_iter(walk.nodes.iter().map(|node| node.node_type.name));
//! assert_eq!(types, ["noise", "constant", "multiply"]);
//! assert_eq!(walk.nodes[2].values, [("a", Value::Node(0)), ("b", Value::Node(1))]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assign;
mod build;
mod describe;
mod error;
mod key;
mod param;
mod value;
mod walk;

pub use build::build;
pub use describe::{NodeType, node_type, node_types};
pub use error::{BuildError, Fault};
pub use key::{Choice, Condition, Interval, Key, ValueType};
pub use value::Value;
pub use walk::{Walk, WalkedNode, WalkedOutput, walk};

// Only for the CLI, as its type is that of another crate.
#[cfg(feature = "files")]
#[doc(hidden)]
pub use crate::file::json_schema;
