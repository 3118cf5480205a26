//! What one machine has done lately, and what it found out on the way.

use std::collections::{BTreeMap, VecDeque};

use fsm_core::{NodeId, Note, Progress, Seen, StateId, Subject, Taken, TransitionId};

/// The transitions that are kept.
const KEPT: usize = 24;

/// One machine's last transitions, and the last result of each of its guards and nodes.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// The id of the template that the machine runs. All but `fired` is about that.
    version: u64,
    /// The newest comes first.
    pub(super) fired: VecDeque<Fired>,
    pub(super) trials: BTreeMap<Subject, Trial>,
    /// Each with its tick.
    pub(super) said: BTreeMap<NodeId, (Progress, u64)>,
    /// Those of the subject that is being tested.
    notes: Vec<Note>,
}

/// The last test of a subject.
#[derive(Clone, Debug, Default)]
pub(super) struct Trial {
    pub(super) tick: u64,
    pub(super) notes: Vec<Note>,
}

#[derive(Clone, Debug)]
pub(super) struct Fired {
    pub(super) tick: u64,
    pub(super) version: u64,
    pub(super) transition: TransitionId,
    pub(super) from: StateId,
    pub(super) to: Option<StateId>,
    /// The nearest guard up to its own that was tested in that tick. An option of a `choose` has that of the first.
    pub(super) guard: Option<(Subject, Trial)>,
}

impl Log {
    /// Takes note of what an observer was told.
    pub fn note(&mut self, tick: u64, seen: Seen<'_>) {
        match seen {
            Seen::Taken(taken) => self.note_taken(tick, taken),
            Seen::Noted(note @ (Note::Read(..) | Note::Tested(Subject::Part, _))) => {
                self.notes.push(note);
            }
            // While an option runs to its end, its node reads nothing, and the scores that picked it are still the reason.
            Seen::Noted(Note::Tested(Subject::Node(_), _)) if self.notes.is_empty() => {}
            Seen::Noted(Note::Tested(subject, _)) => {
                let trial = self.trials.entry(subject).or_default();
                trial.tick = tick;
                std::mem::swap(&mut trial.notes, &mut self.notes);
                self.notes.clear();
            }
            Seen::Noted(Note::Said(node, progress)) => _ = self.said.insert(node, (progress, tick)),
            Seen::Node(..) => {}
        }
    }

    fn note_taken(&mut self, tick: u64, Taken { transition, from, to, .. }: Taken<'_>) {
        let guard = self.trials.range(..=Subject::Guard(transition)).next_back();
        let guard = guard.filter(|(_, it)| it.tick == tick).map(|(&key, it)| (key, it.clone()));
        self.fired.truncate(KEPT - 1);
        self.fired.push_front(Fired { tick, version: self.version, transition, from, to, guard });
    }

    /// Forgets what only another version of the template gives a meaning. Tells whether it was another.
    pub(crate) fn follow(&mut self, version: u64) -> bool {
        let is_other = self.version != version;
        if is_other {
            *self = Self { version, fired: std::mem::take(&mut self.fired), ..Self::default() };
        }
        is_other
    }

    pub(crate) fn retain(&mut self, stands: impl Fn(u64) -> bool) {
        self.fired.retain(|fired| stands(fired.tick));
        self.trials.retain(|_, trial| stands(trial.tick));
        self.said.retain(|_, &mut (_, tick)| stands(tick));
    }
}
