//! Why a machine cannot be reloaded.

use std::fmt;

use crate::chart::place_error::PlaceError;

/// Why a reload is refused for a machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The [`Reload`](crate::Reload) names a state that the new version lacks.
    UnknownState(String),
    /// The [`Reload`](crate::Reload) gives a variable or a signal this name, and the new version has neither that nor its old one.
    UnknownName(String),
    /// The [`Reload`](crate::Reload) renames a variable or a signal from this name, which the machine's version lacks, and something would be lost.
    UnknownOldName(String),
    /// The machine is in this state, which is gone.
    Orphaned(String),
    /// This condition in the new version's `never` would hold.
    InvariantViolated(String),
}

impl Refusal {
    /// A sentence about a machine that goes by this name.
    pub fn about(&self, machine: impl fmt::Display) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::UnknownState(state) => write!(f, "{}", PlaceError::Unknown(state)),
            Self::UnknownName(name) => {
                write!(f, "the reload renames something to `{name}`, which the new version lacks")
            }
            Self::UnknownOldName(name) => write!(
                f,
                "the reload renames `{name}`, which the old version lacks; a state's variable takes `rename_state_var`"
            ),
            Self::Orphaned(state) => write!(
                f,
                "the {machine} is in `{state}`, for which the new version has no place; use \
                 `Reload::rename_state`, or other `Orphans`"
            ),
            Self::InvariantViolated(invariant) => write!(
                f,
                "[invariant-violated] the {machine} would break the new version's `never`: `{invariant}`"
            ),
        })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.about("machine"))
    }
}

impl std::error::Error for Refusal {}
