//! Leaving out the regions that have no say in a question.
//!
//! A part is a region, or the template, without the regions inside it. A slice has some parts, and
//! every part that can change what those do. The others keep their states and lose their transitions,
//! so a slice does exactly what its parts do in the whole chart, in far fewer configurations.

use std::collections::HashMap;
use std::rc::Rc;

use fsm_core::{SignalId, StateId};

use crate::ast::{Action, Actions, Condition, Template, Transition, Trigger};

/// Past this many pairs of a part and a transition, a template is explored whole.
const MOST_PAIRS: usize = 1 << 22;

/// For each state, whether it has its transitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Slice(Rc<[bool]>);

impl Slice {
    pub(super) fn whole(template: &Template) -> Self {
        Self(vec![true; template.states.len()].into())
    }

    pub(super) fn moves(&self, state: StateId) -> bool {
        self.0[state.index()]
    }

    pub(super) fn size(&self) -> usize {
        self.0.iter().filter(|&&moves| moves).count()
    }

    pub(super) fn is_whole(&self) -> bool {
        !self.0.contains(&false)
    }

    pub(super) fn includes(&self, other: &Self) -> bool {
        self.0.iter().zip(&*other.0).all(|(&ours, &theirs)| ours || !theirs)
    }
}

/// Which parts can change what others do. A part goes by its outermost state.
pub(super) struct Influences {
    /// By state.
    parts: Vec<StateId>,
    /// For each part, those that it depends on.
    needs: HashMap<StateId, Vec<StateId>>,
}

impl Influences {
    pub(super) fn new(template: &Template) -> Self {
        let regions = template.state_ids().filter(|&state| template.is_region(state)).count();
        let divides = regions.saturating_mul(template.transitions.len()) <= MOST_PAIRS;
        let mut parts = vec![StateId::ROOT; template.states.len()];
        for state in template.state_ids().skip(1).filter(|_| divides) {
            let is_region = template.is_region(state);
            parts[state.index()] =
                if is_region { state } else { parts[template.parent(state).index()] };
        }
        let mut influences = Self { parts, needs: HashMap::new() };
        if divides && regions > 0 {
            influences.add_all(template);
        }
        influences
    }

    /// The least slice in which these states do what they do in the whole.
    pub(super) fn slice(&self, states: impl IntoIterator<Item = StateId>) -> Slice {
        let mut open: Vec<_> =
            states.into_iter().chain([StateId::ROOT]).map(|it| self.part(it)).collect();
        let mut is_kept = vec![false; self.parts.len()];
        while let Some(part) = open.pop() {
            if !std::mem::replace(&mut is_kept[part.index()], true) {
                open.extend(self.needs.get(&part).into_iter().flatten());
            }
        }
        Slice(self.parts.iter().map(|part| is_kept[part.index()]).collect())
    }

    pub(super) fn part(&self, state: StateId) -> StateId {
        self.parts[state.index()]
    }

    fn add(&mut self, dependent: StateId, cause: StateId) {
        let (dependent, cause) = (self.part(dependent), self.part(cause));
        self.needs.entry(dependent).or_default().extend((dependent != cause).then_some(cause));
    }

    fn add_all(&mut self, template: &Template) {
        let (raisers, listeners) = (self.raisers(template), self.listeners(template));
        for region in template.state_ids().skip(1).filter(|&state| template.is_region(state)) {
            self.add(region, template.parent(region));
            // It helps to complete each parallel state that it is directly in.
            let regions = template.tree().path(region).take_while(|&it| template.is_region(it));
            for parallel in regions.map(|it| template.parent(it)) {
                if template
                    .transitions_of(parallel)
                    .any(|(_, it)| matches!(it.trigger, Trigger::Done))
                {
                    self.add(parallel, region);
                }
            }
        }
        for transition in &template.transitions {
            let source = transition.source;
            transition
                .domain()
                .into_iter()
                .chain(transition.reset)
                .for_each(|it| self.add(it, source));
            transition.conditions().flat_map(states_in).for_each(|state| self.add(source, state));
            let Some(event) = event(transition) else { continue };
            let rivals = listeners[&event].iter().filter(|&&it| is_rival(template, transition, it));
            let raisers = event.and_then(|signal| raisers.get(&signal)).into_iter().flatten();
            rivals.chain(raisers).for_each(|&cause| self.add(source, cause));
        }
    }

    fn raisers(&self, template: &Template) -> HashMap<SignalId, Vec<StateId>> {
        let of_states = template.state_ids().zip(&template.states).flat_map(|(id, it)| {
            [&it.on_enter, &it.on_tick, &it.on_exit, &it.on_pause, &it.on_resume].map(|it| (id, it))
        });
        let of_transitions = template.transitions.iter().map(|it| (it.source, &it.action));
        self.grouped(of_states.chain(of_transitions).flat_map(|(state, Actions { list, .. })| {
            list.iter().filter_map(move |action| match *action {
                Action::Raise(signal, _) => Some((signal, state)),
                Action::Run(_) => None,
            })
        }))
    }

    fn listeners(&self, template: &Template) -> HashMap<Option<SignalId>, Vec<StateId>> {
        self.grouped(template.transitions.iter().filter_map(|it| Some((event(it)?, it.source))))
    }

    /// For each key, the parts of its states.
    fn grouped<K: Ord + std::hash::Hash>(
        &self,
        states: impl Iterator<Item = (K, StateId)>,
    ) -> HashMap<K, Vec<StateId>> {
        let pairs: std::collections::BTreeSet<_> =
            states.map(|(key, it)| (key, self.part(it))).collect();
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        for (key, part) in pairs {
            groups.entry(key).or_default().push(part);
        }
        groups
    }
}

/// The signal that a transition is chosen for along with others, or none for a tick.
#[expect(clippy::option_option, reason = "a `done` has no such event")]
fn event(transition: &Transition) -> Option<Option<SignalId>> {
    match transition.trigger {
        Trigger::Signal(signal) => Some(Some(signal)),
        _ => transition.is_automatic().then_some(None),
    }
}

/// Whether a part that answers the same event can keep a transition from firing. It may take a signal
/// before that has climbed, or be chosen first and stand in the way.
fn is_rival(template: &Template, transition: &Transition, part: StateId) -> bool {
    let scope = transition.domain().unwrap_or(transition.source);
    template.is_inside(part, scope) && (!transition.is_automatic() || part < transition.source)
}

/// The states that a condition asks about.
pub(super) fn states_in(condition: &Condition) -> Vec<StateId> {
    let mut states = Vec::new();
    condition.for_each_atom(&mut |atom| {
        if let Condition::In(state) = atom {
            states.push(*state);
        }
    });
    states
}
