//! Building a variable.

use fsm_core::Number;

use super::fields::{Fields, number};

/// A variable. A `bool` or a number converts into one that starts with that value, and has its type.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Variable(pub(super) Fields);

impl Variable {
    /// A variable with this start value.
    pub fn new(start: impl Into<Number>) -> Self {
        Self(Fields::of("start", number(start)))
    }

    /// A variable that starts with the value of a [parameter](super::Template::param).
    pub fn from_param(name: impl Into<String>) -> Self {
        Self(Fields::of("start", name.into()))
    }

    /// The least and the greatest value, to which assignments are clamped.
    pub fn range(self, low: impl Into<Number>, high: impl Into<Number>) -> Self {
        Self(self.0.set("range", vec![number(low), number(high)]))
    }
}

impl<T: Into<Number>> From<T> for Variable {
    fn from(start: T) -> Self {
        Self::new(start)
    }
}
