//! The game's end of an inspector.

use std::io;
use std::sync::mpsc::Receiver;

use crate::live::{Game, Job, Link, MAX_JOBS, Recorder, Session};
use crate::server::Server;

/// The game's end. Dropping it stops the server.
#[derive(Debug)]
pub struct Attachment {
    server: Server,
    jobs: Receiver<Job>,
    session: Session,
}

impl Attachment {
    pub(crate) fn new(start: impl FnOnce(Link) -> io::Result<Server>) -> io::Result<Self> {
        let session = Session::default();
        let (link, jobs) = Link::new(&session);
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
