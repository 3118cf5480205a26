//! A value of the user's, whatever its type.
//!
//! It is kept as the CBOR of its [tree](mod@encode), which needs no type to be read. A binary
//! format gets those bytes. A readable one gets the value itself, except for the parts that such
//! formats lose: each of those becomes `{"$cbor": [its bytes]}`.

mod decode;
mod encode;

use std::fmt;

use ciborium::Value as Tree;
use serde::de::DeserializeOwned;
use serde::de::value::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use self::decode::{Borrowed, Decoder, Transient};
use self::encode::{BINARY, Encoder, too_deep};
use crate::error::{Problem, SaveError};

pub(super) use self::encode::to_cbor;

pub(super) const ESCAPE: &str = "$cbor";

/// Readers of text have lower limits, such as the 128 of `serde_json`, and the save needs some too.
const MAX_READABLE_NESTING: usize = 48;

#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Datum(pub(super) Vec<u8>);

/// A type that can be read from a [`Datum`]. `BORROWS` is for one that is written with a lifetime. The compiler cannot be
/// asked whether such a type is `DeserializeOwned`: for `&'static str` it says yes, and then fails the build.
#[doc(hidden)]
pub trait FromDatum<const BORROWS: bool>: Sized {
    fn decode(datum: &Datum) -> Result<Self, Error>;
}

impl<T: DeserializeOwned> FromDatum<false> for T {
    fn decode(datum: &Datum) -> Result<T, Error> {
        T::deserialize(Decoder::new(&datum.parse()?, Borrowed))
    }
}

impl<T: Deserialize<'static>> FromDatum<true> for T {
    fn decode(datum: &Datum) -> Result<T, Error> {
        T::deserialize(Decoder::new(&datum.parse()?, Transient))
    }
}

impl Datum {
    /// For a type that may have no `Deserialize`.
    #[doc(hidden)]
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, SaveError> {
        Ok(Self::from_tree(&encode(value)?))
    }

    /// Writes only what can be read back. Serde buffers some enums in a way that claims to be readable,
    /// so that form comes first. A type that is written by hand may know only the other.
    #[doc(hidden)]
    pub fn checked<T: Serialize + FromDatum<BORROWS>, const BORROWS: bool>(
        value: &T,
    ) -> Result<Self, SaveError> {
        let check = |tree: Tree| {
            let datum = Self::from_tree(&tree);
            T::decode(&datum).map(|_| datum)
        };
        let checked = value.serialize(Encoder::READABLE).and_then(check).or_else(|error| {
            let binary =
                value.serialize(Encoder::BINARY).map(|tree| Tree::Tag(BINARY, Box::new(tree)));
            binary.and_then(check).map_err(|_| error)
        });
        checked.map_err(|error| cannot::<T>("write", &error))
    }

    pub(super) fn from_tree(tree: &Tree) -> Self {
        Self(to_cbor(tree))
    }

    #[doc(hidden)]
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, SaveError> {
        self.read_as::<T, false>()
    }

    #[doc(hidden)]
    pub fn read_as<T: FromDatum<BORROWS>, const BORROWS: bool>(&self) -> Result<T, SaveError> {
        T::decode(self).map_err(|error| cannot::<T>("read", &error))
    }

    /// The value without its type.
    pub(super) fn tree(&self) -> Result<Tree, SaveError> {
        self.parse().map_err(|error| SaveError::invalid(format!("cannot read data: {error}")))
    }

    /// Notes that its value was told that its format is not for people.
    pub(super) fn mark_binary(&mut self) {
        if let Some(tree) = self.parse().ok().filter(|tree| !matches!(tree, Tree::Tag(BINARY, _))) {
            *self = Self::from_tree(&Tree::Tag(BINARY, Box::new(tree)));
        }
    }

    fn parse(&self) -> Result<Tree, Error> {
        let mut rest = &self.0[..];
        match ciborium::from_reader(&mut rest) {
            Ok(tree) if rest.is_empty() => Ok(tree),
            Err(ciborium::de::Error::RecursionLimitExceeded) => Err(too_deep()),
            _ => Err(de::Error::custom("its bytes are damaged")),
        }
    }
}

fn cannot<T: ?Sized>(verb: &str, reason: &Error) -> SaveError {
    Problem::Value(format!("cannot {verb} a `{}`: {reason}", std::any::type_name::<T>())).into()
}

#[doc(hidden)]
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Tree, SaveError> {
    value.serialize(Encoder::READABLE).map_err(|error| cannot::<T>("write", &error))
}

/// Whether every format that has maps keeps these keys as they are.
pub(super) fn has_plain_keys(entries: &[(Tree, Tree)]) -> bool {
    let keys = entries.iter().filter_map(|(key, _)| key.as_text());
    let keys: std::collections::HashSet<_> =
        keys.filter(|&key| !["", ESCAPE].contains(&key)).collect();
    keys.len() == entries.len()
}

/// Writes a value for a readable format. A [`Tree`] itself would write an `f64` as an `f32` where
/// that is exact, and the shorter text of that reads back as another `f64`.
struct Readable<'a> {
    tree: &'a Tree,
    depth: usize,
}

impl Serialize for Readable<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { tree, depth } = *self;
        let (inner, has_room) =
            (|tree| Readable { tree, depth: depth + 1 }, depth < MAX_READABLE_NESTING);
        match tree {
            // A bare null would read as a datum that is absent.
            Tree::Null if depth > 0 => out.serialize_none(),
            Tree::Bool(_) | Tree::Text(_) => tree.serialize(out),
            Tree::Integer(number) if let Ok(number) = i64::try_from(*number) => {
                out.serialize_i64(number)
            }
            Tree::Float(number) if number.is_finite() => out.serialize_f64(*number),
            Tree::Array(items) if has_room => out.collect_seq(items.iter().map(inner)),
            Tree::Map(entries) if has_room && has_plain_keys(entries) => {
                out.collect_map(entries.iter().map(|(key, value)| (key, inner(value))))
            }
            _ => out.collect_map([(ESCAPE, to_cbor(tree))]),
        }
    }
}

fn unescape(tree: &mut Tree) -> Result<(), SaveError> {
    match tree {
        Tree::Array(items) => items.iter_mut().try_for_each(unescape),
        Tree::Map(entries) => match &entries[..] {
            [(key, bytes)] if key.as_text() == Some(ESCAPE) => {
                let not_bytes = |_| SaveError::invalid(format!("`{ESCAPE}` takes a list of bytes"));
                *tree = Datum(bytes.deserialized().map_err(not_bytes)?).tree()?;
                Ok(())
            }
            _ => entries.iter_mut().try_for_each(|(_, value)| unescape(value)),
        },
        _ => Ok(()),
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if !out.is_human_readable() {
            return out.serialize_bytes(&self.0);
        }
        Readable { tree: &self.tree().map_err(ser::Error::custom)?, depth: 0 }.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Datum {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if !input.is_human_readable() {
            return input.deserialize_byte_buf(Bytes);
        }
        match Tree::deserialize(input)? {
            // What serde buffers, as for a tagged enum, claims to be readable whatever its source.
            Tree::Bytes(bytes) => Ok(Self(bytes)),
            mut tree => {
                unescape(&mut tree).map(|()| Self::from_tree(&tree)).map_err(de::Error::custom)
            }
        }
    }
}

struct Bytes;

impl de::Visitor<'_> for Bytes {
    type Value = Datum;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a value")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Datum, E> {
        Ok(Datum(bytes.to_vec()))
    }
}
