//! A running game. The server's threads never touch it: they queue jobs, which it does between ticks.

mod census;
mod detail;
mod game;
mod recorder;
mod session;

use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

pub use self::detail::Detail;
pub(crate) use self::game::Id;
pub use self::game::{Game, Key, Machine, Saved, Template};
pub use self::recorder::{Log, Recorder};
use self::session::Session;
pub(crate) use self::session::{Order, Query};
use crate::Server;

/// The most jobs that wait, and so the most that one tick does.
const MAX_JOBS: usize = 8;

/// How long the page waits for a tick.
const PATIENCE: Duration = Duration::from_secs(2);

type Job = Box<dyn FnOnce(&mut Session, &mut dyn Game) + Send>;

/// The server's end.
pub(crate) struct Link(SyncSender<Job>);

impl Link {
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Session, &mut dyn Game) -> T + Send + 'static,
    ) -> Result<T, String> {
        let ((reply, answer), deadline) = (mpsc::channel(), Instant::now() + PATIENCE);
        // What the page has given up on must not happen later.
        let job = move |session: &mut Session, game: &mut dyn Game| {
            if Instant::now() < deadline {
                _ = reply.send(work(session, game));
            }
        };
        let answer = self
            .0
            .try_send(Box::new(job))
            .ok()
            .and_then(|()| answer.recv_timeout(2 * PATIENCE).ok());
        answer.ok_or_else(|| "the game is not ticking".into())
    }
}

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
