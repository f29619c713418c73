//! Ordered layers that blend into one value.

use crate::setting::{Limit, Setting, Settings};
use crate::{Binary, Input, Node, Op, keywords};

keywords! {
    /// How a layer joins the layers before it.
    #[non_exhaustive]
    pub enum Blend {
        /// The layers before, plus this one.
        Add = "add",
        /// The layers before, less this one.
        Subtract = "subtract",
        /// The layers before, times this one.
        Multiply = "multiply",
        /// The lower of this layer and those before.
        Min = "min",
        /// The higher of this layer and those before.
        Max = "max",
        /// This layer alone.
        Replace = "replace",
        /// From the layers before to this one, by the blend factor.
        Lerp = "lerp",
    }
}

#[expect(clippy::derivable_impls, reason = "`keywords!` takes only comments on its values")]
impl Default for Blend {
    fn default() -> Self {
        Self::Add
    }
}

impl Binary {
    /// The function of two values that a blend is, if it is one.
    pub fn of_blend(blend: Blend) -> Option<Self> {
        match blend {
            Blend::Add => Some(Self::Add),
            Blend::Subtract => Some(Self::Subtract),
            Blend::Multiply => Some(Self::Multiply),
            Blend::Min => Some(Self::Min),
            Blend::Max => Some(Self::Max),
            Blend::Replace | Blend::Lerp => None,
        }
    }
}

/// The part of a layer that is not an input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LayerSettings {
    /// Shown by `explain`. It has no effect on values.
    pub name: Option<String>,
    /// How the layer joins those before it.
    pub blend: Blend,
    /// The wavelength at which the layer fades with the level of detail.
    pub feature_size: Option<f64>,
}

impl LayerSettings {
    pub(crate) fn settings(&mut self) -> Settings<'_> {
        vec![
            Setting::Label(&mut self.name).keyed("name", "Shown by `explain`."),
            Setting::Keyword(&mut self.blend)
                .keyed("blend", "How the layer joins those before it."),
            Setting::OptionalNumber(&mut self.feature_size, Limit::Positive).keyed(
                "feature_size",
                "With LOD on, the source fades like an octave of this wavelength, towards its \
                 value with every octave absent.",
            ),
        ]
    }
}

/// One entry of [`layers`], worth `source * amplitude + offset`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    settings: LayerSettings,
    /// In the order of [`LayerSettings::INPUTS`].
    inputs: [Node; 4],
}

impl Layer {
    /// A layer that adds `source` as it is.
    pub fn new(source: impl Into<Node>) -> Self {
        let source = source.into();
        let input = |input: Input| input.default.map_or(source.clone(), Node::from);
        Self { settings: LayerSettings::default(), inputs: LayerSettings::INPUTS.map(input) }
    }

    /// Multiplies the source. Default 1.
    pub fn amplitude(mut self, amplitude: impl Into<Node>) -> Self {
        self.inputs[1] = amplitude.into();
        self
    }

    /// Is added after the amplitude. Default 0.
    pub fn offset(mut self, offset: impl Into<Node>) -> Self {
        self.inputs[2] = offset.into();
        self
    }

    /// This layer's share under [`Blend::Lerp`]. Default 0.5.
    pub fn blend_factor(mut self, factor: impl Into<Node>) -> Self {
        self.inputs[3] = factor.into();
        self
    }

    /// How the layer joins those before it. The first layer ignores it.
    pub fn blend(mut self, blend: Blend) -> Self {
        self.settings.blend = blend;
        self
    }

    /// With LOD on, fades the source like an octave of this wavelength, towards its value with
    /// every octave absent.
    pub fn feature_size(mut self, wavelength: f64) -> Self {
        self.settings.feature_size = Some(wavelength);
        self
    }

    /// Names the layer in `explain`.
    pub fn named(mut self, name: &str) -> Self {
        self.settings.name = Some(name.into());
        self
    }
}

/// Blends layers in order, starting from the first. Compiling refuses an empty list.
pub fn layers(layers: impl IntoIterator<Item = Layer>) -> Node {
    let (settings, inputs): (Vec<_>, Vec<_>) =
        layers.into_iter().map(|layer| (layer.settings, layer.inputs)).unzip();
    Node::new(Op::Layers(settings), inputs.into_flattened())
}
