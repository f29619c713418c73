//! The nodes that make a heightmap look worn by water.

use crate::Input;
use crate::setting::{Settings, Violation};

/// A node of this family, with its settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Erosion {}

impl Erosion {
    /// One of each kind, with default settings.
    pub(crate) fn kinds() -> Vec<Self> {
        Vec::new()
    }

    pub(crate) fn kind(&self) -> &'static str {
        match *self {}
    }

    pub(crate) fn help(&self) -> &'static str {
        match *self {}
    }

    pub(crate) fn inputs(&self) -> &'static [Input] {
        match *self {}
    }

    pub(crate) fn settings(&mut self) -> Settings<'_> {
        match *self {}
    }

    pub(crate) fn check(&self) -> Result<(), Violation> {
        match *self {}
    }

    /// The range of its values, given those of its inputs.
    pub(crate) fn span(&self, _inputs: &[[f32; 2]]) -> [f32; 2] {
        match *self {}
    }
}

/// Builds the nodes of this family.
pub trait Erode: crate::Compose {}

impl<T: crate::Compose> Erode for T {}
