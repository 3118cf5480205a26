//! What a name takes, and reading a text as that.

use std::fmt;
use std::sync::Arc;

use fsm_core::Argument;
use fsm_value::Suggester;

use crate::binding::{exactly, parse_word, words};

/// The most words that a message lists.
const MAX_LISTED: usize = 12;

/// What follows a name.
#[derive(Clone, Debug, PartialEq)]
pub enum Parameters {
    /// All of the text.
    Text,
    /// A word for each of these.
    Once(Vec<Parameter>),
    /// The same, any number of times. There is at least one parameter.
    Repeated(Vec<Parameter>),
}

/// What one word has to be.
#[derive(Clone, Debug, PartialEq)]
pub enum Parameter {
    /// A number, a `bool`, a `char`, or for `String` any word.
    Primitive(Primitive),
    /// One of the words of a game's own type.
    Words(Arc<Words>),
}

/// A game's own type, with the words that stand for its values.
#[derive(Debug, PartialEq)]
pub struct Words {
    /// The type's name.
    pub name: String,
    /// In the order written.
    pub words: Vec<String>,
}

/// One of Rust's types that a word can be parsed as.
#[derive(Clone, Copy, Debug)]
pub struct Primitive {
    name: &'static str,
    parse: for<'t> fn(&'t str) -> Result<Argument<'t>, String>,
}

impl Parameters {
    /// The arguments in a trimmed text.
    ///
    /// # Errors
    ///
    /// Says why the text does not fit.
    pub fn read<'t>(&self, text: &'t str) -> Result<Vec<Argument<'t>>, String> {
        let (parameters, given) = match self {
            Self::Text => return Ok(vec![Argument::Text(text)]),
            Self::Once(parameters) => (parameters, exactly(parameters.len(), text)?),
            Self::Repeated(parameters) => (parameters, in_groups(parameters.len(), text)?),
        };
        parameters.iter().cycle().zip(given).map(|(parameter, word)| parameter.read(word)).collect()
    }

    /// Those that take one word each.
    #[must_use]
    pub fn each(&self) -> &[Parameter] {
        match self {
            Self::Text => &[],
            Self::Once(parameters) | Self::Repeated(parameters) => parameters,
        }
    }
}

fn in_groups(size: usize, text: &str) -> Result<Vec<&str>, String> {
    let found = words(text)?;
    if !found.len().is_multiple_of(size) {
        return Err(format!("it takes arguments in groups of {size}, but has {}", found.len()));
    }
    Ok(found)
}

/// As in a manual: `<Element> <u8>`, with a space before each.
impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.each().iter().try_for_each(|parameter| write!(f, " <{}>", parameter.name()))?;
        f.write_str(match self {
            Self::Text => " <text>",
            Self::Once(_) => "",
            Self::Repeated(_) => " …",
        })
    }
}

impl Parameter {
    /// The name of its type.
    #[must_use]
    pub fn name(&self) -> &str {
        match self {
            Self::Primitive(primitive) => primitive.name,
            Self::Words(words) => &words.name,
        }
    }

    fn read<'t>(&self, word: &'t str) -> Result<Argument<'t>, String> {
        match self {
            Self::Primitive(primitive) => (primitive.parse)(word),
            Self::Words(words) => words.place_of(word).map(Argument::Word),
        }
    }
}

impl Words {
    fn place_of(&self, word: &str) -> Result<usize, String> {
        let Self { name, words } = self;
        words.iter().position(|known| known == word).ok_or_else(|| {
            let listed: Vec<_> =
                words.iter().take(MAX_LISTED).map(|it| format!("`{it}`")).collect();
            let more = if words.len() > MAX_LISTED { ", …" } else { "" };
            let help = Suggester::default().nearest(word, words.iter().map(String::as_str));
            let help = help.map_or_else(
                || format!("its words are {}{more}", listed.join(", ")),
                |nearest| format!("did you mean `{nearest}`?"),
            );
            format!("`{word}` is no `{name}`; {help}")
        })
    }
}

macro_rules! primitives {
    ($($variant:ident($type:ident)),*) => {
        [
            $(Primitive { name: stringify!($type), parse: |word| parse_word(word).map(Argument::$variant) },)*
            Primitive { name: "String", parse: |word| Ok(Argument::Text(word)) },
        ]
    };
}

impl Primitive {
    /// Every one.
    pub const ALL: &[Self] = &primitives! {
        Bool(bool), Char(char), F32(f32), F64(f64),
        U8(u8), U16(u16), U32(u32), U64(u64), U128(u128), Usize(usize),
        I8(i8), I16(i16), I32(i32), I64(i64), I128(i128), Isize(isize)
    };

    /// The one that Rust calls by this name.
    #[must_use]
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|primitive| primitive.name == name)
    }

    /// Its name in Rust.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.name
    }
}

impl PartialEq for Primitive {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
