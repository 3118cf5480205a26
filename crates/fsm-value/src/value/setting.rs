//! Where the type of a number is part of its meaning.

use fsm_core::Number;

use super::{Field, Value};

/// What surrounds a value. A format without NBT's types writes a byte as an integer and a 32-bit float
/// as the 64-bit one that it equals, but expressions take `1b` for `true` and `0.1f` for `0.1`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// No template.
    Outside,
    /// A template.
    Template,
    /// A part of a template that is read as expressions read it.
    Typed,
}

impl Setting {
    /// That of a field of `owner`, which has this one.
    #[must_use]
    pub fn of_field(self, owner: &Value, Field { key, value, .. }: &Field) -> Self {
        let has_parts = owner.get("parts").or(owner.get("import")).is_some();
        match (self, key.as_str()) {
            (Self::Outside, _)
                if owner.get("states").and_then(Value::as_list).is_none() && !has_parts =>
            {
                self
            }
            (Self::Typed, _) | (_, "vars" | "params" | "with" | "if" | "value") => Self::Typed,
            (_, "for") if value.as_compound().is_some() => Self::Typed,
            _ => Self::Template,
        }
    }

    /// What to write for a value, if its type matters here.
    #[must_use]
    pub fn number(self, value: &Value) -> Option<Number> {
        value.as_number().filter(|_| self == Self::Typed)
    }
}
