//! A [`Value`] to NBT.

use std::io::{self, Write};
use std::mem::discriminant;

use flate2::Compression;
use flate2::write::GzEncoder;
use fsm_template::text::check_size;
use fsm_template::{Compound, Data, Diagnostic, MAX_NESTING, Rule, Span, Value};

use super::{read, tag};

/// Writes a compound as a gzip file, which [`nbt::parse`](crate::nbt::parse) reads back as an equal value.
///
/// # Errors
///
/// The value is not a compound, a string or key is longer than the format's 65,535 bytes, or the
/// file would be past one of the reader's limits.
pub fn to_nbt(value: &Value) -> Result<Vec<u8>, Diagnostic> {
    let Some(fields) = value.as_compound() else {
        let message = format!("binary NBT holds a compound, not {}", value.type_name());
        return Err(Diagnostic::new(Rule::InvalidField, &value.span, message));
    };
    let mut writer = Writer(Vec::new());
    writer.entry("", &value.span, |writer| writer.compound(fields, 1))?;
    check_size("the output", writer.0.len())?;
    read::read("the output", &writer.0)?;
    gzip(&writer.0)
        .map_err(|error| too_large(&value.span, format!("cannot write binary NBT: {error}")))
}

fn gzip(raw: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(raw)?;
    encoder.finish()
}

/// The tag of the value that has been written.
type Written = Result<u8, Diagnostic>;

struct Writer(Vec<u8>);

impl Writer {
    /// `depth` is the number of lists and compounds around the value.
    fn value(&mut self, value: &Value, depth: usize) -> Written {
        match &value.data {
            Data::List(_) | Data::Compound(_) if depth >= MAX_NESTING => Err(too_deep(&value.span)),
            Data::List(items) => self.list(items, depth + 1),
            Data::Compound(fields) => self.compound(fields, depth + 1),
            _ => self.leaf(value),
        }
    }

    fn leaf(&mut self, value: &Value) -> Written {
        Ok(match &value.data {
            Data::Byte(number) => self.bytes(tag::BYTE, &number.to_be_bytes()),
            Data::Short(number) => self.bytes(tag::SHORT, &number.to_be_bytes()),
            Data::Int(number) => self.bytes(tag::INT, &number.to_be_bytes()),
            Data::Long(number) => self.bytes(tag::LONG, &number.to_be_bytes()),
            Data::Float(number) => self.bytes(tag::FLOAT, &number.to_be_bytes()),
            Data::Double(number) => self.bytes(tag::DOUBLE, &number.to_be_bytes()),
            Data::String(text) => self.string(text, &value.span)?,
            Data::ByteArray(numbers) => self.array(tag::BYTE_ARRAY, numbers, i8::to_be_bytes),
            Data::IntArray(numbers) => self.array(tag::INT_ARRAY, numbers, i32::to_be_bytes),
            Data::LongArray(numbers) => self.array(tag::LONG_ARRAY, numbers, i64::to_be_bytes),
            _ => {
                let message = format!("binary NBT cannot hold {}", value.type_name());
                return Err(Diagnostic::new(Rule::InvalidField, &value.span, message));
            }
        })
    }

    fn compound(&mut self, fields: &Compound, depth: usize) -> Written {
        for field in fields {
            self.entry(&field.key, &field.key_span, |writer| writer.value(&field.value, depth))?;
        }
        Ok(self.bytes(tag::COMPOUND, &[tag::END]))
    }

    fn entry(
        &mut self,
        key: &str,
        span: &Span,
        value: impl FnOnce(&mut Self) -> Written,
    ) -> Result<(), Diagnostic> {
        let tag_at = self.room_for_tag();
        self.string(key, span)?;
        self.0[tag_at] = value(self)?;
        Ok(())
    }

    fn list(&mut self, items: &[Value], depth: usize) -> Written {
        let is_mixed =
            items.array_windows().any(|[a, b]| discriminant(&a.data) != discriminant(&b.data));
        let tag_at = self.room_for_tag();
        self.length(items.len());
        for item in items {
            let needs_wrapper = item.as_compound().map_or(is_mixed, looks_like_wrapper);
            self.0[tag_at] =
                if needs_wrapper { self.wrapped(item, depth) } else { self.value(item, depth) }?;
        }
        Ok(tag::LIST)
    }

    fn wrapped(&mut self, item: &Value, depth: usize) -> Written {
        if depth >= MAX_NESTING {
            return Err(too_deep(&item.span));
        }
        self.entry("", &item.span, |writer| writer.value(item, depth + 1))?;
        Ok(self.bytes(tag::COMPOUND, &[tag::END]))
    }

    fn string(&mut self, text: &str, span: &Span) -> Written {
        let bytes = cesu8::to_java_cesu8(text);
        let length = u16::try_from(bytes.len()).map_err(|_| {
            too_large(
                span,
                format!("binary NBT cannot hold a string of more than {} bytes", u16::MAX),
            )
        })?;
        self.0.extend_from_slice(&length.to_be_bytes());
        Ok(self.bytes(tag::STRING, &bytes))
    }

    fn array<T: Copy, const N: usize>(
        &mut self,
        tag: u8,
        numbers: &[T],
        bytes: fn(T) -> [u8; N],
    ) -> u8 {
        self.length(numbers.len());
        for &number in numbers {
            self.0.extend_from_slice(&bytes(number));
        }
        tag
    }

    /// One that does not fit makes a file that is refused for its size.
    fn length(&mut self, length: usize) {
        self.0.extend_from_slice(&i32::try_from(length).unwrap_or(i32::MAX).to_be_bytes());
    }

    fn bytes(&mut self, tag: u8, bytes: &[u8]) -> u8 {
        self.0.extend_from_slice(bytes);
        tag
    }

    fn room_for_tag(&mut self) -> usize {
        self.0.push(tag::END);
        self.0.len() - 1
    }
}

/// Reading would unwrap such a compound, so it needs a wrapper of its own.
fn looks_like_wrapper(compound: &Compound) -> bool {
    compound.len() == 1 && compound.get("").is_some()
}

fn too_deep(span: &Span) -> Diagnostic {
    too_large(span, format!("as binary NBT, values would be nested more than {MAX_NESTING} deep"))
}

fn too_large(span: &Span, message: String) -> Diagnostic {
    Diagnostic::new(Rule::TooLarge, span, message)
}
