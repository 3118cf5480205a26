//! Building an action.

use fsm_template::Value;

use super::fields::Fields;

/// An action. A string converts into a command.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Action(pub(super) Value);

impl Action {
    /// Runs a command.
    pub fn command(command: impl Into<String>) -> Self {
        Self(command.into().into())
    }

    /// Queues a signal for this machine, to be handled when the current step is complete.
    pub fn raise(signal: impl Into<String>) -> Self {
        Self(Fields::of("raise", signal.into()).into())
    }

    /// Sends a signal to the machine that owns this one, if any does.
    pub fn emit_owner(signal: impl Into<String>) -> Self {
        Self(Fields::of("emit_owner", signal.into()).into())
    }

    /// Assigns to a variable, as in `ammo -= 1`.
    pub fn set(assignment: impl Into<String>) -> Self {
        Self(Fields::of("set", assignment.into()).into())
    }

    /// Runs these in order.
    pub fn sequence(actions: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self(actions.into_iter().map(|action| action.into().0).collect::<Vec<_>>().into())
    }
}
