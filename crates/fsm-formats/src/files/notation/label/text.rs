//! The quotes, brackets and words in a label.

use fsm_template::snbt;

/// What stands in double quotes, if that is all of the text.
pub(in crate::files::notation) fn unquoted(text: &str) -> Option<String> {
    let value = text.starts_with('"').then(|| snbt::parse("", text).ok())??;
    value.as_str().filter(|_| text.ends_with('"')).map(str::to_owned)
}

/// The places outside quotes, each with its character and the number of brackets that are open around it.
pub(in crate::files::notation) fn unquoted_chars(
    text: &str,
) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_usize, false, false);
    text.char_indices().filter_map(move |(at, c)| {
        if is_quoted || c == '"' {
            is_quoted ^= c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            return None;
        }
        depth = depth.saturating_sub(usize::from(matches!(c, ')' | ']')));
        let around = depth;
        depth += usize::from(matches!(c, '(' | '['));
        Some((at, c, around))
    })
}

/// The parts between any of some separators that stand outside quotes and brackets.
pub(in crate::files::notation) fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, ..) in unquoted_chars(text).filter(|it| it.2 == 0) {
        if let Some(separator) =
            separators.iter().find(|it| at >= start && text[at..].starts_with(**it))
        {
            parts.push(text[start..at].trim());
            start = at + separator.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// What stands in the brackets that the text begins with, and what follows them.
pub(in crate::files::notation) fn bracketed(
    text: &str,
    [open, close]: [char; 2],
) -> Option<(&str, &str)> {
    let (end, c, _) = unquoted_chars(text).skip(1).find(|it| it.2 == 0)?;
    (text.starts_with(open) && c == close).then(|| (text[1..end].trim(), text[end + 1..].trim()))
}

/// What follows a first word, in any letter case.
pub(in crate::files::notation) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.split_at_checked(word.len())?;
    (first.eq_ignore_ascii_case(word) && rest.starts_with(|c: char| c.is_whitespace() || c == '('))
        .then(|| rest.trim())
}
