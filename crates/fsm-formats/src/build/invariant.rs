//! Building an entry of `never`.

use fsm_template::{Data, Rule, Value};

use super::fields::Fields;
use super::{Condition, Delay};

/// A condition that must never hold. A [`Condition`] converts into one.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Invariant(pub(super) Fields);

impl Invariant {
    /// One that forbids a condition over active states and variables.
    pub fn new(condition: Condition) -> Self {
        Self(match condition.0.data {
            Data::Compound(fields) => fields.into(),
            _ => Fields::of("all", vec![condition.0]),
        })
    }

    /// What messages call it.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self(self.0.set("name", name.into()))
    }

    /// Lets the condition hold, but for no longer than this at a stretch.
    pub fn longer_than(self, delay: impl Into<Delay>) -> Self {
        Self(self.0.set("longer_than", Value::from(delay.into())))
    }

    /// Accepts that it may not be decided.
    pub fn allow_unproven(self) -> Self {
        Self(self.0.extend("allow", [Rule::Unproven.id()]))
    }
}

impl From<Condition> for Invariant {
    fn from(condition: Condition) -> Self {
        Self::new(condition)
    }
}
