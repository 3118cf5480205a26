//! Which machines own which, in saves. A state lists its children by entity and name.

use std::collections::BTreeSet;

use fsm_machine::drive::{ChildGroup, Children};
use fsm_machine::request::{Handle, Key, PoolId};
use fsm_machine::{Context, EntityKey};
use fsm_save::{SaveError, SavedChild, SavedChildren, SavedMachine, SavedState};

use crate::registry::runtime::Runtime;
use crate::scheduler::families::before_all;
use crate::scheduler::journal::Encoder;

/// Each is a signal to send, so a save cannot ask for more.
const MOST_UNTOLD: u32 = 1 << 20;

/// A machine that has been restored, and whether it was saved as a child.
pub(super) struct Restored<'a> {
    pub(super) handle: Handle,
    pub(super) saved: &'a SavedMachine,
    pub(super) is_owned: bool,
}

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    pub(super) fn children_of(&self, key: Key) -> &[ChildGroup<Handle>] {
        let children = self.tick_state.families.children.get(&self.view(key).handle());
        children.map_or(&[], Children::groups)
    }

    /// Without `encode`, the save is of one entity, and the children on others count as ended.
    pub(super) fn save_children(
        &self,
        key: Key,
        saved: &mut SavedMachine,
        encode: Option<Encoder<E>>,
    ) -> Result<(), SaveError> {
        let own = self.pools.record(key).entity();
        for group in self.children_of(key) {
            let state = state_named(saved, &group.state);
            let children =
                state.children.get_or_insert(SavedChildren { running: Vec::new(), untold: 0 });
            children.untold += group.untold;
            for child in group.running.iter().filter_map(|&it| self.machine(it).ok()) {
                let entity = match (child.entity().filter(|&it| Some(it) != own), encode) {
                    (None, _) => None,
                    (Some(entity), Some(encode)) => Some(encode(entity)?),
                    (Some(_), None) => {
                        children.untold += 1;
                        continue;
                    }
                };
                children.running.push(SavedChild { name: child.name().to_owned(), entity });
            }
        }
        Ok(())
    }

    /// `find` gives the machine that an owner's entry means, if the save has it.
    pub(super) fn restore_children(
        &mut self,
        machines: &[Restored<'_>],
        find: impl Fn(&Self, Handle, &SavedChild) -> Option<Handle>,
    ) {
        let mut unclaimed: BTreeSet<_> =
            machines.iter().filter(|it| it.is_owned).map(|it| it.handle).collect();
        for &Restored { handle: owner, saved, .. } in machines {
            let mut groups = Vec::new();
            for (state, children) in listed(saved) {
                let found = children.running.iter().map(|child| find(self, owner, child));
                let (running, ended): (Vec<_>, Vec<_>) =
                    found.partition(|it| it.is_some_and(|child| unclaimed.remove(&child)));
                let untold = children.untold + u32::try_from(ended.len()).unwrap_or(MOST_UNTOLD);
                let running = running.into_iter().flatten().collect();
                groups.push(ChildGroup { state: state.to_owned(), running, untold });
            }
            if !groups.is_empty() {
                let (families, children) =
                    (&mut self.tick_state.families, Children::from_iter(groups));
                families.owners.extend(children.running().map(|&child| (child, owner)));
                *families.edit(owner) = children;
            }
        }
        self.tick_state.families.dismiss(before_all(PoolId(0)), unclaimed);
    }
}

pub(super) fn check_children(saved: &SavedMachine) -> Result<(), SaveError> {
    if listed(saved).any(|(_, children)| children.untold >= MOST_UNTOLD) {
        return Err(SaveError::invalid("`untold` must be less than 2^20"));
    }
    Ok(())
}

/// The children of each state, after its name.
pub(super) fn listed(saved: &SavedMachine) -> impl Iterator<Item = (&str, &SavedChildren)> {
    let states = saved.states.iter().chain(saved.stack.iter().flatten());
    states.filter_map(|it| Some((it.name.as_deref().unwrap_or_default(), it.children.as_ref()?)))
}

/// Or else the template itself, which a save lists only if there is something to say of it.
fn state_named<'a>(saved: &'a mut SavedMachine, name: &str) -> &'a mut SavedState {
    let is_meant = |it: &SavedState| it.name.as_deref() == Some(name);
    let layer =
        saved.stack.iter_mut().find(|it| it.iter().any(is_meant)).unwrap_or(&mut saved.states);
    let place = layer.iter().position(is_meant).unwrap_or_else(|| {
        if layer.first().is_none_or(|it| it.name.is_some()) {
            layer.insert(0, SavedState::default());
        }
        0
    });
    &mut layer[place]
}
