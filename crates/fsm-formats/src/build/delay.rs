//! Building a delay.

use fsm_template::Value;

use super::fields::{Fields, whole};

/// A delay. A number converts into that many ticks.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Delay(pub(super) Value);

impl Delay {
    /// The nearest whole number of ticks, at the template's [`tick_rate`](super::Template::tick_rate).
    pub fn seconds(seconds: f64) -> Self {
        Self(Fields::of("seconds", seconds).into())
    }

    /// The ticks that an expression such as `stun * 2` gives when the delay starts.
    pub fn expression(expression: impl Into<String>) -> Self {
        Self(expression.into().into())
    }

    /// The same for an expression that gives [seconds](Self::seconds).
    pub fn expression_in_seconds(expression: impl Into<String>) -> Self {
        Self(Fields::of("seconds", expression.into()).into())
    }
}

impl From<u64> for Delay {
    fn from(ticks: u64) -> Self {
        Self(whole(ticks))
    }
}
