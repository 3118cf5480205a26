//! Building a template.

use fsm_template::Rule;

use super::fields::{Fields, names};
use super::{Action, Condition, State, Transition};

/// A whole template.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Template(pub(super) Fields);

impl Template {
    /// A template that starts in this state.
    pub fn new(initial: impl Into<String>) -> Self {
        Self(Fields::of("initial", initial.into()))
    }

    /// A template that starts in these states, which are in different regions.
    pub fn new_all(initial: impl IntoIterator<Item: Into<String>>) -> Self {
        Self(Fields::of("initial", names(initial)))
    }

    /// Adds a top-level state.
    pub fn state(self, state: State) -> Self {
        self.states([state])
    }

    /// Adds top-level states.
    pub fn states(self, states: impl IntoIterator<Item = State>) -> Self {
        Self(self.0.extend("states", states))
    }

    /// Adds a transition from any state.
    pub fn transition(self, transition: Transition) -> Self {
        self.transitions([transition])
    }

    /// Adds transitions from any state.
    pub fn transitions(self, transitions: impl IntoIterator<Item = Transition>) -> Self {
        Self(self.0.extend("transitions", transitions))
    }

    /// Adds an action that runs when the machine is cancelled.
    pub fn on_cancel(self, action: impl Into<Action>) -> Self {
        Self(self.0.add("on_cancel", action.into()))
    }

    /// Says that the machine may loop for ever, and so needs no final state.
    pub fn endless(self) -> Self {
        Self(self.0.set("endless", true))
    }

    /// The ticks in a second, for delays in [seconds](super::Delay::seconds).
    pub fn tick_rate(self, rate: f64) -> Self {
        Self(self.0.set("tick_rate", rate))
    }

    /// Adds a condition over active states that must never hold while the machine is at rest.
    pub fn never(self, condition: Condition) -> Self {
        Self(self.0.extend("never", [condition]))
    }

    /// Silences a policy rule or a warning.
    pub fn allow(self, rule: Rule) -> Self {
        Self(self.0.extend("allow", [rule.id()]))
    }
}
