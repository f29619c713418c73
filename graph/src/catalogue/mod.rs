//! Every type of node as data, and graphs built and walked by those names.
//!
//! Nothing here lists nodes. It all reads the description in `op`.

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

#[cfg(feature = "schema")]
pub use crate::file::json_schema;
