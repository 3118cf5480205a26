//! Writing a [`Value`], by way of the encoder's tree.

use std::io::{self, Write};
use std::mem::discriminant;

use flate2::Compression;
use flate2::write::GzEncoder;
use valence_nbt::binary::ToModifiedUtf8;
use valence_nbt::{Compound as Tags, List, Value as Tag};

use super::survey;
use crate::diagnostic::Diagnostic;
use crate::rule::Rule;
use crate::span::Span;
use crate::text::check_size;
use crate::value::{Compound, Data, MAX_NESTING, Value};

/// Writes a compound as a gzip file, which [`nbt::parse`](crate::nbt::parse) reads back as an equal value.
///
/// # Errors
///
/// The value is not a compound, a string or key is longer than the format's 65,535 bytes, or the
/// file would be past one of the reader's limits.
pub fn to_nbt(value: &Value) -> Result<Vec<u8>, Diagnostic> {
    let cannot_write = |error: &dyn std::error::Error| {
        Diagnostic::new(Rule::TooLarge, &value.span, format!("cannot write binary NBT: {error}"))
    };
    let mut raw = Vec::new();
    valence_nbt::to_binary(&root(value)?, &mut raw, "").map_err(|it| cannot_write(&it))?;
    check_size("the output", raw.len())?;
    survey::check("the output", &raw)?;
    gzip(&raw).map_err(|error| cannot_write(&error))
}

fn gzip(raw: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(raw)?;
    encoder.finish()
}

fn root(value: &Value) -> Result<Tags, Diagnostic> {
    let Some(fields) = value.as_compound() else {
        let message = format!("binary NBT holds a compound, not {}", value.type_name());
        return Err(Diagnostic::new(Rule::InvalidField, &value.span, message));
    };
    compound(fields, 1)
}

/// `depth` is the number of lists and compounds around the value.
fn tag(value: &Value, depth: usize) -> Result<Tag, Diagnostic> {
    match &value.data {
        Data::List(_) | Data::Compound(_) if depth >= MAX_NESTING => Err(too_deep(&value.span)),
        Data::List(items) => list(items, depth + 1).map(Tag::List),
        Data::Compound(fields) => compound(fields, depth + 1).map(Tag::Compound),
        _ => leaf(value),
    }
}

fn leaf(value: &Value) -> Result<Tag, Diagnostic> {
    Ok(match &value.data {
        Data::Byte(number) => Tag::Byte(*number),
        Data::Short(number) => Tag::Short(*number),
        Data::Int(number) => Tag::Int(*number),
        Data::Long(number) => Tag::Long(*number),
        Data::Float(number) => Tag::Float(*number),
        Data::Double(number) => Tag::Double(*number),
        Data::String(text) => Tag::String(string(text, &value.span)?),
        Data::ByteArray(numbers) => Tag::ByteArray(numbers.clone()),
        Data::IntArray(numbers) => Tag::IntArray(numbers.clone()),
        Data::LongArray(numbers) => Tag::LongArray(numbers.clone()),
        _ => {
            let message = format!("binary NBT cannot hold {}", value.type_name());
            return Err(Diagnostic::new(Rule::InvalidField, &value.span, message));
        }
    })
}

fn compound(fields: &Compound, depth: usize) -> Result<Tags, Diagnostic> {
    let mut tags = Tags::with_capacity(fields.len());
    for field in fields {
        tags.insert(string(&field.key, &field.key_span)?, tag(&field.value, depth)?);
    }
    Ok(tags)
}

fn list(items: &[Value], depth: usize) -> Result<List, Diagnostic> {
    let is_mixed =
        items.array_windows().any(|[a, b]| discriminant(&a.data) != discriminant(&b.data));
    let mut tags = List::End;
    for item in items {
        let needs_wrapper = item.as_compound().map_or(is_mixed, looks_like_wrapper);
        let tag = if needs_wrapper { wrapped(item, depth) } else { tag(item, depth) }?;
        let is_pushed = tags.try_push(tag);
        debug_assert!(is_pushed, "wrapping gives every item one type");
    }
    Ok(tags)
}

/// Reading would unwrap such a compound, so it needs a wrapper of its own.
fn looks_like_wrapper(compound: &Compound) -> bool {
    compound.len() == 1 && compound.get("").is_some()
}

fn wrapped(item: &Value, depth: usize) -> Result<Tag, Diagnostic> {
    if depth >= MAX_NESTING {
        return Err(too_deep(&item.span));
    }
    Ok(Tag::Compound(Tags::from_iter([(String::new(), tag(item, depth + 1)?)])))
}

fn string(text: &str, span: &Span) -> Result<String, Diagnostic> {
    if text.modified_uf8_len() > u16::MAX.into() {
        let message = format!("binary NBT cannot hold a string of more than {} bytes", u16::MAX);
        return Err(Diagnostic::new(Rule::TooLarge, span, message));
    }
    Ok(text.to_owned())
}

fn too_deep(span: &Span) -> Diagnostic {
    let message = format!("as binary NBT, values would be nested more than {MAX_NESTING} deep");
    Diagnostic::new(Rule::TooLarge, span, message)
}
