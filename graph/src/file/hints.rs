//! Errors that say what the user may have meant.

use super::error::{FileError, TextRange};
use crate::keyword::letters;

impl FileError {
    /// `found` is none of the `known` things of its sort, which `what` names.
    pub(super) fn unknown<'a>(
        span: TextRange,
        what: &str,
        found: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let likeness = likeness_to(found);
        let scores = known.into_iter().map(|name| (likeness(name), name));
        let nearest = scores.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)));
        let hint = nearest.map(|(_, name)| format!("; the nearest known {what} is {name:?}"));
        Self::at(span, format!("unknown {what} {found:?}{}", hint.unwrap_or_default()))
    }

    /// Names a decimal comma as the cause, if `text` has one that touches `near`.
    pub(super) fn blaming_comma(self, text: &str, near: TextRange) -> Self {
        let touches = |number: &TextRange| number.start <= near.end && near.start <= number.end;
        let mut numbers = text.match_indices(',').filter_map(|(at, _)| decimal_comma(text, at));
        let Some(number) = numbers.find(touches) else { return self };
        Self::comma_in(text, number).noting(self.message())
    }

    /// The `number` in `text` has a decimal comma.
    pub(super) fn comma_in(text: &str, number: TextRange) -> Self {
        let written = &text[number.clone()];
        let (whole, fraction) = written.split_once(',').unwrap_or_default();
        let mut cause =
            format!("{written} looks like a number with a decimal comma; write {whole}.{fraction}");
        if fraction.len() == 3 && !whole.starts_with('0') {
            cause += &format!(", or {whole}{fraction} if it marks thousands");
        }
        Self::at(number, cause)
    }
}

/// How like `word` another word is, from 0 to 1.
pub(super) fn likeness_to(word: &str) -> impl Fn(&str) -> f64 + use<> {
    // The distance takes quadratic time, and no slip of the hand is this long.
    let start = |word: &str| letters(&word[..word.floor_char_boundary(48)]);
    let wanted = start(word);
    move |other| strsim::normalized_damerau_levenshtein(&wanted, &start(other))
}

/// The two whole numbers around the comma, if nothing else is between them. An exponent may follow.
pub(super) fn decimal_comma(text: &str, comma: usize) -> Option<TextRange> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let is_digit = |c: char| c.is_ascii_digit();
    let before = text[..comma].trim_end_matches(is_digit);
    let after = text[comma + 1..].trim_start_matches(is_digit);
    let span = before.len()..text.len() - after.len();
    let has_digits = span.start < comma && comma + 1 < span.end;
    let stands_alone = !before.ends_with(in_word)
        && (!after.starts_with(in_word) || after.starts_with(['e', 'E']));
    (has_digits && stands_alone).then_some(span)
}

/// Advice on a value without quotes that starts at `at`, right after an equals sign. The TOML
/// parser takes `noise` for a misspelt `nan`, `fbm` for `false`, and `1/64` for text.
pub(super) fn for_bare_value(file: &str, at: usize) -> Option<&'static str> {
    let line = file[at..].split(['\n', '#']).next()?;
    let word = line.split(|c: char| c.is_whitespace() || ",}".contains(c)).next()?;
    let digits = word.trim_start_matches(['-', '+']);
    let is_number = digits.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
    if !file[..at].trim_end().ends_with('=') {
        None
    } else if line.contains(" //") {
        Some("a comment starts with #")
    } else if ["true", "false"].iter().any(|flag| word.eq_ignore_ascii_case(flag)) {
        Some("write it in lower case")
    } else if is_number && (digits.starts_with('.') || digits.ends_with('.')) {
        Some("a number needs a digit on each side of its point")
    } else if is_number && line.contains(['*', '/']) {
        Some("a setting takes one number, and only an input takes an expression")
    } else {
        word.starts_with(char::is_alphabetic).then_some("text must be in quotes")
    }
}
