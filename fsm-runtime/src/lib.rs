//! State machines and statecharts for game logic: checked at build time or loaded at run time.
//!
//! - [`fsm!`] compiles a template into a machine that runs on its own, with no allocator.
//! - A `Runtime` ticks many machines, keeps their names, and lets them signal each other.
//! - `Checkpoint` rolls a runtime back, and the `save` module saves, restores and replays it.
//! - `Bindings` give meaning to the commands of templates that are loaded while the game runs, and
//!   the `template` module reads and builds those.
//! - [`fsm_vocabulary!`] declares those commands once, for loaded templates and for compiled ones.
//! - The `behavior` module adds trees, utility scores, planning and tasks to a state.
//! - The `drive` module runs machines in a scheduler of your own, such as an ECS.
//! - A `Ticker` runs a machine as an async task, and a `StandIn` takes the place of a runtime in a test.
//! - `Coverage` tells which transitions your tests never fired.

#![cfg_attr(not(feature = "registry"), no_std)]

// The others use its macros.
#[cfg(feature = "registry")]
#[macro_use]
mod registry;

#[cfg(feature = "load")]
mod coverage;
#[cfg(feature = "registry")]
mod error;
#[cfg(feature = "inspect")]
mod inspector;
#[cfg(feature = "load")]
mod loading;
#[cfg(feature = "save")]
mod replay;
#[cfg(feature = "save")]
mod saving;
#[cfg(feature = "registry")]
mod scheduler;

pub use fsm_core::{Cause, Fault, Number, Progress, QUEUE_CAPACITY, STEP_LIMIT, Status, Type};
#[cfg(feature = "inspect")]
pub use fsm_inspector::Inspector;
#[cfg(feature = "async")]
pub use fsm_machine::Ticker;
#[doc(hidden)]
pub use fsm_machine::{
    __if_load, __if_registry, __if_save, __private, __unless_registry, __unless_save,
};
#[cfg(feature = "load")]
pub use fsm_machine::{
    Args, Bindings, CommandResult, LoadedCx, LoadedFsm, LoadedMachine, LoadedSetup, LoadedSignal,
    LoadedStartError, LoadedTemplate, Orphans, Reload,
};
pub use fsm_machine::{
    Caller, CompiledMachine, Cx, EntityKey, Fsm, GoesTo, Host, Machine, MachineRef, Observed,
    PlaceError, Placed, Reading, Receives, Setup, Standalone, StartError, State, StateName,
    TemplateOf, Transition, UndeclaredEntity, VarError, VocabularyCx, VocabularyFsm,
    drive::StateView,
};
#[cfg(feature = "registry")]
pub use fsm_machine::{
    Context, HookError, HookRequest, Lend, Lent, NamedSignal, Runnable, Shared, Signal, StandIn,
    Startable, Undeliverable, borrowed_context,
    request::{AnyMachine, Handle, IntoMachine, Target, TemplateId, Uses},
};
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

/// ```
/// fsm_runtime::fsm_parts! {
///     blinking {
///         parts: { blink: { params: { dark: 1 }, initial: Lit, states: [
///             { name: Lit, on_enter: |cx| **cx += 1, transitions: [{ after: 1, to: Dark }] },
///             { name: Dark, transitions: [{ after: "dark", to: Lit }] },
///         ] } },
///     }
/// }
///
/// fsm_runtime::fsm! {
///     Beacon for u32 { import: [blinking], endless: true, use: blink, with: { dark: 30 } }
/// }
///
/// assert_eq!(Beacon::start(&mut 0).state(), BeaconState::Lit);
/// ```
pub use fsm_macros::fsm_parts;

