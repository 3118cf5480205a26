//! The template language of `fsm`.
//!
//! A template flows one way: a reader gives a [`Value`], [`check()`] reads it and applies the rules,
//! [`lower()`] works out every sequence, and then `fsm!` prints the [`Chart`] as Rust or the
//! interpreter runs it.
//!
//! Games depend on `fsm-runtime`, which re-exports what they need from here.

#[doc(hidden)]
pub mod ast;
#[doc(hidden)]
pub mod binding;
mod chart;
mod check;
mod entry;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod keys;
mod limits;
mod lower;
mod outline;
#[doc(hidden)]
pub mod parts;
mod read;
#[doc(hidden)]
pub mod vocabulary;
#[doc(hidden)]
pub mod wording;

pub use chart::Chart;
pub use check::check;
pub use entry::Entry;
pub use limits::{MAX_KEPT, MAX_PATH_STEPS, MAX_STATES, UNCOUNTED};
pub use lower::{lower, lower_outline, lower_with_notes};
pub use outline::{Fidelity, Outline};
pub use read::{Dialect, Keys, check_library, read};

#[doc(hidden)]
pub use fsm_value::sort;
pub use fsm_value::{
    ATTRIBUTES_KEY, Caveat, Code, Compound, Data, Detail, Diagnostic, Diagnostics, Field, Given,
    Level, Location, MAX_INPUT_BYTES, MAX_NESTING, MAX_VALUES, PathStep, Rule, SCHEMA_KEY, Setting,
    Severity, Source, Span, Step, Suggester, Trace, Value, is_near_miss, snbt, text,
};
