//! State machines and statecharts for game logic: checked at build time or loaded at run time.
//!
//! - [`fsm!`] compiles a template into a machine that runs on its own, with no allocator.
//! - A `Runtime` ticks many machines, keeps their names, and lets them signal each other.
//! - `Checkpoint` rolls a runtime back, and the `save` module saves, restores and replays it.
//! - `Bindings` give meaning to the commands of templates that are loaded while the game runs, and
//!   the `template` module reads and builds those.
//! - The `behavior` module adds trees, utility scores, planning and tasks to a state.
//! - `Coverage` tells which transitions your tests never fired.

#![cfg_attr(not(feature = "registry"), no_std)]

#[cfg(feature = "behavior")]
pub mod behavior;
mod caller;
mod compiled;
#[cfg(feature = "registry")]
mod context;
#[cfg(feature = "load")]
mod coverage;
#[cfg(feature = "load")]
#[doc(hidden)]
pub mod embedded;
mod gates;
#[cfg(feature = "registry")]
mod hook_error;
mod host;
mod labels;
#[cfg(feature = "watch")]
mod live;
#[cfg(feature = "load")]
mod loaded;
mod machine;
#[cfg(feature = "registry")]
mod registry;
#[cfg(feature = "load")]
mod reload;
#[cfg(feature = "save")]
pub mod save;
#[cfg(feature = "registry")]
mod signal;
mod standalone;
#[cfg(feature = "load")]
mod standing;
#[cfg(feature = "watch")]
mod watcher;

pub use fsm_core::{Cause, Fault, Progress, QUEUE_CAPACITY, STEP_LIMIT, Status};
/// ```
/// use fsm_runtime::fsm;
///
/// fsm! {
///     Door for u32 {
///         initial: Closed,
///         endless: true,
///         states: [
///             { name: Closed, transitions: [{ on: Push, to: Open }] },
///             { name: Open, on_enter: |cx| **cx += 1, transitions: [{ after: 20, to: Closed }] },
///         ],
///     }
/// }
///
/// let mut visitors = 0;
/// let mut door = Door::start(&mut visitors);
/// assert!(door.emit(DoorSignal::Push, &mut visitors));
/// assert_eq!((door.state(), door.ticks_until_due(), visitors), (DoorState::Open, Some(20), 1));
/// ```
///
/// The manual describes the language in `docs/language.md`, and this macro in `docs/macro.md`.
pub use fsm_macros::fsm;

pub use self::caller::{Caller, EntityKey, UndeclaredEntity};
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
        AnyMachine, CHAIN_LIMIT, Checkpoint, Error, Failure, Failures, Handle, IntoMachine,
        MachineName, MachineView, Observation, Runnable, Runtime, Startable, Target, TemplateId,
        Uses,
    },
    signal::{NamedSignal, Signal, Undeliverable},
};

#[cfg(feature = "load")]
pub use self::coverage::Coverage;

#[cfg(feature = "load")]
pub use self::loaded::{
    Args, Bindings, CommandResult, LoadedCx, LoadedFsm, LoadedMachine, LoadedSetup, LoadedSignal,
    LoadedStartError, LoadedTemplate,
};

#[cfg(feature = "load")]
pub use self::{
    registry::Reloaded,
    reload::{Orphans, Reload},
};

#[cfg(feature = "inspect")]
pub use fsm_inspector::Inspector;

#[cfg(feature = "watch")]
pub use self::live::LiveTemplate;

/// Templates as values: reading, building, checking and storing them.
#[cfg(feature = "load")]
pub mod template {
    #[cfg(feature = "watch")]
    pub use crate::watcher::Watcher;
    #[cfg(feature = "diagram")]
    #[doc(inline)]
    pub use fsm_diagram as diagram;
    #[cfg(feature = "nbt")]
    pub use fsm_formats::nbt;
    pub use fsm_formats::{
        Address, AddressError, NbtPath, Storage, StorageError, StorageId, bookshelf, build, export,
        files,
    };
    #[doc(inline)]
    pub use fsm_prove::{self as prove, validate};
    pub use fsm_template::{
        Compound, Data, Diagnostic, Diagnostics, Field, Level, Location, MAX_INPUT_BYTES,
        MAX_NESTING, MAX_VALUES, Rule, Severity, Source, Span, Value, snbt,
    };
}

/// What only generated code calls. None of it is stable.
#[doc(hidden)]
pub mod __private {
    pub use fsm_core::*;

    #[cfg(feature = "behavior")]
    pub use crate::behavior::private::*;
    pub use crate::caller::Link;
    pub use crate::compiled::{
        ActionResult, Instance, Packed, Quoted, Run, Success, Ticks, act, alive, cancel, command,
        emit, emit_named, integer, seconds, tick, ticks,
    };
    #[cfg(feature = "registry")]
    pub use crate::compiled::{Copier, probe};
    pub use crate::machine::{
        Compiled, DefaultData, Generated, HasDefault, Outcome, Step, Variant,
    };
    #[cfg(feature = "save")]
    pub use crate::save::private::*;
}
