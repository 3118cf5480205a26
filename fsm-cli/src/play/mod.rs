//! Driving one machine by hand: from a script, or at a prompt.

mod answers;
mod journal;
mod lines;
mod mock_game;
mod numbers;
mod player;
mod prompt;
mod sandbox;
mod script;
mod step;
mod trace;

pub(crate) use self::player::{Player, Verbosity};
pub(crate) use self::prompt::prompt;
pub(crate) use self::sandbox::Sandbox;
pub(crate) use self::script::Script;
