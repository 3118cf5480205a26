//! Values as SNBT.

use std::fmt::{self, Display, Formatter, Write};

use super::cursor::is_bare;
use crate::value::{Code, Data, Value};

/// In the indented form, a list or compound stays on one line if it ends by this column.
const LINE_WIDTH: usize = 100;
const INDENT: usize = 2;

/// SNBT that parses back to an equal value: on one line, or indented with `{:#}`.
///
/// Binary NBT can hold three things that SNBT cannot: NaN, infinity and the empty key. They are
/// written as `<NaN>`, `<inf>` and `""`, which the parser refuses instead of misreading.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if f.alternate() { indented(f, self, 0, 0) } else { inline(f, self) }
    }
}

fn inline(out: &mut dyn Write, value: &Value) -> fmt::Result {
    let Some((opener, closer)) = brackets(value) else { return leaf(out, &value.data) };
    out.write_char(opener)?;
    for (index, (key, child)) in children(value).enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        label(out, key)?;
        inline(out, child)?;
    }
    out.write_char(closer)
}

fn indented(out: &mut dyn Write, value: &Value, indent: usize, column: usize) -> fmt::Result {
    let Some((opener, closer)) = brackets(value).filter(|_| !fits(value, column)) else {
        return inline(out, value);
    };
    let inner = indent + INDENT;
    out.write_char(opener)?;
    for (index, (key, child)) in children(value).enumerate() {
        write!(out, "{}\n{:inner$}", if index == 0 { "" } else { "," }, "")?;
        label(out, key)?;
        indented(out, child, inner, inner + key.map_or(0, |key| key.len() + ": ".len()))?;
    }
    write!(out, "\n{:indent$}{closer}", "")
}

fn fits(value: &Value, column: usize) -> bool {
    children(value).next().is_none()
        || inline(&mut Room(LINE_WIDTH.saturating_sub(column + ",".len())), value).is_ok()
}

/// Fails once it is given more than this many bytes, so that measuring a large value stops early.
struct Room(usize);

impl Write for Room {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.checked_sub(text.len()).ok_or(fmt::Error)?;
        Ok(())
    }
}

fn brackets(value: &Value) -> Option<(char, char)> {
    match value.data {
        Data::List(_) => Some(('[', ']')),
        Data::Compound(_) => Some(('{', '}')),
        _ => None,
    }
}

fn children(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let items = value.items().map(|item| (None, item));
    items.chain(value.fields().map(|field| (Some(field.key.as_str()), &field.value)))
}

fn label(out: &mut dyn Write, key: Option<&str>) -> fmt::Result {
    match key {
        None => Ok(()),
        Some(key) if !key.is_empty() && key.chars().all(is_bare) => write!(out, "{key}: "),
        Some(key) => write!(out, "{}: ", Quoted(key)),
    }
}

fn leaf(out: &mut dyn Write, data: &Data) -> fmt::Result {
    match data {
        Data::Byte(number) => write!(out, "{number}b"),
        Data::Short(number) => write!(out, "{number}s"),
        Data::Int(number) => write!(out, "{number}"),
        Data::Long(number) => write!(out, "{number}L"),
        Data::Float(number) if number.is_finite() => write!(out, "{number:?}f"),
        Data::Double(number) if number.is_finite() => write!(out, "{number:?}d"),
        Data::Float(number) => write!(out, "<{number}>"),
        Data::Double(number) => write!(out, "<{number}>"),
        Data::String(text) | Data::Code(Code { word: Some(text), .. }) => {
            write!(out, "{}", Quoted(text))
        }
        Data::ByteArray(numbers) => array(out, 'B', numbers, "b"),
        Data::IntArray(numbers) => array(out, 'I', numbers, ""),
        Data::LongArray(numbers) => array(out, 'L', numbers, "L"),
        Data::Code(_) => out.write_str("<Rust code>"),
        Data::List(_) | Data::Compound(_) => unreachable!("`inline` writes what has brackets"),
    }
}

fn array(out: &mut dyn Write, kind: char, numbers: &[impl Display], suffix: &str) -> fmt::Result {
    write!(out, "[{kind};")?;
    for (index, number) in numbers.iter().enumerate() {
        write!(out, "{} {number}{suffix}", if index == 0 { "" } else { "," })?;
    }
    out.write_char(']')
}

/// Displays text as an SNBT string, in single quotes where that saves escapes.
#[doc(hidden)]
#[derive(Debug)]
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let quote = if self.0.contains('"') && !self.0.contains('\'') { '\'' } else { '"' };
        f.write_char(quote)?;
        self.0.chars().try_for_each(|c| match c {
            '\n' => f.write_str("\\n"),
            '\r' => f.write_str("\\r"),
            '\t' => f.write_str("\\t"),
            _ if c == quote || c == '\\' => write!(f, "\\{c}"),
            _ if c.is_control() => write!(f, "\\x{:02x}", u32::from(c)),
            _ => f.write_char(c),
        })?;
        f.write_char(quote)
    }
}
