//! One machine of `fsm`, with no scheduler around it.
//!
//! - `drive` is how any owner runs a machine and asks about it.
//! - `compiled` is what generated code calls, and `loaded` binds and runs templates that are data.
//! - `standalone` runs a machine that has no owner: in a test, or as an async task.
//! - `vocabulary` runs one set of a game's functions in both.
//! - `request` is what hooks ask of an owner that has registries.
//! - `portable` moves a machine to another template, for a reload or for `save`.
//!
//! Games depend on `fsm-runtime`, which re-exports what they need from here.

#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(feature = "behavior")]
pub mod behavior;
mod caller;
mod compiled;
#[cfg(feature = "std")]
mod context;
pub mod drive;
mod entity;
#[cfg(feature = "std")]
mod hook_error;
mod host;
mod labels;
#[cfg(feature = "load")]
mod loaded;
mod machine;
mod nodes;
mod outcome;
mod place_error;
#[cfg(feature = "load")]
mod portable;
mod reading;
#[cfg(feature = "std")]
pub mod request;
#[cfg(feature = "save")]
pub mod save;
#[cfg(feature = "std")]
mod signal;
mod standalone;
mod variables;
mod variant;
mod vocabulary;

#[cfg(feature = "load")]
pub use self::loaded::{
    args::Args,
    bindings::Bindings,
    cx::{LoadedCx, LoadedFsm},
    machine::LoadedMachine,
    reload::{Carried, Moved, Orphans, Refusal, Reload, ReloadPlanner},
    result::CommandResult,
    setup::{LoadedSetup, LoadedStartError},
    template::{LoadedSignal, LoadedTemplate},
};
#[cfg(feature = "async")]
pub use self::standalone::ticker::Ticker;
pub use self::{
    caller::{CallEnv, Caller, RequestSink},
    compiled::cx::{Cx, Fsm},
    compiled::observed::Observed,
    compiled::setup::{Placed, Setup, StartError},
    compiled::template::TemplateOf,
    compiled::traits::{Compiled, CompiledMachine, DefaultData},
    compiled::view::MachineRef,
    entity::{EntityKey, Fits, UndeclaredEntity},
    host::Host,
    labels::{Labels, Transition},
    machine::{Machine, State, StateName},
    nodes::{NodeEvent, NodeInfo},
    outcome::Outcome,
    place_error::PlaceError,
    reading::Reading,
    standalone::traits::{GoesTo, Receives, Standalone},
    variables::VarError,
    vocabulary::cx::{VocabularyCx, VocabularyFsm},
};
#[cfg(feature = "std")]
pub use self::{
    compiled::engine::Runnable,
    compiled::request::{Register, Startable},
    context::{Context, Lend, Lent, Shared},
    hook_error::HookError,
    signal::{NamedSignal, PayloadPlace, Queued, Signal, Undeliverable, hand_over},
    standalone::stand_in::{HookRequest, StandIn},
};

/// What only generated code calls. None of it is stable.
#[doc(hidden)]
pub mod __private {
    pub use fsm_core::*;

    #[cfg(feature = "behavior")]
    pub use crate::behavior::{choice::weigh, plan::Intent, tasks::Tasks};
    pub use crate::compiled::alone::{
        advance, can, cancel, emit, emit_named, go_to, set_vars, tick,
    };
    pub use crate::compiled::command::{Success, attempt, command, infallible};
    pub use crate::compiled::futures::{
        Awaited, CopyWhatTheFutureNeedsOutOfCx, make_future, next_result,
    };
    pub use crate::compiled::gates::SaveFeature;
    pub use crate::compiled::instance::{Instance, Packed};
    pub use crate::compiled::payload;
    pub use crate::compiled::run::{
        ActionResult, DefaultValue, ListedOn, Quoted, Run, Ticks, Waiting, act, alive, integer,
        narrow, seconds, ticks,
    };
    pub use crate::compiled::traits::{Compiled, DefaultData, HasDefault, Step};
    #[cfg(feature = "std")]
    pub use crate::compiled::{
        engine::WrittenFor,
        state_future::{LocalFuture, SentFuture},
    };
    #[cfg(feature = "save")]
    pub use crate::save::private::*;
    #[cfg(feature = "load")]
    pub use crate::vocabulary::loaded::{bind_command, bind_input, bindings};
    #[cfg(feature = "behavior")]
    pub use crate::vocabulary::{
        loaded::bind_task,
        task::{Task, TaskSlot},
    };
    pub use crate::{
        caller::CallEnv,
        machine::{Generated, state_of},
        outcome::Outcome,
        reading::read,
        standalone::Owner,
        variables::Variables,
        variant::{Primitive, Variant},
        vocabulary::arguments::Arguments,
        vocabulary::compiled::TermUse,
        vocabulary::traits::{Declared, Function, Term},
    };
    #[cfg(feature = "std")]
    pub use crate::{compiled::probe, drive::copier::Copier};
}
