//! State machines and statecharts for game logic.

#![cfg_attr(not(feature = "registry"), no_std)]

mod caller;
mod compiled;
#[cfg(feature = "registry")]
mod context;
#[cfg(feature = "registry")]
mod hook_error;
mod host;
mod labels;
#[cfg(feature = "load")]
mod loaded;
mod machine;
#[cfg(feature = "registry")]
mod registry;
#[cfg(feature = "registry")]
mod signal;
mod standalone;

pub use fsm_core::{Cause, Fault, QUEUE_CAPACITY, STEP_LIMIT, Status};
pub use fsm_macros::fsm;

pub use self::caller::{Caller, Entity, UndeclaredEntity};
pub use self::compiled::{
    Cx, Fsm, MachineRef, Observed, PlaceError, Placed, Setup, StartError, TemplateOf,
};
pub use self::host::Host;
pub use self::labels::Transition;
pub use self::machine::{Machine, State};

#[cfg(feature = "registry")]
pub use self::{
    context::{Context, Lend, Lent, Shared},
    hook_error::HookError,
    registry::{
        AnyMachine, CHAIN_LIMIT, Error, Failure, Failures, Handle, MachineName, MachineView,
        Observation, Runtime, Source, Target, TemplateId, Uses,
    },
    signal::{Message, Signal},
};

#[cfg(feature = "load")]
pub use self::loaded::{
    Args, Bindings, Call, CallFsm, CommandResult, LoadedMachine, LoadedSignal, LoadedTemplate,
};

/// Templates as values: reading, building, checking and storing them.
#[cfg(feature = "load")]
pub mod template {
    #[cfg(feature = "nbt")]
    pub use fsm_template::nbt;
    pub use fsm_template::{
        Address, AddressError, Compound, Data, Diagnostic, Diagnostics, Field, Level, Location,
        NbtPath, Rule, Severity, Source, Span, Storage, StorageError, StorageId, Value, build,
        snbt, validate,
    };
}

/// What only generated code calls. None of it is stable.
#[doc(hidden)]
pub mod __private {
    pub use fsm_core::*;

    pub use crate::caller::Link;
    pub use crate::compiled::{
        ActionResult, Instance, Packed, Quoted, Run, Ticks, act, alive, cancel, emit, emit_named,
        tick, ticks,
    };
    pub use crate::machine::{Compiled, DefaultData, HasDefault, Outcome, Step, Variant};
}
