//! The machines that one machine's states own.

use std::collections::BTreeSet;

use fsm_core::{ChildEvent, StateId};

use super::readable::Readable;
use super::view::StateView;
use crate::request::Exits;

/// The machines that one machine's states own, each known by a `K`.
///
/// This only keeps the books. Whoever runs the machines carries out each [`Request`](super::Request), cancels
/// the children that are given back here, and sends the [signals](Self::next_signal). Each `owner` is a view of the
/// machine that has these children.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Children<K> {
    /// In the order of their names, which a save keeps.
    pub(crate) groups: Vec<ChildGroup<K>>,
}

/// The children of one state. Once none is running or untold, the state is still to hear `children_ended`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ChildGroup<K> {
    /// The state's name. The template's is empty.
    pub state: String,
    /// Those that run.
    pub running: BTreeSet<K>,
    /// How many have ended without the state hearing `child_ended`.
    pub untold: u32,
}

impl<K: Ord> Children<K> {
    /// Those of each state.
    #[must_use]
    pub fn groups(&self) -> &[ChildGroup<K>] {
        &self.groups
    }

    /// All that run.
    pub fn running(&self) -> impl Iterator<Item = &K> {
        self.groups.iter().flat_map(|group| &group.running)
    }

    /// Whether a machine is one of those.
    pub fn contains(&self, child: &K) -> bool {
        self.groups.iter().any(|group| group.running.contains(child))
    }

    /// Gives a child to the state with this name.
    pub fn add(&mut self, state: &str, child: K) {
        self.merge(ChildGroup { state: state.to_owned(), running: [child].into(), untold: 0 });
    }

    /// Notes that a child of the state with this name could not start. It counts as ended.
    pub fn add_failed(&mut self, state: &str) {
        self.merge(ChildGroup { state: state.to_owned(), running: [].into(), untold: 1 });
    }

    /// Notes that a machine has stopped, and tells whether it was one of these.
    pub fn end(&mut self, child: &K) -> bool {
        let group = self.groups.iter_mut().find_map(|it| it.running.remove(child).then_some(it));
        group.map(|group| group.untold = group.untold.saturating_add(1)).is_some()
    }

    /// Gives back the children of states that have been exited.
    pub fn exit(&mut self, exits: &Exits, owner: StateView<'_>) -> Vec<K> {
        self.hand_up_to(|state| exits.was_alive(state), owner);
        let exited = self.groups.extract_if(.., |it| exits.contains(id_of(&it.state, owner)));
        exited.flat_map(|group| group.running).collect()
    }

    /// The next signal that an active state is owed. A paused one gets its own once it is resumed. Ask only when all of the
    /// owner's requests have been carried out.
    pub fn next_signal(&mut self, owner: StateView<'_>) -> Option<String> {
        self.hand_up(owner);
        let place = self.groups.iter().position(|it| {
            (it.untold > 0 || it.running.is_empty())
                && owner.by_id().is_active(id_of(&it.state, owner))
        })?;
        let group = &mut self.groups[place];
        if group.untold == 0 {
            return Some(ChildEvent::AllEnded.signal(&self.groups.remove(place).state).to_string());
        }
        group.untold -= 1;
        Some(ChildEvent::OneEnded.signal(&group.state).to_string())
    }

    /// A child that a state started as it was being exited goes to the innermost state around it that has stayed. Call
    /// this before the owner is reloaded, when all of its requests have been carried out.
    pub fn hand_up(&mut self, owner: StateView<'_>) {
        self.hand_up_to(|state| is_alive(state, owner), owner);
    }

    fn hand_up_to(&mut self, is_alive: impl Fn(StateId) -> bool, owner: StateView<'_>) {
        let is_stray = |it: &ChildGroup<K>| !is_alive(id_of(&it.state, owner));
        while let Some(place) = self.groups.iter().position(is_stray) {
            let group = self.groups.remove(place);
            let parent = owner.by_id().shape.node(id_of(&group.state, owner)).parent;
            self.merge(ChildGroup { state: owner.state_by_id(parent).to_owned(), ..group });
        }
    }

    pub(crate) fn merge(&mut self, new: ChildGroup<K>) {
        let place = self.groups.partition_point(|it| it.state < new.state);
        match self.groups.get_mut(place).filter(|it| it.state == new.state) {
            Some(group) => {
                group.running.extend(new.running);
                group.untold = group.untold.saturating_add(new.untold);
            }
            None => self.groups.insert(place, new),
        }
    }
}

fn id_of(state: &str, owner: StateView<'_>) -> StateId {
    owner.engine.labels().find_state(state).filter(|_| !state.is_empty()).unwrap_or_default()
}

pub(crate) fn is_alive(state: StateId, owner: StateView<'_>) -> bool {
    owner.by_id().is_active_or_paused(state)
}

impl<K> Default for Children<K> {
    fn default() -> Self {
        Self { groups: Vec::new() }
    }
}

impl<K: Ord> FromIterator<ChildGroup<K>> for Children<K> {
    fn from_iter<I: IntoIterator<Item = ChildGroup<K>>>(groups: I) -> Self {
        let mut children = Self::default();
        groups.into_iter().for_each(|group| children.merge(group));
        children
    }
}
