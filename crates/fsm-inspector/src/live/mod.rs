//! A running game. The server's threads never touch it: they queue jobs, which it does between ticks.

mod census;
mod detail;
mod game;
mod link;
mod recorder;
mod session;

use std::io;
use std::sync::mpsc;
use std::sync::mpsc::Receiver;

use self::link::{Job, MAX_JOBS};
use self::session::Session;
use crate::Server;

pub use self::detail::Detail;
pub(crate) use self::game::Id;
pub use self::game::{Game, Key, Machine, STOPPED, Saved, Template};
pub(crate) use self::link::Link;
pub use self::recorder::{Log, Recorder};
pub(crate) use self::session::{Order, Query};

/// The game's end. Dropping it stops the server.
#[derive(Debug)]
pub struct Attachment {
    server: Server,
    jobs: Receiver<Job>,
    session: Session,
}

impl Attachment {
    pub(crate) fn new(start: impl FnOnce(Link) -> io::Result<Server>) -> io::Result<Self> {
        let (sender, jobs) = mpsc::sync_channel(MAX_JOBS);
        Ok(Self { server: start(Link(sender))?, jobs, session: Session::default() })
    }

    /// The address of the page, with its token.
    #[must_use]
    pub fn url(&self) -> &str {
        self.server.url()
    }

    /// What the game has to tell of its machines' steps.
    #[must_use]
    pub fn recorder(&self) -> &Recorder {
        &self.session.recorder
    }

    /// Whether the page has stopped time.
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.session.is_paused
    }

    /// Does what the page has asked for, and tells whether the coming tick is to run. It never waits.
    pub fn serve(&mut self, game: &mut dyn Game) -> bool {
        self.session.check_breakpoints(game);
        self.jobs.try_iter().take(MAX_JOBS).for_each(|job| job(&mut self.session, game));
        self.session.admit_tick(game)
    }
}
