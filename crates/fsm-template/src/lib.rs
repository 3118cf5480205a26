//! The template language of `fsm`.
//!
//! A template flows one way: a reader gives a [`Value`], [`check`] reads it and applies the rules,
//! [`lower`] works out every sequence, and then `fsm!` prints the [`Chart`] as Rust or the
//! interpreter runs it.
//!
//! Games depend on `fsm-runtime`, which re-exports what they need from here.

#[doc(hidden)]
pub mod ast;
#[doc(hidden)]
pub mod binding;
mod chart;
mod check;
mod diagnostic;
mod entry;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod keys;
mod limits;
mod lower;
#[doc(hidden)]
pub mod parts;
mod read;
mod rule;
pub mod snbt;
#[doc(hidden)]
pub mod sort;
mod span;
mod suggest;
pub mod text;
mod trace;
mod value;
#[doc(hidden)]
pub mod vocabulary;
#[doc(hidden)]
pub mod wording;

pub use chart::Chart;
pub use check::check;
pub use diagnostic::{Detail, Diagnostic, Diagnostics, Severity};
pub use entry::Entry;
pub use limits::{MAX_KEPT, MAX_PATH_STEPS, MAX_STATES};
pub use lower::{Fidelity, Outline, UNCOUNTED, lower, lower_outline, lower_with_notes};
pub use read::{Dialect, Keys, check_library, read};
pub use rule::{Level, Rule};
pub use span::{Location, PathStep, Source, Span};
pub use suggest::{Suggester, is_near_miss};
pub use trace::{Caveat, Given, Step, Trace};
pub use value::{
    ATTRIBUTES_KEY, Code, Compound, Data, Field, MAX_INPUT_BYTES, MAX_NESTING, MAX_VALUES,
    SCHEMA_KEY, Setting, Value,
};
