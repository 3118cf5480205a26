//! The text in a diagram: its escapes, its quotes and its brackets.

use fsm_template::snbt;

/// The lines of a label, without padding and with their entities decoded.
pub(super) fn decoded_lines(text: &str) -> Vec<String> {
    let breaks = ["<br/>", "<br />", "<BR>", "</br>"];
    // A page's no-break spaces come along when a diagram is copied from it.
    let text = breaks.iter().fold(text.replace('\u{a0}', " "), |text, it| text.replace(it, "<br>"));
    let lines = text.split("<br>").flat_map(|line| split(line, &["\\n"]));
    let mut lines: Vec<_> = lines.map(decoded).collect();
    lines.retain(|line| !line.is_empty());
    lines
}

/// Mermaid writes `#59;` and `#quot;`, and passes HTML's `&lt;` on.
fn decoded(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some(at) = text.find(['#', '&']) {
        plain.push_str(&text[..at]);
        let rest = text[at + 1..]
            .strip_prefix('#')
            .filter(|_| text[at..].starts_with('&'))
            .unwrap_or(&text[at + 1..]);
        let (name, after) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len()));
        let (c, after) = entity(name)
            .zip(after.strip_prefix(';'))
            .unwrap_or((char::from(text.as_bytes()[at]), &text[at + 1..]));
        plain.push(c);
        text = after;
    }
    plain + text
}

fn entity(name: &str) -> Option<char> {
    let named = [
        ("quot", '"'),
        ("apos", '\''),
        ("amp", '&'),
        ("lt", '<'),
        ("gt", '>'),
        ("colon", ':'),
        ("semi", ';'),
        ("nbsp", ' '),
    ];
    named
        .iter()
        .find(|it| it.0 == name)
        .map(|it| it.1)
        .or_else(|| char::from_u32(name.parse().ok()?))
}

/// What stands in double quotes, if that is all of the text.
pub(super) fn unquoted(text: &str) -> Option<String> {
    let value = text.starts_with('"').then(|| snbt::parse("", text).ok())??;
    value.as_str().filter(|_| text.ends_with('"')).map(str::to_owned)
}

/// The places outside quotes, each with its character and the number of brackets that are open around it.
pub(super) fn unquoted_chars(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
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
pub(super) fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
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
pub(super) fn bracketed(text: &str, [open, close]: [char; 2]) -> Option<(&str, &str)> {
    let (end, c, _) = unquoted_chars(text).skip(1).find(|it| it.2 == 0)?;
    (text.starts_with(open) && c == close).then(|| (text[1..end].trim(), text[end + 1..].trim()))
}

/// What follows a first word, in any letter case.
pub(super) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.split_at_checked(word.len())?;
    (first.eq_ignore_ascii_case(word) && rest.starts_with(|c: char| c.is_whitespace() || c == '('))
        .then(|| rest.trim())
}
