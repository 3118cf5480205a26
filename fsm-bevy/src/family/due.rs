//! What waits for the end of the tick.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use fsm_runtime::drive::Queued;

use super::MachineId;
use super::moves::Move;

/// All charts share one.
#[derive(Clone, Default)]
pub(crate) struct Due(Arc<Mutex<Lists>>);

#[derive(Default)]
pub(super) struct Lists {
    /// The owners that may be owed a signal, each with those that its children have sent.
    pub(super) owners: BTreeMap<MachineId, VecDeque<Queued>>,
    /// The signals for owners that may have been taken from their entities, until those arrive or stop.
    pub(super) kept: BTreeMap<MachineId, VecDeque<Queued>>,
    /// The owners whose children may be gone.
    pub(super) doubted_owners: BTreeSet<MachineId>,
    /// The children whose owner may be gone.
    pub(super) doubted_children: BTreeSet<MachineId>,
    /// The moves that a machine is yet to learn of, under the place by which it is known.
    pub(super) moves: BTreeMap<MachineId, Vec<Move>>,
    /// The guests whose machines have moved away.
    pub(super) vacated_guests: Vec<MachineId>,
    /// How many children have been started since the last tick.
    pub(super) starts: u32,
}

impl PartialEq for Due {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Due {
    pub(super) fn lists(&self) -> MutexGuard<'_, Lists> {
        crate::lock(&self.0)
    }

    pub(crate) fn owe(&self, owner: MachineId, signals: impl IntoIterator<Item = Queued>) {
        self.lists().owners.entry(owner).or_default().extend(signals);
    }

    pub(crate) fn keep_signals_for(&self, owner: MachineId) {
        self.lists().kept.entry(owner).or_default();
    }

    /// Gives an owner that has arrived what was kept for it.
    pub(super) fn forward_signals(&self, old: &MachineId, new: &MachineId) {
        let mut lists = self.lists();
        if let Some(mut signals) = lists.kept.remove(old) {
            signals.extend(lists.owners.remove(old).into_iter().flatten());
            lists.owners.entry(new.clone()).or_default().extend(signals);
        }
    }

    /// Forgets what belongs to the frame that a rollback has left.
    pub(crate) fn roll_back(&self) {
        let mut lists = self.lists();
        lists.owners.clear();
        lists.kept.clear();
        lists.moves.clear();
    }

    pub(super) fn leave_moves(&self, reader: &MachineId, moves: Vec<Move>) {
        if !moves.is_empty() {
            self.lists().moves.entry(reader.clone()).or_default().extend(moves);
        }
    }

    pub(super) fn take_moves(&self, reader: &MachineId) -> Vec<Move> {
        self.lists().moves.remove(reader).unwrap_or_default()
    }

    pub(crate) fn doubt_owner(&self, owner: MachineId) {
        self.lists().doubted_owners.insert(owner);
    }

    pub(super) fn doubt_children(&self, children: impl Iterator<Item = MachineId>) {
        self.lists().doubted_children.extend(children);
    }
}
