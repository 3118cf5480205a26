//! What `fsm` templates are written in, whichever file they come from.
//!
//! Every reader gives a [`Value`], a tree with NBT's types. Each value has a [`Span`] that says where
//! it was written, and a [`Diagnostic`] reports a problem there. [`snbt`] is the tree's own text form.
//!
//! Games depend on `fsm-runtime`, which re-exports what they need from here.

mod diagnostic;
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
pub mod visible;

pub use diagnostic::{Detail, Diagnostic, Diagnostics, Severity};
pub use rule::{Level, Rule};
pub use span::{Constant, Location, Origin, Pasted, PathStep, Source, Span, Use};
pub use suggest::{Suggester, is_near_miss};
pub use trace::{Caveat, Given, Step, Trace};
pub use value::{
    ATTRIBUTES_KEY, Code, Compound, Data, Field, MAX_INPUT_BYTES, MAX_NESTING, MAX_VALUES,
    SCHEMA_KEY, Setting, Value,
};
