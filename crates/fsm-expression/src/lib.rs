//! The expressions of `if`, `set` and delays.
//!
//! [`parse`] resolves names and checks types as it reads, and refuses whatever could fail. So the [`Expression`] that it
//! gives always has a value, whether [`evaluate`](Expression::evaluate) works that out or `fsm!` prints it as Rust.
//!
//! This crate is an implementation detail of `fsm-runtime`, with no stable API of its own.

mod bounds;
mod error;
mod evaluate;
mod parser;
mod probe;
mod token;
mod tree;
mod typing;

pub use error::{Error, Mistake};
pub use evaluate::Sources;
pub use parser::{MAX_DEPTH, MAX_TOKENS, Parsed, Scope, is_name, parse, parse_assignment};
pub use probe::Probe;
pub use token::is_in_name;
pub use tree::{Bounds, Comparison, Expression, Kind, Operator, Source};
