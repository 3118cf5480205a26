//! What a machine that owns others is told of them, and tells of itself.

use core::fmt;
use core::ops::Range;

use crate::{Cells, Goal, StateId, TransitionId, View};

/// What has become of a state's children. To its machine, that is a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChildEvent {
    /// One has ended.
    OneEnded,
    /// None is left.
    AllEnded,
}

impl ChildEvent {
    /// Both.
    pub const ALL: [Self; 2] = [Self::OneEnded, Self::AllEnded];

    /// The `condition` that waits for it.
    #[must_use]
    pub fn word(self) -> &'static str {
        match self {
            Self::OneEnded => "child_ended",
            Self::AllEnded => "children_ended",
        }
    }

    /// The name of its signal, for the state that has this name. The template's is empty.
    #[must_use]
    pub fn signal(self, state: &str) -> impl fmt::Display {
        let dot = if state.is_empty() { "" } else { "." };
        fmt::from_fn(move |f| write!(f, "{state}{dot}{}", self.word()))
    }
}

impl<C: Cells + ?Sized> View<'_, C> {
    /// The states that a transition is about to exit, as far as they are active or paused. A `push` enters a state and
    /// exits none, so its range is empty. One that enters none has no range.
    #[must_use]
    pub fn exited_by(self, transition: TransitionId) -> Option<Range<StateId>> {
        let (shape, edge) = (self.shape, self.shape.edge(transition));
        match edge.goal {
            Goal::Stay => None,
            Goal::Pushed(state) => Some(state..state),
            Goal::State(_) => Some(shape.inside(edge.domain)),
            Goal::Paused(_) => self.next_active(StateId::ROOT).map(|top| top..shape.node(top).end),
        }
    }
}
