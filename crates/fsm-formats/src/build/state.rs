//! Building a state.

use super::fields::{Fields, names};
use super::{Action, Deferral, Transition, Variable};

/// A state, with its hooks, transitions and children.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct State(pub(super) Fields);

impl State {
    /// A state with this name, which is unique across the whole template.
    pub fn new(name: impl Into<String>) -> Self {
        Self(Fields::of("name", name.into()))
    }

    /// A history state that restores its parent's last active children.
    pub fn shallow_history(name: impl Into<String>) -> Self {
        Self(Self::new(name).0.set("history", "shallow"))
    }

    /// A history state that restores its parent's last active leaves.
    pub fn deep_history(name: impl Into<String>) -> Self {
        Self(Self::new(name).0.set("history", "deep"))
    }

    /// Adds an action that runs on entry.
    pub fn on_enter(self, action: impl Into<Action>) -> Self {
        Self(self.0.add("on_enter", action.into()))
    }

    /// Adds an action that runs on every tick while the state is active.
    pub fn on_tick(self, action: impl Into<Action>) -> Self {
        Self(self.0.add("on_tick", action.into()))
    }

    /// Adds an action that runs on exit.
    pub fn on_exit(self, action: impl Into<Action>) -> Self {
        Self(self.0.add("on_exit", action.into()))
    }

    /// Adds an action that runs when a `push` pauses the state.
    pub fn on_pause(self, action: impl Into<Action>) -> Self {
        Self(self.0.add("on_pause", action.into()))
    }

    /// Adds an action that runs when a `pop` resumes the state.
    pub fn on_resume(self, action: impl Into<Action>) -> Self {
        Self(self.0.add("on_resume", action.into()))
    }

    /// Adds to `vars` a variable that gets its start value on each entry.
    pub fn var(self, name: impl Into<String>, variable: impl Into<Variable>) -> Self {
        Self(self.0.declare("vars", &name.into(), variable.into()))
    }

    /// Adds to `children` a machine that runs for as long as this state is active or paused.
    pub fn child(self, name: impl Into<String>, uses: impl Into<String>) -> Self {
        Self(self.0.extend("children", [Fields::of("name", name.into()).set("uses", uses.into())]))
    }

    /// Adds to `tags`.
    pub fn tag(self, tag: impl Into<String>) -> Self {
        Self(self.0.extend("tags", [tag.into()]))
    }

    /// Adds a signal that is kept while this state has no transition for it.
    pub fn defer(self, deferral: impl Into<Deferral>) -> Self {
        Self(self.0.extend("defer", [deferral.into()]))
    }

    /// Sets `final`: the state ends the machine or, if it is nested, completes its parent.
    pub fn final_state(self) -> Self {
        Self(self.0.set("final", true))
    }

    /// Adds a transition, which is tried after those added before it.
    pub fn transition(self, transition: Transition) -> Self {
        self.transitions([transition])
    }

    /// Adds transitions, in the order they are tried.
    pub fn transitions(self, transitions: impl IntoIterator<Item = Transition>) -> Self {
        Self(self.0.extend("transitions", transitions))
    }

    /// Adds a nested state.
    pub fn state(self, state: Self) -> Self {
        self.states([state])
    }

    /// Adds nested states.
    pub fn states(self, states: impl IntoIterator<Item = Self>) -> Self {
        Self(self.0.extend("states", states))
    }

    /// The descendant to enter by default. On a history state, where to go with nothing remembered.
    pub fn initial(self, state: impl Into<String>) -> Self {
        Self(self.0.set("initial", state.into()))
    }

    /// Sets `initial` to several states, which are in different regions.
    pub fn initial_all(self, states: impl IntoIterator<Item: Into<String>>) -> Self {
        Self(self.0.set("initial", names(states)))
    }

    /// Makes the children regions, which are all active together.
    pub fn parallel(self) -> Self {
        Self(self.0.set("parallel", true))
    }

    /// The name of the state's enum variant, should the template be compiled.
    pub fn ident(self, ident: impl Into<String>) -> Self {
        Self(self.0.set("ident", ident.into()))
    }
}
