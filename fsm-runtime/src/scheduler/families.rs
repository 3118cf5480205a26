//! Which machines own which.
//!
//! Nothing here is generic, so a game does not compile these collections again.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use fsm_core::StateId;
use fsm_machine::drive::{Children, StateView};
use fsm_machine::request::{Exits, Handle, Key, PoolId};

#[derive(Clone, Default)]
pub(crate) struct Families {
    /// By owner. A machine is here from the call in which it asks for a child, so that none of its exits is missed.
    pub(crate) children: BTreeMap<Handle, Children<Handle>>,
    /// By child. One that has stopped stays until its last requests have been carried out.
    pub(crate) owners: BTreeMap<Handle, Handle>,
    /// The children that are to be cancelled, by their former owner.
    dismissed: BTreeMap<Handle, BTreeSet<Handle>>,
    /// The owners that may be owed a signal.
    due: BTreeSet<Handle>,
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

    /// Gives a child to a state of its owner. Without a view that owner has stopped, and the child is to be cancelled.
    pub(crate) fn adopt(
        &mut self,
        (owner, state): (Handle, StateId),
        view: Option<StateView<'_>>,
        child: Handle,
    ) {
        self.owners.insert(child, owner);
        match view {
            Some(view) => self.edit(owner).add(view.state_by_id(state), child),
            None => self.dismiss(owner, [child]),
        }
    }

    /// Notes that a state's child could not start.
    pub(crate) fn add_failed(&mut self, (owner, state): (Handle, StateId), view: StateView<'_>) {
        self.edit(owner).add_failed(view.state_by_id(state));
    }

    /// Dismisses the children of states that have been exited.
    pub(crate) fn exit(&mut self, owner: Handle, view: StateView<'_>, exits: &Exits) {
        let exited = self.edit(owner).exit(exits, view);
        self.dismiss(owner, exited);
    }

    /// The next signal that an owner is owed, unless it is suspended. Any more wait for the next round.
    pub(crate) fn next_signal(
        &mut self,
        owner: Handle,
        view: StateView<'_>,
        is_suspended: bool,
    ) -> Option<String> {
        let children = self.children.get_mut(&owner)?;
        let signal = if is_suspended { None } else { children.next_signal(view) };
        if signal.is_some() {
            self.edit(owner);
        } else if children.groups().is_empty() {
            self.children.remove(&owner);
        }
        signal
    }

    /// The rounds that telling all owners can take. A child can take one to be cancelled or told of, and an owner one more.
    pub(crate) fn rounds_needed(&self) -> usize {
        let groups =
            self.due.iter().filter_map(|it| self.children.get(it)).flat_map(Children::groups);
        groups.map(|it| it.untold as usize).sum::<usize>() + 2 * self.owners.len()
    }

    /// The owners that may be owed a signal, in order.
    pub(crate) fn take_due(&mut self) -> Vec<Handle> {
        take(&mut self.due).into_iter().collect()
    }

    /// The children that are to be cancelled, in order.
    pub(crate) fn take_dismissed(&mut self) -> Vec<Handle> {
        let mut all: Vec<_> = take(&mut self.dismissed).into_values().flatten().collect();
        all.sort_unstable();
        all
    }

    /// Those of one owner.
    pub(crate) fn take_dismissed_by(&mut self, owner: Handle) -> Vec<Handle> {
        self.dismissed.remove(&owner).into_iter().flatten().collect()
    }

    pub(crate) fn has_dismissed(&self) -> bool {
        !self.dismissed.is_empty()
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
