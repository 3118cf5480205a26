//! Uncompressed NBT to a [`Value`], in one pass.
//!
//! The NBT crates neither bound the memory that five bytes can ask for, nor say where a file is damaged.

use fsm_template::{
    Data, Diagnostic, Field, MAX_NESTING, MAX_VALUES, PathStep, Rule, Source, Span, Value,
};

use super::tag;

/// Bedrock's `level.dat` starts with a version and a length.
const BEDROCK_HEADER: usize = 8;

pub(super) fn read(name: &str, raw: &[u8]) -> Result<Value, Diagnostic> {
    let mut reader = Reader::new(raw, ByteOrder::Big);
    reader.file().map_err(|flaw| {
        if !matches!(flaw, Flaw::TooDeep | Flaw::TooMany) && is_bedrock(raw) {
            return Flaw::Bedrock.at(&place(name, Vec::new()));
        }
        flaw.at(&place(name, reader.path))
    })
}

fn is_bedrock(raw: &[u8]) -> bool {
    let mut bodies = [0, BEDROCK_HEADER].into_iter().filter_map(|start| raw.get(start..));
    bodies.any(|body| {
        let mut reader = Reader::new(body, ByteOrder::Little);
        reader.file().is_ok() && reader.rest.is_empty()
    })
}

#[derive(Clone, Copy)]
enum Flaw {
    NotNbt,
    Bedrock,
    Truncated,
    Trailing,
    UnknownTag(u8),
    NegativeLength,
    InvalidString,
    TooDeep,
    TooMany,
}

impl Flaw {
    fn at(self, span: &Span) -> Diagnostic {
        let syntax = |message: &str| Diagnostic::new(Rule::Syntax, span, message);
        let damaged = |cause: &str| syntax(&format!("the file is damaged: {cause}"));
        let too_large = |message: String| Diagnostic::new(Rule::TooLarge, span, message);
        match self {
            Self::NotNbt => syntax("this is not binary NBT, which starts with a compound")
                .with_help("if it is text, read it as SNBT"),
            Self::Bedrock => syntax("this is little-endian NBT, from Bedrock Edition")
                .with_help("convert it to Java Edition's big-endian NBT, or to SNBT"),
            Self::Truncated => syntax("the file is truncated: it ends in the middle of a value"),
            Self::Trailing => damaged("there is more data after the root compound"),
            Self::UnknownTag(tag) => damaged(&format!("{tag} is not the type of any value")),
            Self::NegativeLength => damaged("a length is negative"),
            Self::InvalidString => damaged("a string is not valid modified UTF-8"),
            Self::TooDeep => too_large(format!("values are nested more than {MAX_NESTING} deep")),
            Self::TooMany => too_large(format!(
                "there are more than {MAX_VALUES} values, with compounds counted twice"
            )),
        }
    }
}

#[derive(Clone, Copy)]
enum ByteOrder {
    Big,
    Little,
}

struct Reader<'a> {
    rest: &'a [u8],
    order: ByteOrder,
    values: usize,
    /// After a flaw, the way from it to the root.
    path: Vec<PathStep>,
}

impl<'a> Reader<'a> {
    fn new(raw: &'a [u8], order: ByteOrder) -> Self {
        Self { rest: raw, order, values: 0, path: Vec::new() }
    }

    fn file(&mut self) -> Result<Value, Flaw> {
        if self.tag()? != tag::COMPOUND {
            return Err(Flaw::NotNbt);
        }
        self.string()?;
        let root = self.value(tag::COMPOUND, 0)?;
        let is_padding = self.rest.iter().all(|&byte| byte == 0);
        if is_padding { Ok(root) } else { Err(Flaw::Trailing) }
    }

    /// `depth` is the number of lists and compounds around it.
    fn value(&mut self, tag: u8, depth: usize) -> Result<Value, Flaw> {
        self.values += if tag == tag::COMPOUND { 2 } else { 1 };
        match tag {
            _ if self.values > MAX_VALUES => Err(Flaw::TooMany),
            tag::LIST | tag::COMPOUND if depth >= MAX_NESTING => Err(Flaw::TooDeep),
            tag::LIST => self.list(depth),
            tag::COMPOUND => self.compound(depth),
            _ => self.leaf(tag).map(Value::from),
        }
    }

