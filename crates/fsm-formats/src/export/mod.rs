//! Writing values and templates as files. What is written reads back with the same meaning, and
//! what would not is refused.
//!
//! ```
//! # use fsm_formats::export;
//! # use fsm_template::snbt;
//! let value = snbt::parse("door", "{ open: true }")?;
//! assert_eq!(export::to_json(&value)?, "{\n  \"open\": 1\n}\n");
//! # Ok::<(), fsm_template::Diagnostic>(())
//! ```

mod bookshelf;
mod function;
mod json;
mod numbers;
#[cfg(feature = "csv")]
mod table;

use std::fmt;
use std::fmt::{Display, Write};

use fsm_template::parts::write_out;
use fsm_template::{
    Data, Diagnostic, MAX_INPUT_BYTES, MAX_NESTING, MAX_VALUES, Rule, Span, Value, snbt,
};

pub use self::bookshelf::to_bookshelf;
pub use self::function::to_function;
#[cfg(feature = "csv")]
pub use self::table::to_table;
#[cfg(feature = "nbt")]
pub use crate::nbt::write::to_nbt;

/// Any value as an SNBT file.
///
/// # Errors
///
/// The value has NaN, an infinity or an empty key, or the file would be past a reader's limits.
pub fn to_snbt(value: &Value) -> Result<String, Diagnostic> {
    check_writable(value, "SNBT", 0)?;
    if let Some(span) = empty_key(value) {
        return Err(unwritable(span, "SNBT cannot hold an empty key"));
    }
    let text = file(value, &value.span)?;
    match snbt::parse("the output", &text) {
        Ok(_) => Ok(text),
        Err(refusal) => {
            let message = format!("the output could not be read again: {}", refusal.message);
            Err(Diagnostic::new(refusal.rule, &value.span, message))
        }
    }
}

/// Any value as a JSON file. Bytes are numbers, arrays are lists, and a 32-bit float is the
/// 64-bit one that it equals. A template's variables and parameters keep their types and values.
///
/// # Errors
///
/// The value has NaN or an infinity, a text spells out an argument with NBT's types, or the file would be past a reader's limits.
pub fn to_json(value: &Value) -> Result<String, Diagnostic> {
    check_writable(value, "JSON", 0)?;
    if let Some(span) = write_out(value).pasted_tag {
        let problem =
            unwritable(&span, "JSON cannot hold the type of this, which a text spells out");
        return Err(problem.with_help("put the whole argument in quotes"));
    }
    if count_in_json(value) > MAX_VALUES {
        let message =
            format!("the output could not be read again: there are more than {MAX_VALUES} values");
        return Err(Diagnostic::new(Rule::TooLarge, &value.span, message));
    }
    file(&json::display(value), &value.span)
}

fn unwritable(span: &Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Rule::CannotExport, span, message)
}

fn check_writable(value: &Value, format: &str, depth: usize) -> Result<(), Diagnostic> {
    if let Some(number) = value.as_float().filter(|number| !number.is_finite()) {
        let problem = unwritable(&value.span, format!("{format} cannot hold the number {number}"));
        return Err(problem.with_help("only binary NBT can"));
    }
    match value.data {
        Data::Code(_) => Err(unwritable(&value.span, format!("{format} cannot hold Rust code"))),
        Data::List(_) | Data::Compound(_) if depth >= MAX_NESTING => {
            let message = format!("values are nested more than {MAX_NESTING} levels deep");
            Err(Diagnostic::new(Rule::TooLarge, &value.span, message))
        }
        _ => value.children().try_for_each(|child| check_writable(child, format, depth + 1)),
    }
}

/// The values as the JSON reader counts them: by brackets and commas, so that nothing inside brackets is one.
fn count_in_json(value: &Value) -> usize {
    let inside = match &value.data {
        Data::ByteArray(numbers) => numbers.len(),
        Data::IntArray(numbers) => numbers.len(),
        Data::LongArray(numbers) => numbers.len(),
        Data::List(_) | Data::Compound(_) => value.children().map(count_in_json).sum(),
        _ => return 1,
    };
    1 + inside.max(1)
}

fn empty_key(value: &Value) -> Option<&Span> {
    let own = value.as_compound().and_then(|fields| fields.field(""));
    own.map(|field| &field.key_span).or_else(|| value.children().find_map(empty_key))
}

/// The indented form, or one line if only that is small enough to be read again.
fn file(contents: &dyn Display, span: &Span) -> Result<String, Diagnostic> {
    let text = bounded(format_args!("{contents:#}\n"));
    text.or_else(|| bounded(format_args!("{contents}\n"))).ok_or_else(|| {
        let message = format!("the output would be larger than {} MiB", MAX_INPUT_BYTES >> 20);
        Diagnostic::new(Rule::TooLarge, span, message)
    })
}

fn bounded(text: fmt::Arguments<'_>) -> Option<String> {
    let mut out = Bounded(String::new());
    out.write_fmt(text).ok().map(|()| out.0)
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MAX_INPUT_BYTES {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}
