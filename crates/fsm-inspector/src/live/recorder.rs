//! What machines have done lately. Guards are only ever overheard, and never asked.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fsm_core::{Cells, Seen, Shape, StateId, TransitionId, View};
use serde::Serialize;

use super::Key;

/// The transitions that are kept of each machine.
const KEPT: usize = 24;

/// One machine's last transitions, and the last result of each of its guards.
#[derive(Clone, Debug, Default)]
pub struct Log {
    pub(super) fired: VecDeque<Fired>,
    /// Each with its tick.
    pub(super) guards: BTreeMap<TransitionId, (bool, u64)>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Fired {
    tick: u64,
    transition: u32,
    from: u32,
    to: Option<u32>,
}

impl Log {
    /// Takes note of what an observer was told.
    pub fn note(&mut self, tick: u64, seen: Seen<'_>) {
        match seen {
            Seen::Taken(taken) => {
                self.fired.truncate(KEPT - 1);
                let (transition, from, to) =
                    (taken.transition.0, taken.from.0, taken.to.map(|it| it.0));
                self.fired.push_front(Fired { tick, transition, from, to });
            }
            Seen::Tried(transition, passed) => _ = self.guards.insert(transition, (passed, tick)),
            Seen::Node(..) => {}
        }
    }
}

/// A machine has entered a state that the page wants to stop at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hit {
    pub(super) key: Key,
    pub(super) state: StateId,
    pub(super) tick: u64,
}

/// Keeps a [`Log`] for each machine. Clones share everything.
#[derive(Clone, Debug, Default)]
pub struct Recorder(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    is_off: AtomicBool,
    /// Whether only the guards of the machine in `focus` are noted.
    is_sparing: AtomicBool,
    focus: AtomicU64,
    books: Mutex<Books>,
}

#[derive(Debug, Default)]
pub(super) struct Books {
    pub(super) logs: HashMap<Key, Log>,
    /// Each a template and a state.
    pub(super) breakpoints: Vec<(u64, StateId)>,
    /// The machines that may have entered one, and have not been looked at since. Each has the
    /// last one that it made for, since a machine that has ended there can no longer be looked at.
    pub(super) moved: HashMap<Key, Option<StateId>>,
    pub(super) hit: Option<Hit>,
    /// Those of the latest tick that had any, each of which stops the game only once.
    earlier_hits: Vec<Hit>,
}

impl Recorder {
    /// Whether there is any point in calling [`note`](Self::note).
    #[inline]
    #[must_use]
    pub fn is_on(&self) -> bool {
        !self.0.is_off.load(Relaxed)
    }

    /// Takes note of what a machine's observer was told at the game's `tick`, which to the machine is `now`.
    pub fn note(&self, key: Key, (tick, now): (u64, u64), shape: Shape<'_>, seen: Seen<'_>) {
        let Shared { is_sparing, focus, .. } = &*self.0;
        if let Seen::Taken(taken) = seen {
            let mut books = self.books();
            books.logs.entry(key).or_default().note(tick, seen);
            // It may be about to leave a state that it has only passed through.
            if !taken.is_joint && books.moved.contains_key(&key) {
                books.check(key, tick, View { shape, cells: taken.cells, now });
            }
            books.note_move(key, taken.to);
        } else if matches!(seen, Seen::Tried(..))
            && (!is_sparing.load(Relaxed) || focus.load(Relaxed) == key.machine)
        {
            self.books().logs.entry(key).or_default().note(tick, seen);
        }
    }

    /// Takes note that a machine has started, perhaps in place of another.
    pub fn note_start(&self, key: Key) {
        let mut books = self.books();
        books.logs.remove(&key);
        books.note_move(key, None);
    }

    /// Forgets what a rollback to a tick has undone, or with none, everything.
    pub fn forget_after(&self, tick: Option<u64>) {
        let (mut books, stands) = (self.books(), |noted| Some(noted) <= tick);
        books.moved.clear();
        books.earlier_hits.retain(|hit| stands(hit.tick));
        for log in books.logs.values_mut() {
            log.fired.retain(|fired| stands(fired.tick));
            log.guards.retain(|_, &mut (_, tick)| stands(tick));
        }
    }

    pub(super) fn set(&self, is_on: bool, is_sparing: bool) {
        self.0.is_off.store(!is_on, Relaxed);
        self.0.is_sparing.store(is_sparing, Relaxed);
    }

    pub(super) fn focus(&self, machine: u64) {
        self.0.focus.store(machine, Relaxed);
    }

    pub(super) fn books(&self) -> MutexGuard<'_, Books> {
        self.0.books.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Books {
    fn note_move(&mut self, key: Key, target: Option<StateId>) {
        if self.breakpoints.iter().any(|&(template, _)| template == key.template) {
            let target = target.filter(|&state| self.breakpoints.contains(&(key.template, state)));
            let noted = self.moved.entry(key).or_default();
            *noted = target.or(*noted);
        }
    }

    /// Looks for a breakpoint among the states that a machine has entered just now.
    pub(super) fn check(&mut self, key: Key, tick: u64, view: View<'_, dyn Cells + '_>) {
        self.earlier_hits.retain(|hit| hit.tick == tick);
        let is_new = |&&(template, state): &&(u64, StateId)| {
            template == key.template
                && (1..view.shape.nodes.len()).contains(&state.index())
                && view.ticks_in(state) == Some(0)
                && !self.earlier_hits.contains(&Hit { key, state, tick })
        };
        if self.hit.is_none() {
            self.hit =
                self.breakpoints.iter().find(is_new).map(|&(_, state)| Hit { key, state, tick });
            self.earlier_hits.extend(self.hit);
        }
    }
}
