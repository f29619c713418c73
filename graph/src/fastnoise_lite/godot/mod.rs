//! Reads the `FastNoiseLite` resources of Godot 4 from its text files.

mod properties;
mod reader;
mod syntax;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::{FastNoiseLite, quoted};

/// A `FastNoiseLite` resource of a Godot file. It prints as its name, its line and its user.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GodotNoise {
    /// The id of a sub-resource, or `noise` for the file's own resource.
    pub name: String,
    /// It has Godot's values in a stack with seed 0.
    pub noise: FastNoiseLite,
    /// Where its section starts, counted from 1.
    pub line: usize,
    /// The first property in the file that holds it, in words.
    pub user: Option<String>,
    /// A sentence for each way in which Godot may show something other than `noise`.
    pub remarks: Vec<String>,
}

impl fmt::Display for GodotNoise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on line {}", quoted(&self.name), self.line)?;
        self.user.iter().try_for_each(|user| write!(f, ", the {user}"))
    }
}

#[cfg(feature = "files")]
impl GodotNoise {
    /// A stack file with an output for each noise, and their remarks as comments.
    pub fn to_toml(noises: &[Self]) -> Result<String, GodotError> {
        let mut text = String::from(
            "# Imported from Godot, whose values it has while the stack's seed is 0. Any other is\n\
             # added to each node's seed.\n",
        );
        let mut graph = crate::Graph::builder();
        for found in noises {
            graph = graph.output(&found.name, found.noise);
            text += &format!("#\n# From {found}.\n");
            text.extend(found.remarks.iter().map(|remark| format!("# {remark}\n")));
        }
        Ok(text + &graph.build().map_err(GodotError::new)?.to_toml().map_err(GodotError::new)?)
    }
}

/// Why a file gives no [`GodotNoise`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map_or(String::new(), |line| format!("line {line}: ")))]
#[non_exhaustive]
pub struct GodotError {
    /// Where the cause is, counted from 1, unless it is the whole file.
    pub line: Option<usize>,
    /// The cause. The wording may change in any release.
    pub message: String,
}

impl GodotError {
    fn new(message: impl ToString) -> Self {
        Self { line: None, message: message.to_string() }
    }

    fn at(line: usize, message: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }
}

impl FastNoiseLite {
    /// The noises in the contents of a `.tres` or `.tscn` file of Godot 4, in their order. There is
    /// at least one.
    pub fn from_godot(file: impl AsRef<[u8]>) -> Result<Vec<GodotNoise>, GodotError> {
        match file.as_ref() {
            [b'R', b'S', b'R' | b'C', b'C', ..] => Err(GodotError::new(
                "it is in Godot's binary format; save it there as a .tres or .tscn file",
            )),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                Err(GodotError::new("it is UTF-16 text; save it as UTF-8, as Godot does"))
            }
            // Only names and comments can hold what is not UTF-8, and no value depends on those.
            bytes => reader::noises(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}')),
        }
    }
}
