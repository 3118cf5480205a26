//! Keeping text from Mermaid's grammar.

use std::fmt;
use std::fmt::{Display, Formatter, Write};

/// Words that Mermaid acts on wherever they stand in a line.
const KEYWORDS: [&str; 5] = ["direction", "style", "classDef", "www.", "as "];

pub(super) fn escape(lines: impl IntoIterator<Item: AsRef<str>>) -> String {
    let lines = lines.into_iter().map(|line| Escaped(line.as_ref()).to_string());
    lines.collect::<Vec<_>>().join("<br>")
}

/// Text passes through Mermaid's grammar, Markdown and HTML, so all but the harmless is an entity.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (at, c) in self.0.char_indices() {
            let (before, rest) = self.0.split_at(at);
            let is_harmless = match c {
                '_' => before.ends_with(char::is_alphanumeric),
                '.' | ')' => before.ends_with(char::is_alphabetic),
                '[' | '(' => !before.ends_with(['[', ']']),
                ' ' => !before.is_empty(),
                ']' | '/' | ',' => true,
                _ => c.is_alphanumeric() && !starts_with_keyword(rest),
            };
            if is_harmless { f.write_char(c) } else { write!(f, "#{};", u32::from(c)) }?;
        }
        Ok(())
    }
}

fn starts_with_keyword(text: &str) -> bool {
    KEYWORDS
        .iter()
        .any(|word| text.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word)))
}

/// Mermaid finds a directive even in a comment, and a page would find a tag. These only occur in SNBT's strings.
pub(super) fn escape_comment(snbt: &str) -> String {
    snbt.replace('%', r"\x25").replace('<', r"\x3c").replace('&', r"\x26")
}
