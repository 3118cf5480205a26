//! How the server asks for something to be done on the game's thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::game::Game;
use super::presence::Presence;
use super::session::Session;

/// The most jobs that wait, and so the most that one tick does.
pub(super) const MAX_JOBS: usize = 8;

/// How long the page waits for a tick.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) type Job = Box<dyn FnOnce(&mut Session, &mut dyn Game) + Send>;

/// The server's end.
pub(crate) struct Link {
    pub(super) jobs: SyncSender<Job>,
    pub(super) presence: Presence,
}

impl Link {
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
