//! Text as messages and diagrams show it.

/// The most characters that are shown of one name, trigger, guard or list of actions.
pub const MAX_CHARS: usize = 100;

/// Cuts a text short, quotes a blank one, and spells out what would not show or XML forbids.
#[must_use]
pub fn visible(text: &str) -> String {
    visible_within(text, MAX_CHARS)
}

/// The same, with another limit.
#[must_use]
pub fn visible_within(text: &str, most_chars: usize) -> String {
    let mut shown = String::new();
    for (count, c) in text.chars().take(most_chars + 1).enumerate() {
        match c {
            _ if count == most_chars => shown.push('…'),
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                shown.extend(c.escape_default());
            }
            _ if c.is_control() => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    if shown.trim().is_empty() { format!("\"{shown}\"") } else { shown }
}
