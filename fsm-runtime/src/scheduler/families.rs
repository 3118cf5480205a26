//! Which machines own which.

use std::collections::{BTreeMap, BTreeSet};

use fsm_machine::drive::Children;
use fsm_machine::request::{Handle, Key, PoolId};

#[derive(Clone, Default)]
pub(crate) struct Families {
    /// By owner. A machine is here from the call in which it asks for a child, so that none of its exits is missed.
    pub(crate) children: BTreeMap<Handle, Children<Handle>>,
    /// By child. One that has stopped stays until its last requests have been carried out.
    pub(crate) owners: BTreeMap<Handle, Handle>,
    /// The children that are to be cancelled, by their former owner.
    pub(crate) dismissed: BTreeMap<Handle, BTreeSet<Handle>>,
    /// The owners that may be owed a signal.
    pub(crate) due: BTreeSet<Handle>,
    stopped: Vec<Handle>,
    /// Whether any of those last three may have something in it.
    pub(crate) has_work: bool,
}

impl Families {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.children.is_empty() && self.owners.is_empty()
    }

    #[inline]
    pub(crate) fn has_owner_in(&self, pool: PoolId) -> bool {
        !self.children.is_empty() && self.search(pool)
    }

    #[inline(never)]
    fn search(&self, pool: PoolId) -> bool {
        self.children.range(before_all(pool)..).next().is_some_and(|(it, _)| it.key.pool == pool)
    }

    /// An owner's children, after a change to which it may be owed a signal.
    pub(crate) fn edit(&mut self, owner: Handle) -> &mut Children<Handle> {
        self.has_work = true;
        self.due.insert(owner);
        self.children.entry(owner).or_default()
    }

    /// Notes that a machine can hear signals again.
    pub(crate) fn wake(&mut self, machine: Handle) {
        if self.children.contains_key(&machine) {
            self.edit(machine);
        }
    }

    pub(crate) fn dismiss(&mut self, owner: Handle, children: impl IntoIterator<Item = Handle>) {
        for child in children {
            self.has_work = true;
            self.owners.insert(child, owner);
            self.dismissed.entry(owner).or_default().insert(child);
        }
    }

    pub(crate) fn is_dismissed(&self, child: Handle) -> bool {
        let siblings = self.owners.get(&child).and_then(|owner| self.dismissed.get(owner));
        siblings.is_some_and(|all| all.contains(&child))
    }

    #[inline(never)]
    pub(crate) fn note_stop(&mut self, machine: Handle) {
        if let Some(children) = self.children.remove(&machine) {
            self.dismiss(machine, children.running().copied());
        }
        let Some(&owner) = self.owners.get(&machine) else { return };
        self.has_work = true;
        self.stopped.push(machine);
        if self.children.get_mut(&owner).is_some_and(|children| children.end(&machine)) {
            self.due.insert(owner);
        }
    }

    /// No request may be waiting.
    pub(crate) fn forget_stopped(&mut self) {
        for child in self.stopped.drain(..) {
            self.owners.remove(&child);
        }
    }
}

/// A handle to no machine, which comes before all those of a pool.
pub(crate) fn before_all(pool: PoolId) -> Handle {
    Handle::new(Key { pool, slot: 0 }, (0, 0))
}
