//! A value of the user's, whatever its type.
//!
//! It is kept as CBOR, which can hold all of serde's model and needs no type to be read. A binary
//! format gets those bytes. A readable one gets the value itself, except for the parts that such
//! formats lose: each of those becomes `{"$cbor": [its bytes]}`.

use std::fmt;

use ciborium::Value as Tree;
use serde::de::{self, DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{Problem, SaveError};

pub(super) const ESCAPE: &str = "$cbor";

/// The deepest nesting that the decoder takes.
const MAX_NESTING: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Datum(pub(super) Vec<u8>);

impl Datum {
    pub(crate) fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, SaveError> {
        let mut datum = Self(Vec::new());
        encode(value, &mut datum.0)?;
        // What could not be read back must not be written.
        if datum.0.len() >= MAX_NESTING {
            datum.read::<IgnoredAny>()?;
        }
        Ok(datum)
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, SaveError> {
        let mut rest = &self.0[..];
        let reason = match ciborium::from_reader(&mut rest) {
            Ok(value) if rest.is_empty() => return Ok(value),
            Err(ciborium::de::Error::Semantic(_, reason)) => reason,
            Err(ciborium::de::Error::RecursionLimitExceeded) => {
                format!("it is nested more than {MAX_NESTING} deep")
            }
            _ => "its bytes are damaged".to_owned(),
        };
        Err(Problem::Value(format!("cannot read a `{}`: {reason}", std::any::type_name::<T>()))
            .into())
    }
}

pub(super) fn encode<T: Serialize + ?Sized>(
    value: &T,
    out: impl std::io::Write,
) -> Result<(), SaveError> {
    ciborium::into_writer(value, out).map_err(|error| {
        let reason = match error {
            ciborium::ser::Error::Value(reason) => reason,
            ciborium::ser::Error::Io(error) => error.to_string(),
        };
        Problem::Value(format!("cannot write a `{}`: {reason}", std::any::type_name::<T>())).into()
    })
}

/// Whether every format that has maps keeps these keys as they are.
pub(super) fn has_plain_keys(entries: &[(Tree, Tree)]) -> bool {
    let keys = entries.iter().filter_map(|(key, _)| key.as_text());
    let keys: std::collections::HashSet<_> =
        keys.filter(|&key| !["", ESCAPE].contains(&key)).collect();
    keys.len() == entries.len()
}

fn escape(tree: &mut Tree) -> Result<(), SaveError> {
    match tree {
        Tree::Null | Tree::Bool(_) | Tree::Text(_) => Ok(()),
        Tree::Integer(number) if i64::try_from(*number).is_ok() => Ok(()),
        Tree::Float(number) if number.is_finite() => Ok(()),
        Tree::Array(items) => items.iter_mut().try_for_each(escape),
        Tree::Map(entries) if has_plain_keys(entries) => {
            entries.iter_mut().try_for_each(|(_, value)| escape(value))
        }
        _ => escape_whole(tree),
    }
}

fn escape_whole(tree: &mut Tree) -> Result<(), SaveError> {
    let bytes = Datum::of(tree)?.0.into_iter().map(Tree::from).collect();
    *tree = Tree::Map(vec![(ESCAPE.into(), Tree::Array(bytes))]);
    Ok(())
}

fn unescape(tree: &mut Tree) -> Result<(), SaveError> {
    match tree {
        Tree::Array(items) => items.iter_mut().try_for_each(unescape),
        Tree::Map(entries) => match &entries[..] {
            [(key, bytes)] if key.as_text() == Some(ESCAPE) => {
                let not_bytes = |_| SaveError::invalid(format!("`{ESCAPE}` takes a list of bytes"));
                *tree = Datum(bytes.deserialized().map_err(not_bytes)?).read()?;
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
        let mut tree: Tree = self.read().map_err(ser::Error::custom)?;
        // A bare null would read as a datum that is absent.
        let escape = if tree.is_null() { escape_whole } else { escape };
        escape(&mut tree).map_err(ser::Error::custom)?;
        tree.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Datum {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if !input.is_human_readable() {
            return input.deserialize_byte_buf(Bytes);
        }
        let mut tree = Tree::deserialize(input)?;
        unescape(&mut tree).and_then(|()| Self::of(&tree)).map_err(de::Error::custom)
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
