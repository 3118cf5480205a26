//! State machines and statecharts for game logic: checked at build time or loaded at run time.
//!
//! ```
//! #[derive(Default)]
//! struct World { player_is_near: bool, alarms: u32 }
//!
//! fsm_runtime::fsm! {
//!     Sentinel for World {
//!         initial: Idle,
//!         endless: true,
//!         states: [
//!             { name: Idle, transitions: [{ when: |cx| cx.player_is_near, to: Alert }] },
//!             { name: Alert, on_enter: |cx| cx.alarms += 1, transitions: [{ after: 100, to: Idle }] },
//!         ],
//!     }
//! }
//!
//! let mut world = World { player_is_near: true, ..World::default() };
//! let mut sentinel = Sentinel::start(&mut world);
//! sentinel.tick(&mut world);
//! assert_eq!((sentinel.state(), world.alarms), (SentinelState::Alert, 1));
//! ```
//!
//! A *template* describes states and transitions, and a *machine* is one run of it. *Hooks* such as
//! `on_enter` read and change a *context* of yours, which you lend to each call. Time is counted in
//! calls to `tick`.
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
//!
//! # Features
//!
//! The first four are on by default. With none, compiled machines run without `std` or an allocator.
//!
//! | Feature | Adds |
//! |---|---|
//! | `include` | Templates from files in [`fsm!`] |
//! | `registry` | `Runtime`, `Checkpoint`, `drive` and states' futures |
//! | `load` | Loaded templates, `template` and `Coverage` |
//! | `nbt` | Binary NBT |
//! | `json`, `csv`, `zip`, `serde`, or `files` for all | More formats |
//! | `behavior` | Behavior trees, utility, planning, tasks and blackboards |
//! | `save` | Snapshots, checksums and replay |
//! | `watch` | `LiveTemplate`, which reloads a file when it is saved |
//! | `inspect` | A page in the browser that shows, steps and edits running machines |
//! | `diagram` | Mermaid, DOT and SVG |
//! | `async` | `Ticker` |
//! | `parallel` | `Runtime::par_tick` |
//! | `tracing` | An event for each transition and failure |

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
/// `Door for u32` names the machine and its context. The macro declares the machine `Door`, the
/// enums `DoorState` and `DoorSignal`, and `Door::TEMPLATE`, which a `Runtime` starts. A hook is a
/// closure or a function that takes a [`Cx`], which dereferences to the context.
///
/// These are the commonest keys:
///
/// | On | Key | Means |
/// |---|---|---|
/// | The template | `states`, `initial` | Its states, and the one to begin in. |
/// | | `endless: true` | It is meant to have no final state. |
/// | | `signals` | Signals that carry something, as in `[Hit { damage: u32 }]`. |
/// | | `data`, `entity` | The type of each machine's own storage, and that of your entities. |
/// | | `vars` | Variables for expressions, as in `{ ammo: 6 }`. |
/// | | `never` | Conditions that the build proves never to hold. |
/// | | `include` | A file to read the template from. |
/// | A state | `name`, `transitions` | Its name, and the ways out of it. |
/// | | `on_enter`, `on_tick`, `on_exit` | Its hooks. |
/// | | `states`, `initial` | Nested states. With `parallel: true`, all are active at once. |
/// | | `final: true` | It ends the machine, or completes its parent. |
/// | A transition | `on`, `after`, `every` | It fires on a signal, after some ticks, or repeatedly. |
/// | | `when`, `if` | A condition or an expression: a guard, or alone a trigger that is tried on each tick. |
/// | | `to`, `action` | Its target, and a hook that runs on the way. |
///
/// A build error names the rule that was broken, such as `[unknown-target]`. The `fsm` program says
/// more about each: `fsm explain unknown-target`.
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
/// `fsm check` and `fsm schema`. Beside `commands`, it can list `predicates`, `inputs` and `tasks`.
pub use fsm_macros::fsm_vocabulary;

#[cfg(feature = "watch")]
pub use self::loading::live::LiveTemplate;
#[cfg(feature = "load")]
pub use self::{coverage::Coverage, loading::reloaded::Reloaded};
#[cfg(feature = "registry")]
pub use self::{
    error::{
        Error,
        failure::{Failure, Failures},
        name::MachineName,
    },
    registry::{
        checkpoint::Checkpoint, queries::MachineView, requests::CHAIN_LIMIT, runtime::Runtime,
    },
    scheduler::observation::Observation,
};

/// Behavior trees, utility scores, planning and tasks.
///
/// A state's `behavior` is a tree that is ticked while the state is active. An action that needs more
/// ticks returns [`Progress::Running`]. The conditions `success` and `failure` fire when the tree ends.
///
/// ```
/// fsm_runtime::fsm! {
///     Guard for Vec<&'static str> {
///         initial: Arresting,
///         states: [
///             { name: Arresting,
///               behavior: { sequence: [|cx| cx.push("Halt!"), |cx| cx.push("Got you.")] },
///               transitions: [{ condition: success, to: Done }] },
///             { name: Done, final: true },
///         ],
///     }
/// }
///
/// let mut shouts = Vec::new();
/// Guard::start(&mut shouts).tick(&mut shouts);
/// assert_eq!(shouts, ["Halt!", "Got you."]);
/// ```
#[cfg(feature = "behavior")]
pub mod behavior {
    pub use fsm_core::{BudgetSpent, NodeChange};
    pub use fsm_machine::behavior::{Blackboard, FromNote, Note};
    pub use fsm_machine::{NodeEvent, NodeInfo, Reading};

    pub use crate::scheduler::observation::NodeObservation;
}

/// Machines in a scheduler of your own, such as an ECS.
///
/// An [`Engine`](drive::Engine) is a template, compiled or loaded. A [`Driver`](drive::Driver) is one of its
/// machines with its time, and a [`StateView`] answers questions about that. Begin with `Driver`, which has an example.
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
/// A save opens in later releases, and after states are added or moved. For what has been renamed or
/// removed, apply a [`Migration`](save::Migration).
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
///
/// ```
/// use fsm_runtime::template::{Rule, snbt, validate};
///
/// let lamp = snbt::parse("lamp.snbt", "{ initial: of, states: [{ name: off, final: true }] }")?;
/// assert!(validate(&lamp).iter().any(|problem| problem.rule == Rule::UnknownInitial));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "load")]
pub mod template {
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
    #[cfg(feature = "watch")]
    pub use fsm_watch::Watcher;
}
