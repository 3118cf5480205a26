//! One machine of `fsm`, with no scheduler around it.
//!
//! | Module | Job |
//! |---|---|
//! | `compiled` | What generated code calls. |
//! | `loaded` | Binding, running and reloading templates that are data. |
//! | `vocabulary`, `behavior` | A game's functions, and scores, plans and tasks, for both of those engines. |
//! | `drive` | How any owner runs a machine and asks about it. |
//! | `standalone` | Running a machine that has no owner: in a test, or as an async task. |
//! | `portable`, `save` | Moving a machine to another template, and to and from a snapshot. |
//! | `hook`, `request` | What hooks are given, and what they can ask of an owner that has registries. |
//! | `call`, `signal` | What goes into one call, and what comes out. |
//! | `machine` | The traits that `fsm!` implements for the types that it generates. |
//! | `chart` | States, transitions, nodes and variables by name. |
//!
//! Games depend on `fsm-runtime`, which re-exports what they need from here.

#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(feature = "behavior")]
pub mod behavior;
mod call;
mod chart;
mod compiled;
pub mod drive;
mod hook;
#[cfg(feature = "load")]
mod loaded;
mod machine;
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
    call::{CallEnv, Outcome, RequestSink},
    chart::labels::{Labels, Transition},
    chart::nodes::{NodeEvent, NodeInfo},
    chart::place_error::PlaceError,
    chart::variables::VarError,
    compiled::cx::{Cx, Fsm},
    compiled::observed::Observed,
    compiled::setup::{Placed, Setup, StartError},
    compiled::template::TemplateOf,
    compiled::traits::{Compiled, CompiledMachine, DefaultData},
    compiled::view::MachineRef,
    hook::caller::Caller,
    hook::entity::{EntityKey, Fits, UndeclaredEntity},
    hook::host::Host,
    machine::{Machine, State, StateName},
    reading::Reading,
    standalone::traits::{GoesTo, Receives, Standalone},
    vocabulary::cx::{VocabularyCx, VocabularyFsm},
};
#[cfg(feature = "std")]
pub use self::{
    compiled::engine::Runnable,
    compiled::request::{Register, Startable},
    hook::context::{Context, Lend, Lent, Shared},
    hook::error::HookError,
    signal::{NamedSignal, PayloadPlace, Queued, Signal, Undeliverable, hand_over},
    standalone::stand_in::{HookRequest, StandIn},
};

/// What only generated code calls. None of it is stable.
#[doc(hidden)]
pub mod __private {
    pub use fsm_core::*;

    pub const ROOT: StateId = StateId::ROOT;

    #[cfg(feature = "behavior")]
    pub use crate::behavior::{choice::weigh, plan::Intent, tasks::Tasks};
    pub use crate::compiled::alone::{
        advance, can, cancel, emit, emit_named, go_to, set_vars, tick,
    };
    pub use crate::compiled::command::{Success, attempt, command, infallible};
    pub use crate::compiled::cx::{CopyWhatTheFutureNeedsOutOfCx, make_future};
    pub use crate::compiled::futures::next_result;
    pub use crate::compiled::gates::SaveFeature;
    pub use crate::compiled::hook_values::{
        ActionResult, DefaultValue, Ticks, act, alive, integer, seconds, ticks,
    };
    pub use crate::compiled::instance::{Instance, Packed};
    pub use crate::compiled::payload;
    pub use crate::compiled::run::{ListedOn, Quoted, Run, narrow};
    pub use crate::compiled::traits::Awaited;
    pub use crate::compiled::traits::{Compiled, DefaultData, HasDefault, Step};
    pub use crate::compiled::waiting::Waiting;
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
    pub use crate::vocabulary::task::{Task, TaskSlot, bind_task};
    pub use crate::{
        call::{CallEnv, Outcome},
        machine::variables::Variables,
        machine::variant::{Primitive, Variant},
        machine::{Generated, state_of},
        reading::read,
        standalone::Owner,
        vocabulary::arguments::Arguments,
        vocabulary::compiled::TermUse,
        vocabulary::traits::{Declared, Function, Term},
    };
    #[cfg(feature = "std")]
    pub use crate::{compiled::probe, drive::copier::Copier};
}
