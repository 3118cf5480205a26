//! Values as JSON.

use std::fmt;
use std::fmt::{Display, Formatter, Write};

use fsm_template::{Data, Setting, Value};

/// Displays a value whose numbers are finite: on one line, or indented with `{:#}`.
pub(super) fn display(root: &Value) -> impl Display {
    fmt::from_fn(|f| value(f, root, Setting::Outside, 0))
}

fn value(f: &mut Formatter<'_>, value: &Value, setting: Setting, depth: usize) -> fmt::Result {
    if let Some(number) = setting.number(value) {
        return write!(f, "{number}");
    }
    match &value.data {
        Data::Byte(number) => write!(f, "{number}"),
        Data::Short(number) => write!(f, "{number}"),
        Data::Int(number) => write!(f, "{number}"),
        Data::Long(number) => write!(f, "{number}"),
        // The shortest digits of a 32-bit float would read back as another `chance`.
        Data::Float(number) => write!(f, "{:?}", f64::from(*number)),
        Data::Double(number) => write!(f, "{number:?}"),
        Data::String(text) => string(f, text),
        Data::ByteArray(numbers) => array(f, numbers),
        Data::IntArray(numbers) => array(f, numbers),
        Data::LongArray(numbers) => array(f, numbers),
        Data::List(items) => {
            members(f, ['[', ']'], items.iter().map(|item| (None, item, setting)), depth)
        }
        Data::Compound(fields) => {
            let fields =
                fields.iter().map(|it| (Some(&*it.key), &it.value, setting.of_field(value, it)));
            members(f, ['{', '}'], fields, depth)
        }
        _ => f.write_str("null"),
    }
}

fn members<'a>(
    f: &mut Formatter<'_>,
    [opener, closer]: [char; 2],
    members: impl ExactSizeIterator<Item = (Option<&'a str>, &'a Value, Setting)>,
    depth: usize,
) -> fmt::Result {
    let count = members.len();
    f.write_char(opener)?;
    for (index, (key, member, setting)) in members.enumerate() {
        new_line(f, depth + 1)?;
        if let Some(key) = key {
            string(f, key)?;
            f.write_str(": ")?;
        }
        value(f, member, setting, depth + 1)?;
        if index + 1 < count { f.write_char(',') } else { new_line(f, depth) }?;
    }
    f.write_char(closer)
}

fn new_line(f: &mut Formatter<'_>, depth: usize) -> fmt::Result {
    if f.alternate() { write!(f, "\n{:1$}", "", 2 * depth) } else { Ok(()) }
}

fn array(f: &mut Formatter<'_>, numbers: &[impl Display]) -> fmt::Result {
    f.write_char('[')?;
    for (index, number) in numbers.iter().enumerate() {
        write!(f, "{}{number}", if index == 0 { "" } else { ", " })?;
    }
    f.write_char(']')
}

fn string(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    text.chars().try_for_each(|c| match c {
        '"' | '\\' => write!(f, "\\{c}"),
        '\n' => f.write_str("\\n"),
        '\t' => f.write_str("\\t"),
        _ if c.is_control() => write!(f, "\\u{:04x}", u32::from(c)),
        _ => f.write_char(c),
    })?;
    f.write_char('"')
}
