//! Building a template.

use fsm_core::{Number, Type};
use fsm_template::Rule;

use super::fields::{Fields, names, number};
use super::{Action, Deferral, Invariant, State, Transition, Variable};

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

    /// Adds to `vars` a variable that lasts for the machine's life.
    pub fn var(self, name: impl Into<String>, variable: impl Into<Variable>) -> Self {
        Self(self.0.declare("vars", &name.into(), variable.into()))
    }

    /// Adds a constant to `params`.
    pub fn param(self, name: impl Into<String>, value: impl Into<Number>) -> Self {
        Self(self.0.declare("params", &name.into(), number(value)))
    }

    /// Adds an input of the host's that expressions can read.
    pub fn reads(self, input: impl Into<String>) -> Self {
        Self(self.0.extend("reads", [input.into()]))
    }

    /// Adds to `signals` a signal with these fields.
    pub fn signal<'a>(
        self,
        name: impl Into<String>,
        fields: impl IntoIterator<Item = (&'a str, Type)>,
    ) -> Self {
        let fields =
            fields.into_iter().fold(Fields::default(), |all, (name, ty)| all.set(name, ty.name()));
        Self(self.0.declare("signals", &name.into(), fields))
    }

    /// Adds a signal that only the machine itself may raise.
    pub fn private(self, signal: impl Into<String>) -> Self {
        Self(self.0.extend("private", [signal.into()]))
    }

    /// Adds a signal that is kept whenever no transition takes it.
    pub fn defer(self, deferral: impl Into<Deferral>) -> Self {
        Self(self.0.extend("defer", [deferral.into()]))
    }

    /// Says that the machine may loop for ever, and so needs no final state.
    pub fn endless(self) -> Self {
        Self(self.0.set("endless", true))
    }

    /// The ticks in a second, for delays in [seconds](super::Delay::seconds).
    pub fn tick_rate(self, rate: f64) -> Self {
        Self(self.0.set("tick_rate", rate))
    }

    /// Adds a condition over active states and variables that must never hold while the machine is at rest.
    pub fn never(self, invariant: impl Into<Invariant>) -> Self {
        Self(self.0.extend("never", [invariant.into()]))
    }

    /// The steps that proving `never` may take, if the default is too few.
    pub fn budget(self, steps: u64) -> Self {
        Self(self.0.set("budget", super::fields::whole(steps)))
    }

    /// Silences a policy rule or a warning.
    pub fn allow(self, rule: Rule) -> Self {
        Self(self.0.extend("allow", [rule.id()]))
    }
}
