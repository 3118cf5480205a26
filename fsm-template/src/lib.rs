//! The template language.

mod diagnostic;
mod rule;
mod span;
mod suggest;
mod value;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use rule::{Level, Rule};
pub use span::{Location, Source, Span};
pub use suggest::Suggester;
pub use value::{Code, Compound, Data, Field, MAX_NESTING, Value};
