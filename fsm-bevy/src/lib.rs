//! State machines and statecharts as components of Bevy.
//!
//! ```
//! use bevy_app::prelude::*;
//! use bevy_ecs::{prelude::*, system::SystemParam};
//! use fsm_bevy::prelude::*;
//!
//! #[derive(Component)]
//! struct Health(u32);
//!
//! #[derive(SystemParam)]
//! struct Bodies<'w, 's> {
//!     health: Query<'w, 's, &'static mut Health>,
//! }
//!
//! fsm! {
//!     Guard for Bodies<'_, '_> {
//!         entity: Entity,
//!         signals: [Hit(u32)],
//!         initial: Watching,
//!         endless: true,
//!         states: [
//!             { name: Watching, transitions: [{ on: Hit, to: Reeling, action: |cx, damage| {
//!                 let me = cx.me();
//!                 cx.health.get_mut(me).unwrap().0 -= damage;
//!             } }] },
//!             { name: Reeling, transitions: [{ after: 32, to: Watching }] },
//!         ],
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins(MachinePlugin::<Guard, Bodies>::default());
//! let guard = app.world_mut().spawn((Health(10), StateMachine::<Guard>::default())).id();
//! app.world_mut().trigger(Emit::new(guard, GuardSignal::Hit(3)));
//! app.world_mut().flush();
//! assert_eq!(app.world().get::<Health>(guard).unwrap().0, 7);
//! ```
//!
//! A machine's context is a system parameter of yours, so its hooks reach components, resources and `Commands` as any system does.
//!
//! - [`fsm!`] defines a chart, and a [`MachinePlugin`] runs its machines, in the sets of [`MachineSystems`].
//! - A [`StateMachine`] is a machine on an entity, and a [`GlobalMachine`] is one with none.
//! - [`Emit`] and [`Broadcast`] send signals, and [`Ask`] tells whether one would be taken.
//! - [`Entered`], [`Exited`], [`Finished`] and [`ActionFailed`] are events to observe.
//! - [`MachinePause`] holds ticks and signals. [`begin_rollback`] and [`end_rollback`] bracket a rollback.
//! - A `Vocabulary` gives meaning to the commands of templates that are assets.
//! - [`runtime`] is all of the library that is not about Bevy.
//!
//! # Features
//!
//! The first three are on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `asset` | Templates as assets, which reload while the game runs |
//! | `reflect` | Machines in scenes |
//! | `state` | Machines that drive Bevy's `States` |
//! | `behavior` | Behavior trees, utility, planning and tasks |
//! | `inspect` | `InspectorPlugin`, a page in the browser that shows, steps and edits running machines |

#[doc(hidden)]
#[path = "chart/data.rs"]
pub mod __data;
mod cached;
mod chart;
mod compat;
mod component;
mod events;
mod family;
#[cfg(feature = "inspect")]
mod inspect;
#[cfg(feature = "asset")]
mod loaded;
mod mirror;
mod plugin;
mod request;
mod rollback;
mod run;
#[cfg(feature = "reflect")]
mod scene;
mod signal;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// All of the library that is not about Bevy.
pub use fsm_runtime as runtime;
#[cfg(feature = "inspect")]
pub use fsm_runtime::Inspector;
#[cfg(feature = "asset")]
pub use fsm_runtime::NamedSignal;

pub use self::chart::Chart;
pub use self::chart::context::{Me, Params};
pub use self::chart::takes::Takes;
pub use self::component::StateMachine;
pub use self::component::global::GlobalMachine;
pub use self::events::{ActionFailed, Entered, Exited, Finished};
pub use self::family::guests::{GuestOf, Guests};
#[cfg(feature = "inspect")]
pub use self::inspect::{Inspection, InspectorPlugin, inspector_is_paused};
#[cfg(feature = "asset")]
pub use self::loaded::{
    Loaded, LoadedPlugin,
    asset::MachineTemplate,
    vocabulary::{Bindings, Vocabulary},
};
pub use self::plugin::MachinePlugin;
pub use self::plugin::pause::MachinePause;
pub use self::plugin::sets::MachineSystems;
pub use self::request::names::GlobalHolder;
pub use self::rollback::counts::MachineCounts;
pub use self::rollback::{begin_rollback, end_rollback};
#[cfg(feature = "reflect")]
pub use self::scene::reflected::Reflected;
pub use self::signal::ask::Ask;
pub use self::signal::{Broadcast, Emit};

#[cfg(doctest)]
#[doc = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", env!("CARGO_PKG_README")))]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../tests/released.md")]
mod released {}

/// A panic under one of this crate's locks leaves nothing half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What most users want.
pub mod prelude {
    pub use crate::{
        ActionFailed, Ask, Broadcast, Emit, Entered, Exited, Finished, GlobalMachine, MachinePause,
        MachinePlugin, MachineSystems, Me as _, StateMachine, fsm, fsm_vocabulary,
    };
    #[cfg(feature = "asset")]
    pub use crate::{Bindings, Loaded, LoadedPlugin, MachineTemplate, NamedSignal, Vocabulary};
    #[cfg(feature = "inspect")]
    pub use crate::{Inspection, Inspector, InspectorPlugin, inspector_is_paused};
}

/// [`fsm!`](fsm_runtime::fsm), for a crate that depends on this one alone.
#[macro_export]
macro_rules! fsm {
    ($($machine:tt)*) => {
        $crate::runtime::fsm! { #[fsm(crate = $crate::runtime, map_entities = $crate::__map_entities)] $($machine)* }
    };
}

/// [`fsm_vocabulary!`](fsm_runtime::fsm_vocabulary), for a crate that depends on this one alone.
#[macro_export]
macro_rules! fsm_vocabulary {
    ($($vocabulary:tt)*) => {
        $crate::runtime::fsm_vocabulary! { #[fsm(crate = $crate::runtime)] $($vocabulary)* }
    };
}
