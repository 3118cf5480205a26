//! What machines have done lately. Guards are only ever overheard, and never asked.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fsm_core::{Cells, Seen, Shape, StateId, View};

use super::Key;
use crate::Log;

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
    /// Whether only the machine in `focus` has its notes kept.
    is_sparing: AtomicBool,
    /// The [`digest`] of its id.
    focus: AtomicU64,
    records: Mutex<Records>,
}

#[derive(Debug, Default)]
pub(super) struct Records {
    /// By the id of their machine, which outlasts a reload.
    pub(super) logs: HashMap<u128, Log>,
    /// Each a template and a state.
    pub(super) breakpoints: Vec<(u64, StateId)>,
    /// The machines that may have entered one, and have not been looked at since. Each has the
    /// last one that it made for, since a machine that has ended there can no longer be looked at.
    pub(super) moved: BTreeMap<Key, Option<StateId>>,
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
            let mut records = self.records();
            records.log(key).note(tick, seen);
            // It may be about to leave a state that it has only passed through.
            if !taken.is_joint && records.moved.contains_key(&key) {
                records.check(key, tick, View { shape, cells: taken.cells, now });
            }
            records.note_move(key, taken.to);
        } else if matches!(seen, Seen::Noted(_))
            && (!is_sparing.load(Relaxed) || focus.load(Relaxed) == digest(key.machine))
        {
            self.records().log(key).note(tick, seen);
        }
    }

    /// Takes note that a machine has started, perhaps in place of another, or has moved to another version of its template.
    pub fn note_start(&self, key: Key) {
        let mut records = self.records();
        if records.logs.get_mut(&key.machine).is_some_and(|log| !log.follow(key.template)) {
            records.logs.remove(&key.machine);
        }
        records.note_move(key, None);
    }

    /// Forgets what a rollback to a tick has undone, or with none, everything.
    pub fn forget_after(&self, tick: Option<u64>) {
        let (mut records, stands) = (self.records(), |noted| Some(noted) <= tick);
        records.moved.clear();
        records.earlier_hits.retain(|hit| stands(hit.tick));
        records.logs.values_mut().for_each(|log| log.retain(stands));
    }

    pub(super) fn set(&self, is_on: bool, is_sparing: bool) {
        self.0.is_off.store(!is_on, Relaxed);
        self.0.is_sparing.store(is_sparing, Relaxed);
    }

    pub(super) fn focus(&self, machine: u128) {
        self.0.focus.store(digest(machine), Relaxed);
    }

    pub(super) fn records(&self) -> MutexGuard<'_, Records> {
        self.0.records.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[expect(clippy::cast_possible_truncation, reason = "it is a hash")]
fn digest(machine: u128) -> u64 {
    fsm_core::mix((machine >> 64) as u64, machine as u64)
}

impl Records {
    pub(super) fn log(&mut self, key: Key) -> &mut Log {
        let log = self.logs.entry(key.machine).or_default();
        log.follow(key.template);
        log
    }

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
