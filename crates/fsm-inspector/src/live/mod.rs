//! A running game. The server's threads never touch it: they queue jobs, which it does between ticks.

mod breakpoints;
mod census;
mod game;
mod id;
mod link;
mod order;
mod presence;
mod recorder;
mod session;
mod versions;

pub use self::game::{Change, Family, Game, Key, STOPPED, Saved, Template};
pub(crate) use self::id::Id;
pub(crate) use self::link::{Job, Link, MAX_JOBS};
pub(crate) use self::order::Order;
pub use self::recorder::Recorder;
pub(crate) use self::session::{Query, Session};
