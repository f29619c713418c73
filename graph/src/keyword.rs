//! Enums that users spell out in stack files and flags.

/// An enum whose values have names.
pub trait Keyword: Copy + PartialEq + 'static {
    /// Every value, in the order of the docs.
    const ALL: &'static [Self];

    /// The name in stack files.
    fn name(self) -> &'static str;

    /// What it means, in one line.
    fn help(self) -> &'static str;

    /// The names that other tools and formulas have for it.
    fn aliases(self) -> &'static [&'static str] {
        &[]
    }

    /// Finds a value by name or alias, ignoring case, spaces, `-` and `_`.
    fn parse(text: &str) -> Result<Self, UnknownKeyword> {
        let wanted = letters(text);
        let is_meant = |value: &Self| {
            [value.name()].iter().chain(value.aliases()).any(|name| letters(name) == wanted)
        };
        Self::ALL.iter().copied().find(is_meant).ok_or_else(|| UnknownKeyword {
            found: text.to_owned(),
            expected: Self::ALL.iter().map(|value| value.name()).collect(),
        })
    }
}

/// What two spellings of one keyword have in common.
pub(crate) fn letters(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}

/// A name that is none of an enum's values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown value {found:?}; expected one of {}", expected.join(", "))]
#[non_exhaustive]
pub struct UnknownKeyword {
    /// What was written.
    pub found: String,
    /// The names that exist.
    pub expected: Vec<&'static str>,
}

/// Declares an enum with its [`Keyword`], `Display` and `FromStr` implementations. The comment of
/// each value is its help.
#[doc(hidden)]
#[macro_export]
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[doc = $help:literal])+ $variant:ident = $text:literal $(| $alias:literal)*,)+
    }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $(#[$meta])*
        pub enum $name {
            $($(#[doc = $help])+ $variant,)+
        }

        #[doc(hidden)]
        impl $crate::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }

            fn help(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($help),+).trim_ascii_start(),)+
                }
            }

            fn aliases(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$($alias),*],)+
                }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad($crate::Keyword::name(*self))
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::UnknownKeyword;

            fn from_str(text: &str) -> ::std::result::Result<Self, Self::Err> {
                $crate::Keyword::parse(text)
            }
        }
    };
}
