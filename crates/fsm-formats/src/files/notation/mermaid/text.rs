//! The line breaks and the escapes in a diagram's text.

use crate::files::notation::label::text::split;

/// The lines of a label, without padding and with their entities decoded.
pub(super) fn decoded_lines(text: &str) -> Vec<String> {
    let breaks = ["<br/>", "<br />", "<BR>", "</br>"];
    // A page's no-break spaces come along when a diagram is copied from it.
    let text = breaks.iter().fold(text.replace('\u{a0}', " "), |text, it| text.replace(it, "<br>"));
    let mut lines = Vec::new();
    for line in text.split("<br>") {
        lines.extend(split(line, &["\\n"]).into_iter().map(decoded));
    }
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