/// ```
/// fsm_runtime::fsm_vocabulary! {
///     Counting for u32 { commands: { "add"(u32): |cx, amount| **cx += amount } }
/// }
///
/// fsm_runtime::fsm! {
///     Coin for u32 {
///         vocabulary: Counting,
///         initial: Taken,
///         states: [{ name: Taken, on_enter: "add 5", final: true }],
///     }
/// }
///
/// let mut score = 0;
/// Coin::start(&mut score);
/// assert_eq!(score, 5);
/// ```
///
/// The type that it declares has `bindings()`, for loaded templates, and `SNBT`, which is the vocabulary as a file for
/// `fsm check` and `fsm schema`. The manual describes it in `docs/vocabulary.md`.
pub use fsm_macros::fsm_vocabulary;

#[cfg(feature = "watch")]
pub use self::loading::live::LiveTemplate;
#[cfg(feature = "load")]
pub use self::{coverage::Coverage, loading::reload::Reloaded};
#[cfg(feature = "registry")]
pub use self::{
    error::{
        Error,
        failure::{Failure, Failures},
        name::MachineName,
    },
    registry::{
        checkpoint::Checkpoint, queries::MachineView, runtime::Runtime, serve::CHAIN_LIMIT,
    },
    scheduler::observation::Observation,
};

/// Behavior trees, utility scores, planning and tasks. The manual describes them in `docs/behaviors.md`.
#[cfg(feature = "behavior")]
pub mod behavior {
    pub use fsm_core::{BudgetSpent, NodeChange};
    pub use fsm_machine::behavior::{Blackboard, FromNote, Note};
    pub use fsm_machine::{NodeEvent, NodeInfo, Reading};

    pub use crate::scheduler::observation::NodeObservation;
}

/// Machines in a scheduler of your own, such as an ECS. The manual has an example, in `docs/runtime.md`.
///
/// An [`Engine`](drive::Engine) is a template, compiled or loaded. A [`Driver`](drive::Driver) is one of its
/// machines with its time, and a [`StateView`] answers questions about that.
#[cfg(feature = "registry")]
pub mod drive {
    pub use fsm_core::{Input, StateId, mix as derive_seed};
    #[cfg(feature = "load")]
    pub use fsm_machine::Refusal;
    pub use fsm_machine::drive::{
        Addressee, ByName, ChildGroup, Children, Crossing, Crossings, Driver, Engine, Readable,
        Request, Requests, RunsWith,
    };
    pub use fsm_machine::request::{Exits, Scope, StartRequest};
    pub use fsm_machine::{Outcome, Queued, hand_over};
}

/// Saving, restoring and replaying.
///
/// A snapshot is plain data that names templates and states by name. It goes through any serde
/// format, or to NBT. Restoring runs no hooks, and a snapshot that is refused changes nothing.
///
/// | Of | Taken by | Restored by |
/// |---|---|---|
/// | a compiled machine on its own | [`Save::snapshot`](save::Save::snapshot), or serde | [`Save::restore`](save::Save::restore), or serde |
/// | a loaded one | [`LoadedMachine::snapshot`](LoadedMachine::snapshot) | [`LoadedTemplate::restore`](LoadedTemplate::restore) |
/// | one in a runtime | [`snapshot_machine`](Runtime::snapshot_machine) | [`restore_machine`](Runtime::restore_machine) |
/// | an entity's | [`snapshot_entity`](Runtime::snapshot_entity) | [`restore_entity`](Runtime::restore_entity) |
/// | a runtime | [`snapshot`](Runtime::snapshot) | [`restore`](Runtime::restore) |
///
/// The manual describes the format in `docs/saves.md`.
#[cfg(feature = "save")]
pub mod save {
    pub use fsm_machine::save::{Save, SignalSnapshot};
    pub use fsm_save::{
        EntitySnapshot, MachineSnapshot, Migration, Problem, Recording, SaveError, Snapshot,
        VERSION,
    };

    pub use crate::error::divergence::Divergence;
    pub use crate::replay::play::Replay;
}

/// Templates as values: reading, building, checking and storing them.
#[cfg(feature = "load")]
pub mod template {
    #[cfg(feature = "watch")]
    pub use crate::loading::watcher::Watcher;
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
