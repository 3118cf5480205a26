//! Bytes to text, as editors save it.

use crate::diagnostic::Diagnostic;
use crate::rule::Rule;
use crate::span::{PathStep, Source, Span};
use crate::value::MAX_INPUT_BYTES;

/// Decodes UTF-8, with or without a byte order mark, or UTF-16 with one. The mark is dropped,
/// and every line ending becomes `\n`. Diagnostics call the input `name`.
///
/// ```
/// let text = fsm_value::text::decode("lamp.snbt", b"\xEF\xBB\xBF{\r\n}")?;
/// assert_eq!(text, "{\n}");
/// # Ok::<(), fsm_value::Diagnostic>(())
/// ```
///
/// # Errors
///
/// The line and column of the first bytes that are not text, or that there are more than
/// [`MAX_INPUT_BYTES`].
pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<String, Diagnostic> {
    let name = name.into();
    check_size(&name, bytes.len())?;
    let (encoding, (text, is_complete)) = match bytes {
        [0xFF, 0xFE, rest @ ..] => ("UTF-16", utf16_prefix(rest, u16::from_le_bytes)),
        [0xFE, 0xFF, rest @ ..] => ("UTF-16", utf16_prefix(rest, u16::from_be_bytes)),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => ("UTF-8", utf8_prefix(rest)),
    };
    let text = unify_line_endings(text);
    match text.split_once('\0') {
        Some((before, _)) => {
            let cause = "this is a zero byte, so the file is binary, or text in a wide encoding";
            Err(not_text(name, before, cause))
        }
        None if is_complete => Ok(text),
        None => Err(not_text(name, &text, &format!("this is not valid {encoding}"))),
    }
}

/// The text up to the first invalid byte, and whether that is all of it.
fn utf8_prefix(bytes: &[u8]) -> (String, bool) {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    (valid.to_owned(), valid.len() == bytes.len())
}

fn utf16_prefix(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    let valid: String = char::decode_utf16(units).map_while(Result::ok).collect();
    let is_complete = 2 * valid.encode_utf16().count() == bytes.len();
    (valid, is_complete)
}

fn unify_line_endings(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn not_text(name: String, before: &str, cause: &str) -> Diagnostic {
    let shown = format!("{before}{}", char::REPLACEMENT_CHARACTER);
    let bytes = before.len()..shown.len();
    Diagnostic::new(Rule::Syntax, &Source::text(name, shown).span(bytes), cause)
        .with_help("save the file as UTF-8; in Excel, that is \"CSV UTF-8\"")
}

/// A span that names an input and no place in it.
#[doc(hidden)]
#[must_use]
pub fn whole_input(name: &str) -> Span {
    Source::tree(name.to_owned(), vec![PathStep::Root]).span(0..0)
}

#[doc(hidden)]
pub fn check_size(name: &str, bytes: usize) -> Result<(), Diagnostic> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let message =
        format!("the contents are larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20);
    Err(Diagnostic::new(Rule::TooLarge, &whole_input(name), message))
}
