//! Recording the calls that a game makes, and playing them again.

mod calls;
mod payloads;
pub(crate) mod play;
mod recording;
