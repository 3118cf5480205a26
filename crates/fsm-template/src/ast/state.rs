//! States.

use fsm_core::{NodeId, SignalId, StateId, TransitionId};
use fsm_value::Span;

use super::{Actions, HookId, Name};

/// A state, or the template itself.
#[derive(Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub struct State {
    /// Its name. The template's is empty.
    pub name: Name,
    /// Its children in document order, without history states.
    pub children: Vec<StateId>,
    /// Its history states.
    pub histories: Vec<StateId>,
    /// The targets of its `initial`, in document order.
    pub initial: Vec<StateId>,
    /// Its transitions, in the order they are tried.
    pub transitions: Vec<TransitionId>,
    /// Its `tags`.
    pub tags: Vec<String>,
    /// Whether it is marked `final`.
    pub is_final: bool,
    /// For a history state, whether it restores leaves rather than children.
    pub is_deep: bool,
    /// Whether an error was reported about it, so that the graph rules give it the benefit of the
    /// doubt.
    pub is_broken: bool,
    /// Whether an error was reported about its `initial`.
    pub has_broken_initial: bool,
    /// Runs on entry. It ends by starting the machines in `children`.
    pub on_enter: Actions,
    /// Runs on every tick while it is active.
    pub on_tick: Actions,
    /// Runs on exit.
    pub on_exit: Actions,
    /// Runs when a `push` pauses it.
    pub on_pause: Actions,
    /// Runs when a `pop` resumes it.
    pub on_resume: Actions,
    /// The root of its behavior.
    pub behavior: Option<NodeId>,
    /// In `fsm!`, the number of its `data` declaration.
    pub data: Option<usize>,
    /// In `fsm!`, its `future`.
    pub future: Option<StateFuture>,
    /// In `fsm!`, the number of the attributes for its variant.
    pub attributes: Option<usize>,
}

/// A future that runs while its state is active, and whose output arrives as a signal.
#[derive(Debug)]
pub struct StateFuture {
    /// Makes it, unless the state has one.
    pub start: HookId,
    /// The signal for its output, or else one for `Ok` and one for `Err`, each with where it was written.
    pub signals: Vec<(SignalId, Span)>,
    /// Whether it need not be `Send`.
    pub is_local: bool,
}

impl State {
    /// Whether it has `data` or a `future`, which are dropped when it is left.
    #[must_use]
    pub fn holds_rust(&self) -> bool {
        self.data.is_some() || self.future.is_some()
    }

    /// Whether it has an `on_tick` or a behavior.
    #[must_use]
    pub fn works_on_ticks(&self) -> bool {
        !self.on_tick.list.is_empty() || self.behavior.is_some()
    }
}
