//! Building an entry of `defer`.

use super::Delay;
use super::fields::{Fields, whole};

/// A signal that is kept until a transition takes it. A string converts into one.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Deferral(pub(super) Fields);

impl Deferral {
    /// Keeps one of this signal, for as long as it is deferred.
    pub fn new(signal: impl Into<String>) -> Self {
        Self(Fields::of("signal", signal.into()))
    }

    /// Sets `for`: the signal is dropped after this long. An expression can only name a parameter.
    pub fn lasting(self, delay: impl Into<Delay>) -> Self {
        Self(self.0.set("for", delay.into()))
    }

    /// How many of the signal can be kept. The default is 1.
    pub fn room(self, count: u32) -> Self {
        Self(self.0.set("room", whole(count)))
    }
}
