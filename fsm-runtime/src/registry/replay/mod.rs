//! Recording the calls that a game makes, and playing them again.

mod divergence;
mod format;
mod journal;
mod payloads;
mod play;
mod scribe;

pub use self::divergence::Divergence;
pub use self::format::Recording;
pub(super) use self::journal::{Journal, Touched};
pub(super) use self::payloads::Payloads;
pub use self::play::Replay;
