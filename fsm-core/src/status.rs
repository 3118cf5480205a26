//! Whether a machine runs, and why not.

use core::fmt;

use crate::QUEUE_CAPACITY;

/// The most raised signals and `done` events that one machine handles in a row.
pub const STEP_LIMIT: u32 = 4096;

/// Whether a machine runs, and why not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It answers ticks and signals.
    #[default]
    Running,
    /// It entered a state that ends it.
    Ended,
    /// It was cancelled.
    Cancelled,
    /// It was stopped by a fault.
    Faulted(Fault),
}

impl Status {
    /// The fault that stopped the machine, if one did.
    #[inline]
    #[must_use]
    pub fn fault(self) -> Option<Fault> {
        match self {
            Self::Faulted(fault) => Some(fault),
            _ => None,
        }
    }

    /// Whether the machine answers ticks and signals.
    #[inline]
    #[must_use]
    pub fn is_running(self) -> bool {
        matches!(self, Self::Running)
    }
}

/// Why a machine had to be stopped. Unless a hook panicked, the step was still completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// More than [`QUEUE_CAPACITY`] raised signals were waiting at once.
    QueueOverflow,
    /// Raised signals did not settle within [`STEP_LIMIT`] steps.
    StepLimit,
    /// A hook made a registry request, but the machine runs on its own.
    NoRuntime,
    /// A hook panicked, and left the step half done.
    Panicked,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::QueueOverflow => {
                write!(
                    f,
                    "more than {QUEUE_CAPACITY} raised signals and `done` events were waiting"
                )
            }
            Self::StepLimit => write!(f, "raised signals did not settle in {STEP_LIMIT} steps"),
            Self::NoRuntime => f.write_str("a hook made a registry request outside a runtime"),
            Self::Panicked => f.write_str("a hook panicked"),
        }
    }
}

impl core::error::Error for Fault {}
