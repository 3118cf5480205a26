//! Works out what the writer meant when the text does not parse.

use std::ops::Range;

use super::bracket::Bracket;
use super::cursor::{Cursor, is_bare};
use crate::diagnostic::{Detail, Diagnostic};

/// A cause and its fix, not yet placed in the text.
pub(super) struct Mistake {
    message: String,
    help: String,
    is_unclosed: bool,
}

impl Mistake {
    pub(super) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into(), is_unclosed: false }
    }

    pub(super) fn unclosed_string(quote: char) -> Self {
        let help = format!("add the closing quote, `{quote}`");
        Self { is_unclosed: true, ..Self::new("this string is never closed", help) }
    }

    pub(super) fn at(self, cursor: &Cursor<'_>, bytes: Range<usize>) -> Diagnostic {
        let error = cursor.error(bytes, self.message).with_help(self.help);
        if self.is_unclosed { error.with_detail(Detail::Unclosed) } else { error }
    }
}

/// The start of `text`, short and printable enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut excerpt = String::new();
    for (index, c) in text.chars().enumerate() {
        match c {
            _ if index == LONGEST => return excerpt + "…",
            '"' | '\'' | '\\' => excerpt.push(c),
            _ => excerpt.extend(c.escape_debug()),
        }
    }
    excerpt
}

fn next_token(cursor: &Cursor<'_>) -> Range<usize> {
    let rest = cursor.rest();
    let word = rest.find(|c| !is_bare(c)).unwrap_or(rest.len());
    cursor.at..cursor.at + word.max(rest.ceil_char_boundary(rest.len().min(1)))
}

/// Everything up to the next space or delimiter.
fn unbroken(text: &str) -> &str {
    text.split(|c: char| c.is_whitespace() || ",]}".contains(c)).next().unwrap_or(text)
}

pub(super) fn expected(cursor: &Cursor<'_>, what: &str, open: Option<&Bracket>) -> Diagnostic {
    let token = next_token(cursor);
    match (cursor.peek(), open) {
        (None, None) => cursor.error(token, format!("expected {what}, but the text is empty")),
        (None, Some(&bracket)) => unclosed(cursor, bracket),
        (Some(next @ (']' | '}' | ')')), Some(&bracket)) if next != bracket.closer => {
            mismatched(cursor, next, bracket)
        }
        (Some(_), _) => {
            let found = excerpt(&cursor.text[token.clone()]);
            let mut error = cursor.error(token, format!("expected {what}, found `{found}`"));
            error.help = hint(cursor).map(String::from);
            error
        }
    }
}

