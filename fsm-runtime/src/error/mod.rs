//! What can go wrong in a runtime.

#[cfg(feature = "save")]
pub(crate) mod divergence;
pub(crate) mod failure;
pub(crate) mod name;

use std::fmt;
use std::fmt::{Debug, Display};

use fsm_core::Fault;
use fsm_machine::request::Handle;
use fsm_machine::{HookError, PlaceError, Undeliverable, VarError};

use self::name::MachineName;

/// Why a call or a request failed, or why a machine was stopped. A failed call changes nothing.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error<E = ()> {
    /// A machine with this name is running or suspended.
    NameInUse(MachineName<E>),
    /// No machine with this name is running.
    NoSuchMachine(MachineName<E>),
    /// The machine that this handle was made for has stopped.
    StaleHandle(Handle),
    /// The machine does not run the compiled template of this name.
    OtherTemplate(MachineName<E>, &'static str),
    /// The machine's entity has left the world.
    Suspended(MachineName<E>),
    /// The machine could not take the signal in any state, because of how it was sent.
    Undeliverable(Undeliverable),
    /// A variable cannot be set, or given a start value.
    #[non_exhaustive]
    Var {
        /// The template's address, or the name of its type.
        template: String,
        /// The name that was given.
        name: String,
        /// What is wrong.
        problem: VarError,
    },
    /// The host does not bind machines to this entity.
    EntityRefused(E),
    /// A global machine made a request about its own entity.
    NoEntity,
    /// A `uses` string is malformed, or names no template.
    #[non_exhaustive]
    TemplateNotFound {
        /// The string.
        uses: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A template breaks rules that keep it from starting, or has commands that nobody handles, or
    /// a reload would bring in a mistake.
    #[cfg(feature = "load")]
    #[non_exhaustive]
    InvalidTemplate {
        /// Its address.
        uses: String,
        /// All of its problems.
        diagnostics: fsm_template::Diagnostics,
    },
    /// A reload was refused, because the new version has no place for a machine.
    #[cfg(feature = "load")]
    #[non_exhaustive]
    Orphaned {
        /// The first such machine.
        machine: MachineName<E>,
        /// The state that it is in.
        state: String,
    },
    /// A reload was refused, because a machine would break the new version's `never`.
    #[cfg(feature = "load")]
    #[non_exhaustive]
    InvariantViolated {
        /// The first such machine.
        machine: MachineName<E>,
        /// The condition, in words.
        invariant: String,
    },
    /// A reload was refused, because it renames a variable or a signal from or to a name that is not there.
    #[cfg(feature = "load")]
    UnknownRename(fsm_machine::Refusal),
    /// A reload was refused, because another template that shares the edited file cannot take the edit.
    #[cfg(feature = "load")]
    #[non_exhaustive]
    SharedEdit {
        /// The other template's address.
        uses: String,
        /// Why it cannot.
        error: Box<Self>,
    },
    /// The template store refused an edit.
    #[cfg(feature = "load")]
    Storage(fsm_formats::StorageError),
    /// A hook asked for a compiled template that the runtime has never been given.
    Unregistered(String),
    /// A checkpoint was refused, because the data of this template is not `Clone`.
    NotClone(String),
    /// Saving or restoring was refused.
    #[cfg(feature = "save")]
    Save(fsm_save::SaveError),
    /// A replay did not go as it was recorded.
    #[cfg(feature = "save")]
    Diverged(Box<divergence::Divergence<E>>),
    /// A machine cannot begin in the given states.
    Place(PlaceError<String>),
    /// Requests kept causing further requests, and those that were left have been dropped.
    #[non_exhaustive]
    EndlessRequests {
        /// The length of the chain of causes at which it was cut.
        depth: u32,
        /// The requests that went round, each with the machine that made it.
        cycle: Vec<String>,
    },
    /// The machine was stopped, because its raised signals did not settle or it broke its `never`.
    #[non_exhaustive]
    Fault {
        /// Which of those it was.
        fault: Fault,
        /// The condition in `never` that holds, in words.
        invariant: Option<String>,
        /// The transitions that went round, each as its cause and its state.
        cycle: Vec<String>,
    },
    /// A hook or the observer panicked with this message. The machine was stopped, and no more of
    /// its hooks ran. If it was the entity filter that panicked, only the request failed, and
    /// if it was a guard that `can` tried, only that call.
    Panicked(String),
    /// A planner gave up on a goal. The machine carries on, as if that had no plan.
    BudgetSpent(fsm_core::BudgetSpent),
    /// One of the machine's actions returned an error. The machine carries on.
    Hook(HookError),
}

impl<E: Debug> Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NameInUse(machine) => write!(f, "there is already a {machine}"),
            Self::NoSuchMachine(machine) => write!(f, "there is no {machine}"),
            Self::StaleHandle(handle) => write!(f, "the machine of {handle:?} has stopped"),
            Self::OtherTemplate(machine, expected) => {
                write!(f, "the {machine} is not a `{expected}`")
            }
            Self::Suspended(machine) => write!(f, "the {machine} is suspended"),
            Self::Undeliverable(error) => Display::fmt(error, f),
            Self::Var { template, name, problem } => {
                write!(f, "cannot set `{name}` in `{template}`: {problem}")
            }
            Self::EntityRefused(entity) => write!(f, "the host refuses entity {entity:?}"),
            Self::NoEntity => {
                f.write_str("a global machine has no entity to make a local request for")
            }
            Self::TemplateNotFound { uses, reason } => write!(f, "no template `{uses}`: {reason}"),
            #[cfg(feature = "load")]
            Self::InvalidTemplate { uses, diagnostics } => {
                write!(f, "the template `{uses}` is refused:\n{diagnostics}")
            }
            #[cfg(feature = "load")]
            Self::Orphaned { machine, state } => {
                fsm_machine::Refusal::Orphaned(state.clone()).about(machine).fmt(f)
            }
            #[cfg(feature = "load")]
            Self::InvariantViolated { machine, invariant } => {
                fsm_machine::Refusal::InvariantViolated(invariant.clone()).about(machine).fmt(f)
            }
            #[cfg(feature = "load")]
            Self::UnknownRename(refusal) => Display::fmt(refusal, f),
            #[cfg(feature = "load")]
            Self::SharedEdit { uses, error } => {
                write!(f, "`{uses}` shares the edit, and cannot take it: {error}")
            }
            #[cfg(feature = "load")]
            Self::Storage(error) => Display::fmt(error, f),
            Self::Unregistered(name) => {
                write!(
                    f,
                    "`{name}` is unknown to this runtime: call `register({name}::TEMPLATE)` first"
                )
            }
            Self::NotClone(template) => {
                write!(
                    f,
                    "`{template}` cannot be in a checkpoint: its data is not `Clone`; a generic \
                     machine needs that bound in its header"
                )
            }
            #[cfg(feature = "save")]
            Self::Save(error) => Display::fmt(error, f),
            #[cfg(feature = "save")]
            Self::Diverged(divergence) => Display::fmt(divergence, f),
            Self::Place(error) => Display::fmt(error, f),
            Self::EndlessRequests { depth, cycle } => {
                write!(f, "requests kept causing requests, and were cut at depth {depth}")?;
                write_cycle(f, cycle)
            }
            Self::Fault { fault, invariant, cycle } => {
                Display::fmt(fault, f)?;
                invariant.iter().try_for_each(|invariant| write!(f, ": `{invariant}`"))?;
                write_cycle(f, cycle)
            }
            Self::Panicked(message) => write!(f, "{}: {message}", Fault::Panicked),
            Self::BudgetSpent(error) => Display::fmt(error, f),
            Self::Hook(error) => Display::fmt(error, f),
        }
    }
}

impl<E: Debug> std::error::Error for Error<E> {}

#[cfg(feature = "save")]
impl<E> From<fsm_save::SaveError> for Error<E> {
    fn from(error: fsm_save::SaveError) -> Self {
        Self::Save(error)
    }
}

fn write_cycle(f: &mut fmt::Formatter<'_>, cycle: &[String]) -> fmt::Result {
    if cycle.is_empty() { Ok(()) } else { write!(f, "; the loop is: {}", cycle.join(", then ")) }
}
