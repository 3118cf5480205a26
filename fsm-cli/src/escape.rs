//! Making a user's text safe to show on a terminal.

/// The most characters of a message that are shown.
const MAX_MESSAGE: usize = 1000;

/// Spells out the characters that would move the cursor, restyle the terminal or reorder the line.
pub(crate) fn escape(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Escapes a message, and leaves out the middle of one that quotes something huge.
pub(crate) fn abridge(message: &str) -> String {
    let (head, tail) = (first(message, MAX_MESSAGE / 2), last(message, MAX_MESSAGE / 2));
    if head.len() + tail.len() >= message.len() {
        return escape(message);
    }
    format!("{}…{}", escape(head), escape(tail))
}

/// At most `count` characters from the start.
pub(crate) fn first(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

/// At most `count` characters from the end.
pub(crate) fn last(text: &str, count: usize) -> &str {
    text.char_indices().rev().take(count).last().map_or("", |(start, _)| &text[start..])
}
