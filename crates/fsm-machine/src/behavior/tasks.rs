//! The futures that a machine's running tasks wait for.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::pin::Pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};

/// A `Pin<Box<F>>`. The mutex is never locked: it makes a machine `Sync` whatever `F` is.
type Held = Mutex<Box<dyn Any + Send>>;

/// Futures by the hook that made them. They are no part of a machine's value: a copy has none, and
/// starts its own.
#[derive(Default)]
#[expect(clippy::box_collection, reason = "most machines never have one")]
pub struct Tasks(Option<Box<Vec<(usize, Held)>>>);

impl Tasks {
    pub(crate) fn has(&self, hook: usize) -> bool {
        self.0.as_ref().is_some_and(|all| all.iter().any(|(owner, _)| *owner == hook))
    }

    /// Polls a hook's future once, which is `new` unless it has one. Every tick polls again, so nothing
    /// has to be woken.
    pub(crate) fn poll<F: Future + Send + 'static>(
        &mut self,
        hook: usize,
        new: Option<F>,
    ) -> Option<F::Output> {
        let all = self.0.get_or_insert_default();
        all.extend(new.map(|future| (hook, Mutex::new(Box::new(Box::pin(future)) as _))));
        let (_, held) = all.iter_mut().find(|(owner, _)| *owner == hook)?;
        let future = held.get_mut().ok()?.downcast_mut::<Pin<Box<F>>>()?;
        let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        else {
            return None;
        };
        self.abort(hook);
        Some(output)
    }

    pub(crate) fn abort(&mut self, hook: usize) {
        if let Some(all) = &mut self.0 {
            all.retain(|(owner, _)| *owner != hook);
        }
    }
}

impl Clone for Tasks {
    #[inline]
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Tasks {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Tasks {}

impl Hash for Tasks {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Tasks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tasks").finish_non_exhaustive()
    }
}
