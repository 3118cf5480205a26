//! Saves as NBT, with the keys that they have in JSON.
//!
//! A save becomes a tree through its binary form, in which each [`Datum`] is bytes.

use ciborium::Value as Tree;
use fsm_template::{Data, Field, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::datum::{Datum, ESCAPE, has_plain_keys};
use crate::error::SaveError;
use crate::format::{EntitySnapshot, MachineSnapshot, Recording, Snapshot};

/// The keys whose values are the user's: that of every field that is a [`Datum`].
const DATA: [&str; 3] = ["attachment", "data", "entity"];

/// The lists that are written even when they are empty.
const REQUIRED: [&str; 7] = ["calls", "machines", "pools", "renames", "roots", "states", "values"];

macro_rules! as_nbt {
    ($($save:ty),*) => {$(
        impl $save {
            /// A compound, to write as SNBT or binary NBT, or to keep inside another.
            ///
            /// # Errors
            ///
            /// If this was read from a binary format, and data in it is damaged.
            pub fn to_value(&self) -> Result<Value, SaveError> {
                to_value(self)
            }

            /// Reads what [`to_value`](Self::to_value) gave.
            ///
            /// # Errors
            ///
            /// If it is something else. The error has the path of the fault.
            pub fn from_value(value: &Value) -> Result<Self, SaveError> {
                from_value(value)
            }
        }
    )*};
}

as_nbt!(MachineSnapshot, EntitySnapshot, Snapshot, Recording);

fn to_value(save: &impl Serialize) -> Result<Value, SaveError> {
    write_frame(Tree::serialized(save).map_err(SaveError::invalid)?)
}

fn write_frame(tree: Tree) -> Result<Value, SaveError> {
    let is_needed = |(key, value): &(Tree, Tree)| match value {
        Tree::Null | Tree::Bool(false) => false,
        Tree::Array(items) if items.is_empty() => {
            key.as_text().is_some_and(|it| REQUIRED.contains(&it))
        }
        _ => true,
    };
    match tree {
        Tree::Bytes(bytes) => write(Datum(bytes).tree()?, write_datum),
        Tree::Map(entries) => {
            write(Tree::Map(entries.into_iter().filter(is_needed).collect()), write_frame)
        }
        _ => write(tree, write_frame),
    }
}

fn write_datum(tree: Tree) -> Result<Value, SaveError> {
    write(tree, write_datum)
}

fn write(tree: Tree, inner: fn(Tree) -> Result<Value, SaveError>) -> Result<Value, SaveError> {
    Ok(match tree {
        Tree::Bool(flag) => flag.into(),
        Tree::Text(text) => text.into(),
        Tree::Float(number) if number.is_finite() => number.into(),
        Tree::Integer(number) if let Ok(number) = i32::try_from(number) => number.into(),
        Tree::Integer(number) if let Ok(number) = i64::try_from(number) => number.into(),
        Tree::Array(items) => items.into_iter().map(inner).collect::<Result<Vec<_>, _>>()?.into(),
        Tree::Map(entries) if has_plain_keys(&entries) => {
            let field = |(key, value): (Tree, _)| {
                Ok(Field::new(key.into_text().unwrap_or_default(), inner(value)?))
            };
            Data::Compound(entries.into_iter().map(field).collect::<Result<_, SaveError>>()?).into()
        }
        _ => {
            let bytes = Datum::from_tree(&tree).0.into_iter().map(u8::cast_signed).collect();
            let field = Field::new(ESCAPE, Data::ByteArray(bytes));
            Data::Compound([field].into_iter().collect()).into()
        }
    })
}

fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, SaveError> {
    let mut tree = read(value, true)?;
    // Minecraft keeps no order of keys, and a newer save must be refused for its version.
    if let Tree::Map(entries) = &mut tree {
        entries.sort_by_key(|(key, _)| key.as_text() != Some("version"));
    }
    let traced = tree.deserialized::<Traced<T>>();
    traced
        .map(|traced| traced.0)
        .map_err(|ciborium::value::Error::Custom(it)| SaveError::invalid(it))
}

/// Puts the path of a fault in its error.
struct Traced<T>(T);

impl<'de, T: serde::Deserialize<'de>> serde::Deserialize<'de> for Traced<T> {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        serde_path_to_error::deserialize(input).map(Self).map_err(|error| {
            let reason = unquoted(&error.inner().to_string());
            serde::de::Error::custom(match error.path().iter().next() {
                Some(_) => format!("at `{}`: {reason}", error.path()),
                None => reason,
            })
        })
    }
}

/// The decoder's errors only print as `Custom("…")`.
fn unquoted(error: &str) -> String {
    let text = error.strip_prefix("Custom(\"").and_then(|it| it.strip_suffix("\")"));
    text.map_or_else(|| error.to_owned(), |text| text.replace("\\\"", "\""))
}

fn read(value: &Value, is_frame: bool) -> Result<Tree, SaveError> {
    fn numbers(numbers: &[impl Copy + Into<Tree>]) -> Tree {
        Tree::Array(numbers.iter().map(|&number| number.into()).collect())
    }
    let entry = |Field { key, value, .. }: &Field| {
        let is_datum = is_frame && DATA.contains(&key.as_str());
        let tree = read(value, is_frame && !is_datum)?;
        Ok((
            key.as_str().into(),
            if is_datum { Tree::Bytes(Datum::from_tree(&tree).0) } else { tree },
        ))
    };
    Ok(match &value.data {
        Data::Byte(flag @ 0..=1) => Tree::Bool(*flag == 1),
        Data::String(text) => text.as_str().into(),
        Data::ByteArray(items) => numbers(items),
        Data::IntArray(items) => numbers(items),
        Data::LongArray(items) => numbers(items),
        Data::List(items) => {
            Tree::Array(items.iter().map(|item| read(item, is_frame)).collect::<Result<_, _>>()?)
        }
        Data::Compound(fields) => match fields.get(ESCAPE).map(|escaped| &escaped.data) {
            Some(Data::ByteArray(bytes)) if fields.len() == 1 => {
                Datum(bytes.iter().copied().map(i8::cast_unsigned).collect()).tree()?
            }
            _ => Tree::Map(fields.iter().map(entry).collect::<Result<_, SaveError>>()?),
        },
        Data::Float(number) => (*number).into(),
        Data::Double(number) => (*number).into(),
        _ => value.as_integer().map_or(Tree::Null, Tree::from),
    })
}
