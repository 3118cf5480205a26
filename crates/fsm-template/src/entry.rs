//! Which states a transition enters, and in what order.

use fsm_core::{NodeKind, StateId};

use crate::ast::{Template, Transition};

/// One part of entering a set of targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Enter this state itself. Later parts say what is entered inside it.
    State(StateId),
    /// Enter the inside of this state by its defaults.
    Default(StateId),
    /// Enter the inside of this history state's parent as it was, or by the history's defaults.
    History(StateId),
}

impl Template {
    /// What a transition enters, in document order. A `pop` resumes states, and enters none.
    #[must_use]
    pub fn entries(&self, transition: &Transition) -> Vec<Entry> {
        match transition.domain() {
            Some(domain) if !transition.targets().is_empty() => {
                self.plan(domain, transition.targets())
            }
            _ => Vec::new(),
        }
    }

    /// What [`Entry::Default`] stands for, or [`Entry::History`] when nothing is remembered.
    #[must_use]
    pub fn default_entries(&self, state: StateId) -> Vec<Entry> {
        let initial = &self.state(state).initial;
        match self.kind(state) {
            NodeKind::History if initial.is_empty() => vec![Entry::Default(self.parent(state))],
            NodeKind::History => self.plan(self.parent(state), initial),
            _ => self.plan(state, initial),
        }
    }

    /// The transitions that can enter a state. The template's defaults must not form a cycle, here and below.
    pub fn ways_into(&self, state: StateId) -> impl Iterator<Item = &Transition> {
        self.transitions.iter().filter(move |way| self.may_enter(&self.entries(way), state))
    }

    /// Whether the machine can start in a state.
    #[must_use]
    pub fn may_start_in(&self, state: StateId) -> bool {
        self.may_enter(&[Entry::Default(StateId::ROOT)], state)
    }

    /// Whether going to `target` from outside all its ancestors can enter a state.
    #[must_use]
    pub fn may_enter_towards(&self, target: StateId, state: StateId) -> bool {
        self.may_enter(&self.plan(StateId::ROOT, &[target]), state)
    }

    /// Whether these can enter a state.
    #[must_use]
    pub fn may_enter(&self, entries: &[Entry], state: StateId) -> bool {
        entries.iter().any(|&entry| match entry {
            Entry::State(entered) => entered == state,
            Entry::Default(outer) => {
                self.is_inside(state, outer) && self.may_enter(&self.default_entries(outer), state)
            }
            Entry::History(history) => self.is_inside(state, self.parent(history)),
        })
    }

    /// How to enter the inside of `outer` so as to reach `targets`, which are in document order.
    pub(crate) fn plan(&self, outer: StateId, targets: &[StateId]) -> Vec<Entry> {
        let mut entries = Vec::new();
        self.plan_inside(outer, targets, &mut entries);
        entries
    }

    fn plan_inside(&self, outer: StateId, mut targets: &[StateId], entries: &mut Vec<Entry>) {
        if let [history] = *targets
            && self.kind(history) == NodeKind::History
            && self.parent(history) == outer
        {
            return entries.push(Entry::History(history));
        }
        for &child in self.children_entered(outer, targets) {
            let end = self.nodes[child.index()].end;
            let own;
            (own, targets) = targets.split_at(targets.partition_point(|&target| target < end));
            entries.push(Entry::State(child));
            if own.iter().any(|&target| target != child) {
                self.plan_inside(child, own, entries);
            } else if self.kind(child) != NodeKind::Leaf {
                entries.push(Entry::Default(child));
            }
        }
    }

    fn children_entered(&self, outer: StateId, targets: &[StateId]) -> &[StateId] {
        let children = &self.state(outer).children;
        if self.kind(outer) == NodeKind::Parallel {
            return children;
        }
        let after =
            targets.first().map_or(0, |first| children.partition_point(|child| child <= first));
        &children[after.saturating_sub(1)..after]
    }
}
