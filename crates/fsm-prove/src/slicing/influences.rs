//! Which regions can change what others do.
//!
//! A part is a region, or the template, without the regions inside it. It goes by its outermost
//! state. A slice has some parts, and every part that can change what those do.

use std::collections::BTreeSet;

use fsm_core::{NodeKind, SignalId, StateId, TransitionId};
use fsm_template::ast::{Action, Template, Transition, Trigger};

use super::slice::Slice;

/// What transitions of several parts can be chosen for together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Event {
    Signal(SignalId),
    Tick,
}

impl Event {
    pub(crate) fn of(transition: &Transition) -> Option<Self> {
        match transition.trigger {
            Trigger::Signal(signal) => Some(Self::Signal(signal)),
            _ => transition.is_automatic().then_some(Self::Tick),
        }
    }
}

pub(crate) struct Influences<'a> {
    pub(crate) template: &'a Template,
    /// By state.
    parts: Vec<StateId>,
    /// By part, its transitions, and those of others that leave its states or reset its history.
    own: Vec<Vec<TransitionId>>,
    intruders: Vec<Vec<TransitionId>>,
    listeners: BTreeSet<(Event, StateId)>,
    raisers: BTreeSet<(Event, StateId)>,
    /// By part, whether a step anywhere can move it, since `always` and kept signals are tried after each.
    is_restless: Vec<bool>,
}

impl<'a> Influences<'a> {
    pub(crate) fn new(template: &'a Template) -> Self {
        let count = template.states.len();
        let mut influences = Self {
            template,
            parts: vec![StateId::ROOT; count],
            own: vec![Vec::new(); count],
            intruders: vec![Vec::new(); count],
            listeners: BTreeSet::new(),
            raisers: BTreeSet::new(),
            is_restless: vec![false; count],
        };
        if template.nodes.iter().all(|node| node.kind != NodeKind::Parallel) {
            return influences;
        }
        for state in template.state_ids().skip(1) {
            let outer = influences.part(template.parent(state));
            influences.parts[state.index()] = if template.is_region(state) { state } else { outer };
        }
        template.transition_ids().for_each(|id| influences.add_transition(id));
        for (state, action) in template.actions_by_state() {
            if let &Action::Raise(signal, _) = action {
                influences.raisers.insert((Event::Signal(signal), influences.part(state)));
            }
        }
        for state in restless_states(template) {
            influences.is_restless[influences.parts[state.index()].index()] = true;
        }
        influences
    }

    fn add_transition(&mut self, id: TransitionId) {
        let transition = self.template.transition(id);
        let part = self.part(transition.source);
        self.own[part.index()].push(id);
        self.listeners.extend(Event::of(transition).map(|event| (event, part)));
        for state in transition.domain().into_iter().chain(transition.reset) {
            if self.part(state) != part {
                self.intruders[self.parts[state.index()].index()].push(id);
            }
        }
    }

    pub(crate) fn part(&self, state: StateId) -> StateId {
        self.parts[state.index()]
    }

    /// Whether any transition is in a region.
    pub(crate) fn divides(&self) -> bool {
        self.own.iter().skip(1).any(|own| !own.is_empty())
    }

    /// The least slice in which these states do what they do in the whole. O(n log n) in the size of the template.
    pub(crate) fn slice(&self, states: &[StateId]) -> Slice {
        let mut closure = Closure {
            influences: self,
            open: [states, &[StateId::ROOT]].concat(),
            listeners: self.listeners.clone(),
            raisers: self.raisers.clone(),
            is_awaited: vec![false; self.parts.len()],
        };
        let mut is_kept = vec![false; self.parts.len()];
        while let Some(part) = closure.open.pop().map(|state| self.part(state)) {
            if self.is_restless[part.index()] {
                return Slice::whole(self.template);
            }
            if !std::mem::replace(&mut is_kept[part.index()], true) {
                closure.keep(part);
            }
        }
        Slice::exact(self.template, &|state| is_kept[self.part(state).index()])
    }
}

/// The states that have `always`, defer a signal, or listen to one that is deferred.
fn restless_states(template: &Template) -> impl Iterator<Item = StateId> {
    let mut is_deferred = vec![false; template.signals.len()];
    for (deferral, _) in &template.deferrals {
        is_deferred[deferral.signal.index()] = true;
    }
    let transitions = template.transitions.iter().filter(move |it| match it.trigger {
        Trigger::Signal(signal) => is_deferred[signal.index()],
        _ => it.is_always(),
    });
    transitions.map(|it| it.source).chain(template.deferrals.iter().map(|(it, _)| it.state))
}

/// A slice that is being worked out.
struct Closure<'a> {
    influences: &'a Influences<'a>,
    /// States whose parts have to be kept.
    open: Vec<StateId>,
    /// Those that have not been found to matter yet.
    listeners: BTreeSet<(Event, StateId)>,
    raisers: BTreeSet<(Event, StateId)>,
    /// By state, whether its completion has been.
    is_awaited: Vec<bool>,
}

impl Closure<'_> {
    fn keep(&mut self, part: StateId) {
        let Influences { template, own, intruders, .. } = self.influences;
        self.open.push(template.parent(part));
        self.open.extend(intruders[part.index()].iter().map(|&id| template.transition(id).source));
        for &id in &own[part.index()] {
            template.transition(id).for_each_state_asked(&mut |state| self.open.push(state));
            self.keep_causes(template.transition(id));
        }
    }

    fn keep_causes(&mut self, transition: &Transition) {
        let Some(event) = Event::of(transition) else {
            return self.keep_regions(transition.source);
        };
        let all = (event, StateId::ROOT)..=(event, StateId(u32::MAX));
        self.open.extend(self.raisers.extract_if(all, |_| true).map(|(_, part)| part));
        // A rival may take a signal before that has climbed, or be chosen first and stand in the way.
        let scope = transition.domain().unwrap_or(transition.source);
        let end = match event {
            Event::Signal(_) => self.influences.template.nodes[scope.index()].end,
            Event::Tick => transition.source,
        };
        let rivals = self.listeners.extract_if((event, scope)..(event, end), |_| true);
        self.open.extend(rivals.map(|(_, part)| part));
    }

    /// Keeps the regions that help to complete a state.
    fn keep_regions(&mut self, state: StateId) {
        let template = self.influences.template;
        if template.kind(state) == NodeKind::Parallel
            && !std::mem::replace(&mut self.is_awaited[state.index()], true)
        {
            for &region in &template.state(state).children {
                self.open.push(region);
                self.keep_regions(region);
            }
        }
    }
}
