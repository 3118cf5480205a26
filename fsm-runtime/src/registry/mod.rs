//! The tick scheduler, and the global and per-entity registries.

/// Notes a call from outside, before it is carried out, if there is a recording.
macro_rules! record {
    ($runtime:ident, $call:ident($($argument:expr),*)) => {
        #[cfg(feature = "save")]
        if $runtime.is_recording() {
            $runtime.record(|scribe| scribe.$call($($argument),*));
        }
    };
}

/// Notes that the caller may change something, whose new value a recording takes at the next call.
macro_rules! touch {
    ($runtime:ident, $($touched:tt)*) => {
        #[cfg(feature = "save")]
        $runtime.touch($crate::registry::replay::Touched::$($touched)*);
    };
}

/// Implements `Clone` with a `clone_from` that reuses the buffers of the fields.
macro_rules! clone_in_place {
    ($name:ident { $($field:ident),* }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

mod bitmap;
mod block;
mod catalog;
mod checkpoint;
mod desk;
mod directory;
mod editions;
mod engine;
mod error;
mod groups;
mod handle;
mod header;
mod index;
mod inspect;
#[cfg(feature = "inspect")]
mod inspector;
#[cfg(feature = "load")]
mod interpreted;
mod names;
mod native;
mod observe;
mod observers;
#[cfg(feature = "load")]
mod pack;
#[cfg(feature = "parallel")]
mod parallel;
mod pool;
mod pools;
#[cfg(feature = "load")]
mod reload;
#[cfg(feature = "save")]
pub(crate) mod replay;
mod report;
mod request;
mod runtime;
#[cfg(feature = "save")]
mod saving;
mod schedule;
mod serve;
mod slots;
mod source;
mod spares;
mod stepper;
#[cfg(feature = "load")]
mod store;
mod wheel;

pub use self::checkpoint::Checkpoint;
#[cfg(feature = "load")]
pub(crate) use self::engine::Fits;
pub use self::error::{Error, Failure, Failures, MachineName};
pub use self::handle::{AnyMachine, Handle, Target};
pub use self::inspect::MachineView;
pub use self::native::Runnable;
#[cfg(feature = "behavior")]
pub use self::observe::NodeObservation;
pub use self::observe::Observation;
#[cfg(feature = "load")]
pub use self::reload::Reloaded;
pub(crate) use self::request::Request;
pub use self::runtime::{Runtime, Startable};
pub use self::serve::CHAIN_LIMIT;
pub use self::source::{IntoMachine, TemplateId, Uses};
