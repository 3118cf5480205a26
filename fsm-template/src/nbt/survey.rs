//! A pass over a file that builds nothing.
//!
//! The decoder can turn five bytes into hundreds, and its errors have no place. So this comes
//! first, to bound the memory, to find the path of any damage, and to recognise Bedrock's files.

use std::borrow::Cow;

use valence_nbt::binary::FromModifiedUtf8;

use crate::diagnostic::Diagnostic;
use crate::rule::Rule;
use crate::span::{PathStep, Source, Span};
use crate::value::{MAX_NESTING, MAX_VALUES};

const END: u8 = 0;
const BYTE: u8 = 1;
const SHORT: u8 = 2;
const INT: u8 = 3;
const LONG: u8 = 4;
const FLOAT: u8 = 5;
const DOUBLE: u8 = 6;
const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;

/// Bedrock's `level.dat` starts with a version and a length.
const BEDROCK_HEADER: usize = 8;

pub(super) fn check(name: &str, raw: &[u8]) -> Result<(), Diagnostic> {
    let mut survey = Survey::new(raw, Order::Big);
    let Err(flaw) = survey.file() else { return Ok(()) };
    if !matches!(flaw, Flaw::TooDeep | Flaw::TooMany) && is_bedrock(raw) {
        survey.path.clear();
        return Err(Flaw::Bedrock.at(&survey.place(name)));
    }
    Err(flaw.at(&survey.place(name)))
}

fn is_bedrock(raw: &[u8]) -> bool {
    let mut bodies = [0, BEDROCK_HEADER].into_iter().filter_map(|start| raw.get(start..));
    bodies.any(|body| {
        let mut survey = Survey::new(body, Order::Little);
        survey.file().is_ok() && survey.rest.is_empty()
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
enum Order {
    Big,
    Little,
}

enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

struct Survey<'a> {
    rest: &'a [u8],
    order: Order,
    /// After a flaw, the way to it.
    path: Vec<Step<'a>>,
    values: usize,
}

impl<'a> Survey<'a> {
    fn new(raw: &'a [u8], order: Order) -> Self {
        Self { rest: raw, order, path: Vec::new(), values: 0 }
    }

    fn file(&mut self) -> Result<(), Flaw> {
        if self.tag()? != COMPOUND {
            return Err(Flaw::NotNbt);
        }
        self.string()?;
        self.value(COMPOUND)?;
        let is_padding = self.rest.iter().all(|&byte| byte == 0);
        if is_padding { Ok(()) } else { Err(Flaw::Trailing) }
    }

    fn value(&mut self, tag: u8) -> Result<(), Flaw> {
        self.values += if tag == COMPOUND { 2 } else { 1 };
        match tag {
            _ if self.values > MAX_VALUES => Err(Flaw::TooMany),
            BYTE => self.take(1).map(drop),
            SHORT => self.take(2).map(drop),
            INT | FLOAT => self.take(4).map(drop),
            LONG | DOUBLE => self.take(8).map(drop),
            STRING => self.string().map(drop),
            BYTE_ARRAY => self.array(1),
            INT_ARRAY => self.array(4),
            LONG_ARRAY => self.array(8),
            LIST | COMPOUND if self.path.len() >= MAX_NESTING => Err(Flaw::TooDeep),
            LIST => self.list(),
            COMPOUND => self.compound(),
            _ => Err(Flaw::UnknownTag(tag)),
        }
    }

    fn list(&mut self) -> Result<(), Flaw> {
        let tag = self.tag()?;
        for index in 0..self.length()? {
            self.child(Step::Index(index), tag)?;
        }
        Ok(())
    }

    fn compound(&mut self) -> Result<(), Flaw> {
        loop {
            let tag = self.tag()?;
            if tag == END {
                return Ok(());
            }
            let key = self.string()?;
            self.child(Step::Key(key), tag)?;
        }
    }

    fn child(&mut self, step: Step<'a>, tag: u8) -> Result<(), Flaw> {
        self.path.push(step);
        self.value(tag)?;
        self.path.pop();
        Ok(())
    }

    fn array(&mut self, width: usize) -> Result<(), Flaw> {
        let length = self.length()?;
        self.take(length.saturating_mul(width)).map(drop)
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Flaw> {
        let length = u16::from_be_bytes(self.big_endian()?);
        let bytes = self.take(length.into())?;
        match self.order {
            Order::Big => Cow::from_modified_utf8(bytes).map_err(|_| Flaw::InvalidString),
            // Bedrock keeps arbitrary bytes in strings.
            Order::Little => Ok(Cow::default()),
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
        if let Order::Little = self.order {
            bytes.reverse();
        }
        Ok(bytes)
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], Flaw> {
        self.rest.split_off(..length).ok_or(Flaw::Truncated)
    }

    fn place(&self, name: &str) -> Span {
        let steps = self.path.iter().enumerate().map(|(parent, step)| match step {
            Step::Key(key) => PathStep::Key { parent, key: key.as_ref().into() },
            Step::Index(index) => PathStep::Index { parent, index: *index },
        });
        let steps = std::iter::once(PathStep::Root).chain(steps).collect();
        Source::tree(name.to_owned(), steps).span(self.path.len()..self.path.len())
    }
}
