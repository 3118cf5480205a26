//! The `Runtime`: its pools, the names of its machines, and the calls and requests that change them.

/// Notes a call from outside, before it is carried out, if there is a recording.
macro_rules! record {
    ($runtime:ident, $call:ident($($argument:expr),*)) => {
        #[cfg(feature = "save")]
        if $runtime.is_recording() {
            $runtime.record(|recorder| recorder.$call($($argument),*));
        }
    };
}

/// Notes that the caller may change something, whose new value a recording takes at the next call.
macro_rules! touch {
    ($runtime:ident, $($touched:tt)*) => {
        #[cfg(feature = "save")]
        $runtime.touch($crate::scheduler::journal::Touched::$($touched)*);
    };
}

// Rustdoc lists the methods of `Runtime` in the order of these.
pub(crate) mod runtime;

mod start;

mod inputs;

mod tick;

mod aliases;
mod catalog;
pub(crate) mod checkpoint;
mod children;
pub(crate) mod directory;
mod entities;
pub(crate) mod entry;
mod index;
#[cfg(feature = "load")]
pub(crate) mod library;
#[cfg(feature = "parallel")]
mod parallel;
#[cfg(feature = "save")]
pub(crate) mod payloads;
pub(crate) mod pools;
pub(crate) mod queries;
pub(crate) mod requests;
mod stop;
