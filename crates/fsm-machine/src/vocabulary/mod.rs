//! What `fsm_vocabulary!` implements, and how each engine calls that.
//!
//! A term's function is compiled once, where it is declared, and takes a [`VocabularyCx`](cx::VocabularyCx). Each engine
//! makes one of those from its own `cx`.

pub(crate) mod arguments;
pub(crate) mod compiled;
pub(crate) mod cx;
#[cfg(feature = "load")]
pub(crate) mod loaded;
#[cfg(feature = "behavior")]
pub(crate) mod task;
pub(crate) mod traits;
