//! The settings that only cellular noise has.

use std::fmt;
use std::str::FromStr;

use crate::keyword::letters;
use crate::{Keyword, UnknownKeyword};

pub(crate) const DEFAULT_JITTER: f64 = 1.0;

/// Declares a [`Keyword`] whose values also go by the names that other tools and formulas use.
macro_rules! keywords_with_aliases {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $text:literal $(| $alias:literal)*,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }

            fn parse(text: &str) -> Result<Self, UnknownKeyword> {
                find(text, &[$((Self::$variant, &[$text $(, $alias)*])),+])
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $name {
            type Err = UnknownKeyword;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Self::parse(text)
            }
        }
    };
}

fn find<K: Keyword>(text: &str, spellings: &[(K, &[&str])]) -> Result<K, UnknownKeyword> {
    let wanted = letters(&text.replace(' ', ""));
    let found = spellings.iter().find(|(_, names)| names.iter().any(|it| letters(it) == wanted));
    found.map(|&(value, _)| value).ok_or_else(|| UnknownKeyword {
        found: text.to_owned(),
        expected: K::ALL.iter().map(|value| value.name()).collect(),
    })
}

keywords_with_aliases! {
    /// How [cellular noise](crate::Basis::Cellular) measures distance.
    pub enum Metric {
        /// The straight line.
        Euclidean = "euclidean" | "l2",
        /// The square of the straight line.
        Squared = "squared" | "euclidean_squared" | "squared_euclidean" | "euclidean_sq",
        /// The sum of the distances along the axes.
        Manhattan = "manhattan" | "taxicab" | "l1",
        /// The largest of the distances along the axes.
        Chebyshev = "chebyshev" | "chebychev" | "max_axis",
    }
}

keywords_with_aliases! {
    /// What [cellular noise](crate::Basis::Cellular) gives. Any result `d` but the cell's value
    /// becomes `2 d / largest - 1`, and the manual lists `largest` for each metric.
    pub enum Returns {
        /// The distance to the nearest point.
        F1 = "f1" | "distance",
        /// The distance to the second nearest point.
        F2 = "f2" | "distance2",
        /// `F1 + F2`.
        Sum = "sum" | "f1+f2" | "f2+f1" | "distance2_add",
        /// `F2 - F1`.
        Difference = "difference" | "f2-f1" | "f2_minus_f1" | "distance2_sub",
        /// `F1 * F2`.
        Product = "product" | "f1*f2" | "f2*f1" | "distance2_mul",
        /// `F1 / F2`.
        Ratio = "ratio" | "f1/f2" | "distance2_div",
        /// A random value that is the same all over the nearest point's cell.
        CellValue = "cell_value" | "value" | "cell" | "cell_id",
        /// The distance to the nearest edge of the cell, up to 0.7 cells, or 0.8 in the Manhattan metric.
        Edge = "edge" | "edge_distance" | "distance_to_edge",
    }
}
