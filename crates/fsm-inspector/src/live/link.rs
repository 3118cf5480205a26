//! How the server asks for something to be done on the game's thread.

use std::sync::mpsc;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use super::game::Game;
use super::session::Session;

/// The most jobs that wait, and so the most that one tick does.
pub(super) const MAX_JOBS: usize = 8;

/// How long the page waits for a tick.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) type Job = Box<dyn FnOnce(&mut Session, &mut dyn Game) + Send>;

/// The server's end.
pub(crate) struct Link(pub(super) SyncSender<Job>);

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
