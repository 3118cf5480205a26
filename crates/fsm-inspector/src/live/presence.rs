//! Whether a page is open.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A page that has been silent this long has gone.
const ABSENCE: Duration = Duration::from_secs(5);

/// The server renews it, so a game that is slow to answer does not take its page for gone. Clones share it.
#[derive(Clone, Debug, Default)]
pub(super) struct Presence(Arc<Mutex<Option<Instant>>>);

impl Presence {
    pub(super) fn renew(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    }

    pub(super) fn has_page(&self) -> bool {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .is_some_and(|it| it.elapsed() <= ABSENCE)
    }
}
