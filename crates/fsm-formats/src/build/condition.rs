//! Building a condition.

use std::ops::Not;

use fsm_template::Value;

use super::fields::Fields;

/// A condition. A string converts into a predicate, and `!` gives `not`.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Condition(pub(super) Value);

impl Condition {
    /// Holds when the host's predicate does.
    pub fn predicate(id: impl Into<String>) -> Self {
        Self(id.into().into())
    }

    /// Holds when the command succeeds.
    pub fn command(command: impl Into<String>) -> Self {
        Self::operator("command", command.into())
    }

    /// Holds when all of these do. It stops at the first that fails.
    pub fn all(conditions: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::combining("all", conditions)
    }

    /// Holds when any of these does. It stops at the first that holds.
    pub fn any(conditions: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::combining("any", conditions)
    }

    /// Holds while this state is active.
    pub fn in_state(state: impl Into<String>) -> Self {
        Self::operator("in", state.into())
    }

    /// Sets `if`: holds when an expression such as `ammo > 0` is true.
    pub fn expression(expression: impl Into<String>) -> Self {
        Self::operator("if", expression.into())
    }

    /// Holds while any active state has this tag.
    pub fn tag(tag: impl Into<String>) -> Self {
        Self::operator("tag", tag.into())
    }

    /// Holds with this probability, from 0 to 1.
    pub fn chance(probability: f64) -> Self {
        Self::operator("chance", probability)
    }

    fn combining(key: &str, conditions: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::operator(key, conditions.into_iter().map(|part| part.into().0).collect::<Vec<_>>())
    }

    fn operator(key: &str, operand: impl Into<Value>) -> Self {
        Self(Fields::of(key, operand).into())
    }
}

impl Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self::operator("not", self)
    }
}
