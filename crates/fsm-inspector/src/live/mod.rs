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

use std::io;
use std::sync::mpsc;
use std::sync::mpsc::Receiver;

use self::link::{Job, MAX_JOBS};
use self::session::Session;
use crate::Server;

pub use self::game::{Change, Family, Game, Key, STOPPED, Saved, Template};
pub(crate) use self::id::Id;
pub(crate) use self::link::Link;
pub(crate) use self::order::Order;
pub use self::recorder::Recorder;
pub(crate) use self::session::Query;

/// The game's end. Dropping it stops the server.
#[derive(Debug)]
pub struct Attachment {
    server: Server,
    jobs: Receiver<Job>,
    session: Session,
}

impl Attachment {
    pub(crate) fn new(start: impl FnOnce(Link) -> io::Result<Server>) -> io::Result<Self> {
        let ((sender, jobs), session) = (mpsc::sync_channel(MAX_JOBS), Session::default());
        let link = Link { jobs: sender, presence: session.presence.clone() };
        Ok(Self { server: start(link)?, jobs, session })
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
        self.answer(game);
        self.session.admit_tick(game)
    }

    /// The same, with no tick to come.
    pub fn answer(&mut self, game: &mut dyn Game) {
        self.session.check_breakpoints(game);
        for job in self.jobs.try_iter().take(MAX_JOBS) {
            job(&mut self.session, game);
            self.session.check_breakpoints(game);
        }
    }
}