    fn leaf(&mut self, tag: u8) -> Result<Data, Flaw> {
        Ok(match tag {
            tag::BYTE => Data::Byte(i8::from_be_bytes(self.big_endian()?)),
            tag::SHORT => Data::Short(i16::from_be_bytes(self.big_endian()?)),
            tag::INT => Data::Int(i32::from_be_bytes(self.big_endian()?)),
            tag::LONG => Data::Long(i64::from_be_bytes(self.big_endian()?)),
            tag::FLOAT => Data::Float(f32::from_be_bytes(self.big_endian()?)),
            tag::DOUBLE => Data::Double(f64::from_be_bytes(self.big_endian()?)),
            tag::STRING => Data::String(self.string()?),
            tag::BYTE_ARRAY => Data::ByteArray(self.array(i8::from_be_bytes)?),
            tag::INT_ARRAY => Data::IntArray(self.array(i32::from_be_bytes)?),
            tag::LONG_ARRAY => Data::LongArray(self.array(i64::from_be_bytes)?),
            _ => return Err(Flaw::UnknownTag(tag)),
        })
    }

    /// `parent` is the depth of the list itself, and so its place in the path to a flaw.
    fn list(&mut self, parent: usize) -> Result<Value, Flaw> {
        let (tag, mut items) = (self.tag()?, Vec::new());
        for index in 0..self.length()? {
            let item = self
                .value(tag, parent + 1)
                .inspect_err(|_| self.path.push(PathStep::Index { parent, index }))?;
            items.push(unwrapped(item));
        }
        items.shrink_to_fit();
        Ok(items.into())
    }

    fn compound(&mut self, parent: usize) -> Result<Value, Flaw> {
        let mut fields = Vec::new();
        while let tag @ 1.. = self.tag()? {
            let key = self.string()?;
            let value = self.value(tag, parent + 1).inspect_err(|_| {
                self.path.push(PathStep::Key { parent, key: key.as_str().into() });
            })?;
            fields.push(Field::new(key, value));
        }
        fields.shrink_to_fit();
        Ok(Data::Compound(fields.into_iter().collect()).into())
    }

    fn array<T, const N: usize>(&mut self, number: fn([u8; N]) -> T) -> Result<Vec<T>, Flaw> {
        let length = self.length()?;
        Ok(self.take(length.saturating_mul(N))?.as_chunks().0.iter().copied().map(number).collect())
    }

    fn string(&mut self) -> Result<String, Flaw> {
        let length = u16::from_be_bytes(self.big_endian()?);
        let bytes = self.take(length.into())?;
        match self.order {
            ByteOrder::Big => {
                cesu8::from_java_cesu8(bytes).map(String::from).or(Err(Flaw::InvalidString))
            }
            // Bedrock keeps arbitrary bytes in strings.
            ByteOrder::Little => Ok(String::new()),
        }
    }

    fn tag(&mut self) -> Result<u8, Flaw> {
        self.big_endian().map(u8::from_be_bytes)
    }

    fn length(&mut self) -> Result<usize, Flaw> {
        i32::from_be_bytes(self.big_endian()?).try_into().map_err(|_| Flaw::NegativeLength)
    }

    fn big_endian<const N: usize>(&mut self) -> Result<[u8; N], Flaw> {
        let (&(mut bytes), rest) = self.rest.split_first_chunk().ok_or(Flaw::Truncated)?;
        self.rest = rest;
        if let ByteOrder::Little = self.order {
            bytes.reverse();
        }
        Ok(bytes)
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], Flaw> {
        self.rest.split_off(..length).ok_or(Flaw::Truncated)
    }
}

/// A list that mixes types holds compounds, with each other value wrapped as `{"": value}`.
fn unwrapped(mut item: Value) -> Value {
    match &mut item.data {
        Data::Compound(wrapper) if wrapper.len() == 1 => {
            wrapper.remove("").map_or(item, |it| it.value)
        }
        _ => item,
    }
}

/// The span at the end of a path, which is given from there to the root.
fn place(name: &str, path: Vec<PathStep>) -> Span {
    let length = path.len();
    let steps = std::iter::once(PathStep::Root).chain(path.into_iter().rev()).collect();
    Source::tree(name.to_owned(), steps).span(length..length)
}
