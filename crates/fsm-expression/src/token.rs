//! Cutting a text into names, numbers and symbols.

use std::ops::Range;

/// Each comes before those that it begins with.
const PAIRS: [&str; 11] = ["&&", "||", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/=", "%="];

/// The bytes of each token. Any other character is a token of its own, which the parser then refuses.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        end = start + token_len(rest)?;
        Some(start..end)
    })
}

/// Whether a name can have this character.
#[must_use]
pub fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !letter.is_ascii() && letter.is_alphabetic()
}

fn token_len(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    Some(if first.is_ascii_digit() {
        number_len(text)
    } else if is_in_name(first) {
        text.find(|letter| !is_in_name(letter)).unwrap_or(text.len())
    } else {
        PAIRS
            .iter()
            .find(|&pair| text.starts_with(pair))
            .map_or(first.len_utf8(), |pair| pair.len())
    })
}

/// It takes in any letters that follow, so that `3s` is one mistake.
fn number_len(text: &str) -> usize {
    let is_part = |&(at, letter): &(usize, char)| {
        is_in_name(letter)
            || letter == '.'
            || "+-".contains(letter) && text[..at].ends_with(['e', 'E'])
    };
    text.char_indices().find(|it| !is_part(it)).map_or(text.len(), |(at, _)| at)
}
