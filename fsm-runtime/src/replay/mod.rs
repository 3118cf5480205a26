//! Recording the calls that a game makes, and playing them again.

mod payloads;
pub(crate) mod play;
mod record;
mod recorder;
