//! Whether a machine runs, and why not.

use core::fmt;
use core::hash::{Hash, Hasher};

/// The most raised signals and `done` events that can wait at once.
pub const QUEUE_CAPACITY: usize = 32;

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

/// A machine's [`Status`] and, in the same byte, whether the proof of its `never` covers it.
///
/// That makes no difference to what it does, so it has no say in equality.
#[derive(Clone, Copy, Debug)]
pub enum Life {
    /// It runs, and all that it has done is among what the proof explored.
    Proved,
    /// It runs, and its `never` has to be checked after each step.
    Checked,
    /// It does not run, for this reason.
    Stopped(Status),
}

impl Life {
    /// What users are told.
    #[inline]
    #[must_use]
    pub fn status(self) -> Status {
        match self {
            Self::Proved | Self::Checked => Status::Running,
            Self::Stopped(status) => status,
        }
    }

    /// Whether the machine answers ticks and signals.
    #[inline]
    #[must_use]
    pub fn is_running(self) -> bool {
        !matches!(self, Self::Stopped(_))
    }

    /// Notes that the machine may do what the proof did not explore.
    #[inline]
    pub fn leave_proof(&mut self) {
        if matches!(self, Self::Proved) {
            *self = Self::Checked;
        }
    }

    /// Stops the machine.
    #[inline]
    pub fn fail(&mut self, fault: Fault) {
        *self = Self::Stopped(Status::Faulted(fault));
    }

    /// Stops a machine that has come to rest, or has ended, where its `never` holds.
    #[cold]
    pub fn violate(&mut self) {
        if matches!(self.status(), Status::Running | Status::Ended) {
            self.fail(Fault::InvariantViolated);
        }
    }
}

/// Nothing is known of how such a machine got where it is.
impl From<Status> for Life {
    #[inline]
    fn from(status: Status) -> Self {
        if status.is_running() { Self::Checked } else { Self::Stopped(status) }
    }
}

impl PartialEq for Life {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.status() == other.status()
    }
}

impl Eq for Life {}

impl Hash for Life {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.status().hash(hasher);
    }
}

/// Why a machine had to be stopped. Unless a hook panicked, the step was still completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// More than [`QUEUE_CAPACITY`] raised signals were waiting at once.
    QueueOverflow,
    /// Raised signals or `always` did not settle within [`STEP_LIMIT`] steps.
    StepLimit,
    /// A hook made a registry request, but the machine runs on its own.
    NoRuntime,
    /// A hook panicked, and left the step half done.
    Panicked,
    /// It came to rest where a condition in its `never` holds, and is left there.
    InvariantViolated,
    /// A raised signal was deferred without `for`, and there was no `room` left for it.
    NoRoom,
}

impl Fault {
    /// The cause, the condition of `never` if that is what was broken, and the fix.
    #[doc(hidden)]
    #[must_use]
    pub fn explained(self, invariant: Option<&str>) -> impl fmt::Display {
        let fix = match self {
            Self::QueueOverflow => "raise fewer in one step",
            Self::StepLimit => "guard a transition of the loop, or wait a tick with `after: 1`",
            Self::NoRuntime => {
                "start the machine in a `Runtime`, or ask `cx.fsm.in_runtime()` first"
            }
            Self::Panicked => "see the panic's own message",
            Self::InvariantViolated => "guard the transitions that lead there with `in`",
            Self::NoRoom => "give its `defer` more `room`, or a `for`",
        };
        fmt::from_fn(move |f| {
            write!(f, "{self}")?;
            invariant.iter().try_for_each(|invariant| write!(f, ": `{invariant}`"))?;
            write!(f, "; {fix}")
        })
    }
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
            Self::NoRoom => {
                f.write_str("a raised signal was deferred, and there was no room to keep it")
            }
            Self::InvariantViolated => {
                f.write_str("[invariant-violated] a condition in `never` holds")
            }
        }
    }
}

impl core::error::Error for Fault {}
