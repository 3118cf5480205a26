//! Why a machine cannot begin in given states.

use core::error::Error;
use core::fmt;

use fsm_core::{Misplaced, StateId};

/// Why a machine cannot begin in the given states, or be sent to one. `S` is a state, or its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlaceError<S> {
    /// The template has no such state.
    Unknown(S),
    /// These two states cannot be active together.
    Exclusive(S, S),
    /// This is a history state, which is never active.
    History(S),
    /// This state's `data` or `future` is made of what a transition brings. For a start, its `data` can be supplied.
    MissingData(S),
    /// The condition at this index of `never` would hold.
    InvariantViolated(usize),
}

impl PlaceError<StateId> {
    pub(crate) fn new(misplaced: Misplaced) -> Self {
        match misplaced {
            Misplaced::Exclusive(first, second) => Self::Exclusive(first, second),
            Misplaced::History(state) => Self::History(state),
        }
    }

    pub(crate) fn map<T>(self, convert: impl Fn(StateId) -> T) -> PlaceError<T> {
        match self {
            Self::Unknown(state) => PlaceError::Unknown(convert(state)),
            Self::Exclusive(first, second) => {
                PlaceError::Exclusive(convert(first), convert(second))
            }
            Self::History(state) => PlaceError::History(convert(state)),
            Self::MissingData(state) => PlaceError::MissingData(convert(state)),
            Self::InvariantViolated(index) => PlaceError::InvariantViolated(index),
        }
    }
}

impl<S: fmt::Display> fmt::Display for PlaceError<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(state) => write!(f, "no state is named `{state}`"),
            Self::Exclusive(a, b) => write!(f, "`{a}` and `{b}` cannot be active together"),
            Self::History(state) => write!(f, "`{state}` is a history state, and is never active"),
            Self::MissingData(state) => {
                write!(f, "`{state}` needs what only a transition brings it")
            }
            Self::InvariantViolated(index) => {
                write!(f, "[invariant-violated] `never[{index}]` holds in these states")
            }
        }
    }
}

impl<S: fmt::Debug + fmt::Display> Error for PlaceError<S> {}