fn hint(cursor: &Cursor<'_>) -> Option<&'static str> {
    let rest = cursor.rest();
    Some(match cursor.peek()? {
        '“' | '”' | '‘' | '’' | '`' => "use straight quotes, `\"` or `'`",
        '/' if rest.starts_with("/*") => "there are no block comments; a file may use `//` or `#`",
        '$' if rest.starts_with("$(") => {
            "put a parameter in quotes; only the game can fill in a macro argument"
        }
        '\\' => "a backslash continues a line only when it is the last thing on it",
        ',' => "remove this comma, or fill in what is missing before it",
        ';' => "separate items with commas",
        '=' => "write `key: value`",
        '{' | '}' | '[' | ']' | '(' | ')' | ':' | '"' | '\'' => return None,
        next if is_bare(next) => return None,
        _ => "text with this character needs quotes",
    })
}

fn unclosed(cursor: &Cursor<'_>, Bracket { at, opener, closer }: Bracket) -> Diagnostic {
    cursor
        .error(at..at + 1, format!("this `{opener}` is never closed"))
        .with_detail(Detail::Unclosed)
        .with_help(format!("add the missing `{closer}`"))
}

fn mismatched(cursor: &Cursor<'_>, found: char, bracket: Bracket) -> Diagnostic {
    let Bracket { at, opener, closer } = bracket;
    cursor
        .error(next_token(cursor), format!("expected `{closer}`, found `{found}`"))
        .with_help(format!("close the `{opener}` first, or remove this `{found}`"))
        .with_related(&cursor.span(at..at + 1), format!("this `{opener}` is still open"))
}

pub(super) fn trailing_text(cursor: &Cursor<'_>) -> Diagnostic {
    let token = next_token(cursor);
    let found = excerpt(&cursor.text[token.clone()]);
    let help = match found.as_str() {
        ":" => "put `{` and `}` around the keys and values",
        _ => "remove it, or look for a bracket that closes too early",
    };
    cursor.error(token, format!("unexpected `{found}` after the end of the value")).with_help(help)
}

pub(super) fn missing_colon(
    cursor: &Cursor<'_>,
    key: Range<usize>,
    open: Option<&Bracket>,
) -> Diagnostic {
    let written = &cursor.text[key.clone()];
    if is_runaway_string(written) {
        return runaway_string(cursor, key.start);
    }
    let mut error = expected(cursor, &format!("`:` after the key `{}`", excerpt(written)), open);
    if error.help.is_none() || cursor.peek() == Some(',') {
        error.help = Some("write `key: value`, with quotes around a key that has spaces".into());
    }
    error
}

/// The value at `previous` is followed by neither a comma nor its closing bracket.
pub(super) fn missing_comma(
    cursor: &Cursor<'_>,
    previous: Range<usize>,
    bracket: Bracket,
) -> Diagnostic {
    let written = &cursor.text[previous.clone()];
    let gap = &cursor.text[previous.end..cursor.at];
    let help = match cursor.peek() {
        _ if is_runaway_string(written) => return runaway_string(cursor, previous.start),
        Some(':') if bracket.opener == '[' => "keys belong in `{…}`; is a `{` or a `]` missing?",
        Some(next) if !is_bare(next) && !"\"'{[".contains(next) => {
            return expected(cursor, &format!("`,` or `{}`", bracket.closer), Some(&bracket));
        }
        None => return unclosed(cursor, bracket),
        _ if gap.is_empty() && written.starts_with(['"', '\'']) => {
            "add a comma, or put a backslash before a quote that belongs to the string"
        }
        _ if !gap.contains('\n') && written.starts_with(char::is_alphabetic) => {
            "add a comma, or put quotes around text that has spaces"
        }
        _ => "add the missing comma",
    };
    let token = next_token(cursor);
    let found = excerpt(&cursor.text[token.clone()]);
    cursor
        .error(token, format!("expected `,` or `{}`, found `{found}`", bracket.closer))
        .with_help(help)
        .with_related(&cursor.span(previous.end..previous.end), "the previous value ends here")
}

/// A string may span lines, but one that does so just before an error has lost its closing quote.
fn is_runaway_string(written: &str) -> bool {
    written.starts_with(['"', '\''])
        && written.lines().rev().skip(1).any(|line| !line.trim_end().ends_with('\\'))
}

fn runaway_string(cursor: &Cursor<'_>, start: usize) -> Diagnostic {
    Mistake::new("this string is not closed on its line", "add the closing quote")
        .at(cursor, start..start + 1)
}

/// The bare word at `start` runs into a character that only a quoted string can hold.
pub(super) fn needs_quotes(cursor: &Cursor<'_>, start: usize) -> Diagnostic {
    let written = unbroken(&cursor.text[start..]);
    let shown = excerpt(written);
    let mistake = match shown.strip_suffix(':') {
        Some(key) => Mistake::new(
            format!("expected a value, found the key `{key}`"),
            "look for a missing value or bracket before it, or a key that needs quotes",
        ),
        None => Mistake::new(format!("`{shown}` needs quotes"), format!("write `\"{shown}\"`")),
    };
    mistake.at(cursor, start..start + written.len())
}

/// The field at `start` does not parse, because it has an expression as `fsm!` would take it.
pub(super) fn unquoted_expression(cursor: &Cursor<'_>, start: usize) -> Option<Diagnostic> {
    const OPERATORS: &str = "<>=!&|+-*/%()";
    let (key, rest) = cursor.text[start..].split_once(':')?;
    let (rest, mut depth) = (rest.trim_start(), 0);
    let end = rest.find(|c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        !(c.is_alphanumeric()
            || "_. ".contains(c)
            || OPERATORS.contains(c)
            || c == ',' && depth > 0)
    })?;
    let written = rest[..end].split("//").next()?.trim_end();
    let is_expression = ["if", "set", "after", "every", "value"].contains(&key.trim_end())
        && !written.chars().all(is_bare)
        && written.contains(|c| OPERATORS.contains(c))
        && rest[end..].starts_with([',', '}', '\r', '\n', '#']);
    let (from, help) =
        (cursor.text.len() - rest.len(), format!("write `\"{}\"`", excerpt(written)));
    let mistake = Mistake::new("an expression in a file needs quotes", help);
    is_expression.then(|| mistake.at(cursor, from..from + written.len()))
}

/// A value such as `#minecraft:logs` would otherwise pass for a comment.
pub(super) fn unquoted_tag(cursor: &Cursor<'_>) -> Option<Diagnostic> {
    if cursor.peek() != Some('#') {
        return None;
    }
    let (_, path) = unbroken(cursor.rest()).split_once(':')?;
    (!path.is_empty()).then(|| needs_quotes(cursor, cursor.at))
}
