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
#[cfg(feature = "bookshelf")]
pub mod bookshelf;
#[cfg(feature = "load")]
pub mod build;
mod chart;
mod check;
mod diagnostic;
#[cfg(feature = "diagram")]
pub mod diagram;
mod entry;
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "load")]
pub mod files;
#[doc(hidden)]
pub mod interpret;
#[doc(hidden)]
pub mod ir;
mod limits;
mod lower;
#[cfg(feature = "nbt")]
pub mod nbt;
pub mod prove;
mod read;
mod rule;
pub mod snbt;
mod span;
#[cfg(feature = "load")]
mod storage;
mod suggest;
pub mod text;
mod trace;
mod value;
#[doc(hidden)]
pub mod wording;

pub use chart::Chart;
pub use check::check;
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
#[doc(hidden)]
pub use entry::Entry;
pub use limits::{MAX_PATH_STEPS, MAX_STATES};
pub use lower::lower;
pub use prove::validate;
#[doc(hidden)]
pub use read::{ATTRIBUTES_KEY, Dialect, Keys};
pub use rule::{Level, Rule};
pub use span::{Location, Source, Span};
#[cfg(feature = "load")]
pub use storage::{Address, AddressError, NbtPath, Storage, StorageError, StorageId};
pub use suggest::Suggester;
pub use value::{Code, Compound, Data, Field, MAX_INPUT_BYTES, MAX_NESTING, MAX_VALUES, Value};
