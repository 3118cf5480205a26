//! Typed values by name.

use std::collections::BTreeMap;
use std::fmt;

/// Typed values by name. Each loaded machine has one in place of `data`, which is saved, rolled back
/// and reloaded with it. To share one among a squad, keep it in the context.
///
/// ```
/// use fsm_runtime::behavior::Blackboard;
///
/// let mut board = Blackboard::default();
/// board.set("ammo", 6);
/// board.set("target", [4.0, 2.0]);
/// assert_eq!((board.get("ammo"), board.get("target")), (Some(6), Some([4.0, 2.0])));
/// assert_eq!(board.get::<bool>("ammo"), None);
/// ```
///
/// Once [`Bindings::blackboard`](crate::loaded::bindings::Bindings::blackboard) has named one `my`, templates have these:
///
/// | | |
/// |---|---|
/// | Commands | `my set ammo 6`, `my add ammo -1`, `my remove target` |
/// | Predicates | `my target` holds if that is there and not `false`. `my ammo > 0` compares, with `==`, `!=`, `<`, `<=`, `>` or `>=`, and fails if the value is missing or of another type. |
/// | Inputs | `my ammo` is its number, 1 for `true`, and otherwise 0. |
#[derive(Clone, Default)]
#[expect(clippy::box_collection, reason = "it is one word in a machine that has no use for it")]
pub struct Blackboard(Option<Box<BTreeMap<String, Note>>>);

/// A value on a [`Blackboard`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "save",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Note {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// Text.
    Text(String),
    /// A position, say.
    Vector(Vec<f64>),
}

impl Blackboard {
    /// A value, if it is there and is a `T`. A whole number can be read as a float.
    #[must_use]
    pub fn get<'a, T: FromNote<'a>>(&'a self, key: &str) -> Option<T> {
        T::from_note(self.0.as_ref()?.get(key)?)
    }

    /// Writes a value, in place of any other.
    pub fn set(&mut self, key: &str, value: impl Into<Note>) {
        let notes = self.0.get_or_insert_default();
        match notes.get_mut(key) {
            Some(note) => *note = value.into(),
            None => _ = notes.insert(key.to_owned(), value.into()),
        }
    }

    /// Takes a value off.
    pub fn remove(&mut self, key: &str) -> Option<Note> {
        self.0.as_mut()?.remove(key)
    }

    /// Every value, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Note)> {
        self.0.iter().flat_map(|notes| notes.iter()).map(|(key, note)| (key.as_str(), note))
    }

    /// Whether it has no values.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}

impl PartialEq for Blackboard {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Blackboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

#[cfg(feature = "save")]
impl serde::Serialize for Blackboard {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.as_deref().unwrap_or(&BTreeMap::new()).serialize(out)
    }
}

#[cfg(feature = "save")]
impl<'de> serde::Deserialize<'de> for Blackboard {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Box::deserialize(input).map(|notes| Self(Some(notes)))
    }
}

/// A type that a [`Note`] can be read as.
pub trait FromNote<'a>: Sized {
    /// Nothing, if the note has another type or does not fit.
    fn from_note(note: &'a Note) -> Option<Self>;
}

macro_rules! notes {
    ($($ty:ty: |$value:ident| $into:expr, $($pattern:pat => $from:expr),+;)*) => {$(
        impl<'a> From<$ty> for Note {
            fn from($value: $ty) -> Self {
                $into
            }
        }

        impl<'a> FromNote<'a> for $ty {
            #[allow(clippy::cast_possible_truncation, clippy::cast_precision_loss)]
            fn from_note(note: &'a Note) -> Option<Self> {
                match note {
                    $($pattern => $from,)+
                    _ => None,
                }
            }
        }
    )*};
}

notes! {
    bool: |it| Self::Bool(it), &Note::Bool(it) => Some(it);
    i64: |it| Self::Int(it), &Note::Int(it) => Some(it);
    i32: |it| Self::Int(it.into()), &Note::Int(it) => it.try_into().ok();
    u32: |it| Self::Int(it.into()), &Note::Int(it) => it.try_into().ok();
    f64: |it| Self::Float(it), &Note::Float(it) => Some(it), &Note::Int(it) => Some(it as f64);
    f32: |it| Self::Float(it.into()), &Note::Float(it) => Some(it as f32), &Note::Int(it) => Some(it as f32);
    &'a str: |it| Self::Text(it.into()), Note::Text(it) => Some(it);
    String: |it| Self::Text(it), Note::Text(it) => Some(it.clone());
    [f64; 2]: |it| Self::Vector(it.into()), Note::Vector(it) => it[..].try_into().ok();
    [f64; 3]: |it| Self::Vector(it.into()), Note::Vector(it) => it[..].try_into().ok();
}

impl<'a> FromNote<'a> for &'a Note {
    fn from_note(note: &'a Note) -> Option<Self> {
        Some(note)
    }
}
