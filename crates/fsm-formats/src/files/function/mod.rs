//! Function files: their lines, and what their `data` commands leave in storage.

mod command;
mod evaluate;
mod library;
mod line;
mod not_on_load;
mod store;
mod words;

pub(super) use self::evaluate::Evaluator;
pub use self::library::{Function, Functions};
pub(super) use self::library::{Tags, full_id};
#[doc(hidden)]
pub use self::line::Line;
pub(super) use self::line::split_lines;
