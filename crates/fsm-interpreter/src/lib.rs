//! Runs a lowered chart as data.
//!
//! The interpreter owns no machine, clock or registry. Whoever does passes them to each call,
//! along with the [`Hooks`] that answer conditions and run actions.

mod abstraction;
mod assemble;
mod closed;
mod code;
mod hooks;
mod interpreter;
mod machine;
mod memory;
mod quiet;
mod ranges;
mod run;
mod tree_hooks;

pub use self::abstraction::{Abstraction, Question, Tracking};
pub use self::hooks::Hooks;
pub use self::interpreter::Interpreter;
pub use self::machine::{Configuration, SignalFilter};
pub use self::memory::{Scratch, Word, Words};
pub use self::ranges::settled;
pub use self::run::Begun;
pub use self::tree_hooks::TreeHooks;
