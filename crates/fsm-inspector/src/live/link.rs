//! How the server asks for something to be done on the game's thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::game::Game;
use super::presence::Presence;
use super::session::Session;

/// The most jobs that wait, and so the most that one tick does.
pub(crate) const MAX_JOBS: usize = 8;

/// How long the page waits for a tick.
const PATIENCE: Duration = Duration::from_secs(2);

pub(crate) type Job = Box<dyn FnOnce(&mut Session, &mut dyn Game) + Send>;

/// The server's end.
pub(crate) struct Link {
    jobs: SyncSender<Job>,
    presence: Presence,
}

impl Link {
    /// Also gives the other end of its queue.
    pub(crate) fn new(session: &Session) -> (Self, Receiver<Job>) {
        let (jobs, queue) = mpsc::sync_channel(MAX_JOBS);
        (Self { jobs, presence: session.presence.clone() }, queue)
    }

    /// A job that has begun is waited for, however long it takes. One that is given up on never begins.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Session, &mut dyn Game) -> T + Send + 'static,
    ) -> Result<T, String> {
        let ((reply, answer), is_claimed) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let claim = Arc::clone(&is_claimed);
        let job = move |session: &mut Session, game: &mut dyn Game| {
            if !claim.swap(true, Relaxed) {
                _ = reply.send(work(session, game));
                session.presence.renew();
            }
        };
        self.presence.renew();
        let answer = self.jobs.try_send(Box::new(job)).ok().and_then(|()| {
            let late = || is_claimed.swap(true, Relaxed).then(|| answer.recv().ok())?;
            answer.recv_timeout(PATIENCE).ok().or_else(late)
        });
        answer.ok_or_else(|| "the game is not ticking".into())
    }
}
