//! Building a transition.

use fsm_template::Value;

use super::fields::{Fields, names};
use super::{Action, Condition, Delay};

/// A transition. Its constructor is its trigger.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Transition(pub(super) Fields);

impl Transition {
    /// Fires on a signal.
    pub fn on(signal: impl Into<String>) -> Self {
        Self(Fields::of("on", signal.into()))
    }

    /// Fires this long after its state was entered.
    pub fn after(delay: impl Into<Delay>) -> Self {
        Self(Fields::of("after", delay.into()))
    }

    /// Fires after this delay, and counts again from each firing.
    pub fn every(delay: impl Into<Delay>) -> Self {
        Self(Fields::of("every", delay.into()))
    }

    /// Fires on any tick when the condition holds. To guard another trigger, use [`Self::guard`].
    pub fn when(condition: impl Into<Condition>) -> Self {
        Self(Fields::of("when", condition.into()))
    }

    /// Fires on the tick when the condition turns true.
    pub fn becomes(condition: impl Into<Condition>) -> Self {
        Self(Fields::of("becomes", condition.into()))
    }

    /// Fires as soon as its [guard](Self::guard) holds, without waiting for a tick.
    pub fn always() -> Self {
        Self(Fields::of("condition", "always"))
    }

    /// Fires when its state completes.
    pub fn done() -> Self {
        Self(Fields::of("condition", "done"))
    }

    /// Fires when one of the machines that its state owns has ended.
    pub fn child_ended() -> Self {
        Self(Fields::of("condition", "child_ended"))
    }

    /// Fires when the last of them has.
    pub fn children_ended() -> Self {
        Self(Fields::of("condition", "children_ended"))
    }

    /// [`Self::on`], as Bookshelf spells it.
    pub fn manual(signal: impl Into<String>) -> Self {
        Self(Fields::of("condition", "manual")).name(signal)
    }

    /// [`Self::after`], as Bookshelf spells it.
    pub fn delay(delay: impl Into<Delay>) -> Self {
        Self::waiting("delay", delay.into().0)
    }

    /// [`Self::when`] with a predicate, as Bookshelf spells it.
    pub fn predicate(id: impl Into<String>) -> Self {
        Self::waiting("predicate", id.into().into())
    }

    /// [`Self::when`] with a command, as Bookshelf spells it.
    pub fn command(command: impl Into<String>) -> Self {
        Self::waiting("command", command.into().into())
    }

    /// Sets `when`: the transition fires only if this holds, as well as any earlier guard.
    pub fn guard(mut self, condition: impl Into<Condition>) -> Self {
        let condition = condition.into();
        let guard = match self.0.take("when") {
            Some(earlier) => Condition::all([Condition(earlier), condition]),
            None => condition,
        };
        Self(self.0.set("when", guard))
    }

    /// The state to go to.
    pub fn to(self, state: impl Into<String>) -> Self {
        Self(self.0.set("to", state.into()))
    }

    /// Sets `to` to several states, which are in different regions.
    pub fn to_all(self, states: impl IntoIterator<Item: Into<String>>) -> Self {
        Self(self.0.set("to", names(states)))
    }

    /// Pauses the active states, and enters this top-level state.
    pub fn push(self, state: impl Into<String>) -> Self {
        Self(self.0.set("push", state.into()))
    }

    /// Exits the active states, and resumes the paused ones.
    pub fn pop(self) -> Self {
        Self(self.0.set("pop", true))
    }

    /// Does not leave its state: it stays, or goes `to` a descendant.
    pub fn internal(self) -> Self {
        Self(self.0.set("internal", true))
    }

    /// Forgets the history that is kept inside this state.
    pub fn reset(self, state: impl Into<String>) -> Self {
        Self(self.0.set("reset", state.into()))
    }

    /// Adds an action that runs between the exits and the entries.
    pub fn action(self, action: impl Into<Action>) -> Self {
        Self(self.0.add("action", action.into()))
    }

    /// Higher goes first among one state's transitions. The default is 0.
    pub fn priority(self, priority: i32) -> Self {
        Self(self.0.set("priority", priority))
    }

    /// A label. On a [manual](Self::manual) transition it is the signal.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self(self.0.set("name", name.into()))
    }

    /// The name of its signal's enum variant, should the template be compiled.
    pub fn ident(self, ident: impl Into<String>) -> Self {
        Self(self.0.set("ident", ident.into()))
    }

    fn waiting(kind: &str, wait: Value) -> Self {
        Self(Fields::of("condition", Fields::of("type", kind).set("wait", wait)))
    }
}
