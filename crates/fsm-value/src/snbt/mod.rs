//! SNBT, the text form of NBT, as Minecraft 1.21.5 and later read it.
//!
//! Parsing takes O(n) time, but for sorting each compound's keys to find repeats. To write SNBT,
//! display a [`Value`].

mod bracket;
mod builtin;
mod cursor;
mod lint;
mod mistake;
mod number;
mod parser;
mod string;
mod write;

use std::ops::Range;

use self::cursor::{Cursor, Dialect};
pub use self::lint::Linter;
use self::parser::Parser;
pub use self::write::Quoted;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::span::{Source, Span};
use crate::text;
use crate::value::Value;

/// Parses a file that holds one value. Diagnostics call it `name`.
///
/// Beyond the game's grammar, the file may have `#` and `//` comments, and the backslashes that
/// continue a line in a function file. As in the game, the last of a repeated key wins.
///
/// ```
/// # use fsm_value::snbt;
/// let lamp = snbt::parse("lamp.snbt", "{ initial: off }")?;
/// assert_eq!(lamp.to_string(), r#"{initial: "off"}"#);
/// # Ok::<(), fsm_value::Diagnostic>(())
/// ```
///
/// # Errors
///
/// The first mistake in the text, or that it is past [`MAX_NESTING`](crate::MAX_NESTING),
/// [`MAX_VALUES`](crate::MAX_VALUES) or [`MAX_INPUT_BYTES`](crate::MAX_INPUT_BYTES).
pub fn parse(name: impl Into<String>, text: impl Into<String>) -> Result<Value, Diagnostic> {
    parse_and_lint(name, text, &mut Diagnostics::default())
}

/// Does what [`parse`] does, and adds repeated keys and delays such as `20s` to `warnings`.
///
/// # Errors
///
/// As for [`parse`].
pub fn parse_and_lint(
    name: impl Into<String>,
    text: impl Into<String>,
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    let (name, mut text) = (name.into(), text.into());
    text::check_size(&name, text.len())?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    let source = Source::text(name, text);
    parse_with(source.contents().unwrap_or_default(), |bytes| source.span(bytes), warnings)
}

/// Like [`parse`], for text inside something else, such as a raw string in Rust. `locate` turns
/// a range of bytes of `text` into a span.
///
/// # Errors
///
/// The first mistake in the text, or that it has too many values or nests too deeply.
#[doc(hidden)]
pub fn parse_with(
    text: &str,
    locate: impl Fn(Range<usize>) -> Span,
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    Parser::new(Cursor::new(text, Dialect::File, &locate), warnings).document()
}

/// A compound of fields that another reader has parsed, with the warnings that SNBT gets.
#[doc(hidden)]
pub fn lint_compound(fields: Vec<crate::Field>, warnings: &mut Diagnostics) -> crate::Compound {
    let mut linter = Linter::new(warnings);
    for field in &fields {
        linter.delay_suffix(&field.key, &field.value);
    }
    let (compound, replaced) = crate::Compound::from_fields(fields);
    linter.repeated_keys(&compound, &replaced);
    compound
}

/// Parses the value at the start of `text`, which is the rest of a command and so has no
/// comments or continued lines. Gives the value and the offset of its end.
///
/// `locate` turns a range of bytes of `text` into a span, so a line that was joined from several
/// can point back into its file.
///
/// ```
/// # use fsm_value::{Diagnostics, Span, snbt};
/// let (value, end) = snbt::parse_prefix("[1, 2] run", Span::detached, &mut Diagnostics::default())?;
/// assert_eq!((value.to_string().as_str(), end), ("[1, 2]", 6));
/// # Ok::<(), fsm_value::Diagnostic>(())
/// ```
///
/// # Errors
///
/// The first mistake in the value, or that it has too many values or nests too deeply.
#[doc(hidden)]
pub fn parse_prefix(
    text: &str,
    locate: impl Fn(Range<usize>) -> Span,
    warnings: &mut Diagnostics,
) -> Result<(Value, usize), Diagnostic> {
    Parser::new(Cursor::new(text, Dialect::Command, &locate), warnings).prefix()
}
