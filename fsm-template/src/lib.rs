//! The template language.

mod diagnostic;
#[cfg(feature = "nbt")]
pub mod nbt;
mod rule;
pub mod snbt;
mod span;
mod storage;
mod suggest;
pub mod text;
mod value;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use rule::{Level, Rule};
pub use span::{Location, Source, Span};
pub use storage::{Address, AddressError, NbtPath, Storage, StorageError, StorageId};
pub use suggest::Suggester;
pub use value::{Code, Compound, Data, Field, MAX_INPUT_BYTES, MAX_NESTING, MAX_VALUES, Value};
