//! A signal that several regions may answer. Their transitions are chosen, and fire together.

use std::ops::Range;

use fsm_core::{NodeKind, SignalId, StateId, TransitionId};
use fsm_value::sort::Arrange;

use super::blocks::{first, join, switch, when};
use super::conflicts::leaves_its_region;
use super::lowerer::Lowerer;
use super::transition::Firing;
use crate::ast::Trigger;
use crate::ir::{Block, Mark, Op, Routine, Test};

/// A state that has transitions for one signal, or defers it.
struct Listener {
    state: StateId,
    transitions: Vec<TransitionId>,
    /// The index of its [`Deferral`](fsm_core::Deferral), if it defers the signal.
    deferral: Option<usize>,
    /// The nearest listener that encloses it.
    outer: Option<usize>,
    /// The mark that it was asked in this step, if several leaves can reach it.
    asked: Option<u32>,
}

/// Everyone who listens to one signal, in document order.
pub(super) struct Audience {
    /// There is none for `always`.
    signal: Option<SignalId>,
    listeners: Vec<Listener>,
    /// How those fire who are being lowered, unless each fires alone.
    firing: Option<Firing>,
}

impl Audience {
    /// The end of the run of listeners that begins at `from` and lies before `end`.
    fn before(&self, from: usize, end: u32) -> usize {
        from + self.listeners[from..].partition_point(|listener| listener.state.0 < end)
    }
}

impl Lowerer<'_> {
    /// The step for each signal that is heard at or inside an outermost parallel state.
    pub(super) fn signal_in_regions(
        &mut self,
        parallel: StateId,
        audiences: &mut [Audience],
    ) -> Vec<(SignalId, Block)> {
        let mut heard = Vec::new();
        for state in self.extent(parallel).map(StateId) {
            for (_, transition) in self.template.transitions_of(state) {
                if let Trigger::Signal(signal) = transition.trigger {
                    heard.push(signal);
                }
            }
            self.deferrals_of(state).for_each(|(_, it)| heard.push(it.signal));
        }
        heard.arrange();
        heard.dedup();
        let step = |&it: &SignalId| (it, self.dispatch(&mut audiences[it.index()], parallel));
        heard.iter().map(step).collect()
    }

    pub(super) fn audiences(&mut self) -> Vec<Audience> {
        let template = self.template;
        let audience = |signal| Audience { signal, listeners: Vec::new(), firing: None };
        let mut audiences: Vec<_> =
            (0..template.signals.len()).map(|it| audience(Some(SignalId::new(it)))).collect();
        for state in template.state_ids() {
            for (id, transition) in template.transitions_of(state) {
                if let Trigger::Signal(signal) = transition.trigger {
                    self.listener(&mut audiences[signal.index()].listeners, state)
                        .transitions
                        .push(id);
                }
            }
            for (index, deferral) in self.deferrals_of(state) {
                self.listener(&mut audiences[deferral.signal.index()].listeners, state).deferral =
                    Some(index);
            }
        }
        audiences
    }

    /// The step for `always`, which is chosen as for a signal.
    pub(super) fn always(&mut self) -> Block {
        let (template, mut listeners) = (self.template, Vec::new());
        for state in template.state_ids() {
            for (id, _) in template.transitions_of(state).filter(|(_, it)| it.is_always()) {
                self.listener(&mut listeners, state).transitions.push(id);
            }
        }
        if listeners.is_empty() {
            return Vec::new();
        }
        self.dispatch(&mut Audience { signal: None, listeners, firing: None }, StateId::ROOT)
    }

    /// That of a state, which is added unless it is the last.
    fn listener<'l>(
        &mut self,
        listeners: &'l mut Vec<Listener>,
        state: StateId,
    ) -> &'l mut Listener {
        if listeners.last().is_none_or(|last| last.state != state) {
            let mut earlier =
                std::iter::successors(listeners.len().checked_sub(1), |&at| listeners[at].outer);
            let outer = earlier.find(|&at| self.template.tree().covers(listeners[at].state, state));
            let asked =
                self.layout.of(state).has_regions.then(|| self.new_mark(Mark::Asked(state)));
            listeners.push(Listener {
                state,
                transitions: Vec::new(),
                deferral: None,
                outer,
                asked,
            });
        }
        let last = listeners.len() - 1;
        &mut listeners[last]
    }

    fn dispatch(&mut self, audience: &mut Audience, state: StateId) -> Block {
        let Audience { listeners, .. } = &*audience;
        let inner = audience.before(0, state.0)..audience.before(0, self.extent(state).end);
        let outer = listeners[inner.start].outer;
        let enclosing = std::iter::successors(outer, |&at| listeners[at].outer);
        let asked: Vec<_> = inner.clone().chain(enclosing).map(|at| &listeners[at]).collect();
        let marks = asked.iter().filter_map(|listener| listener.asked);
        let unmark = marks.map(|mark| Op::Mark { mark, value: Test::FALSE }).collect();
        audience.firing = self.firing(&asked);
        join([unmark, self.select(audience, state, inner, outer)])
    }

    /// How the transitions of some listeners fire, unless only one of them can be taken in a step.
    fn firing(&self, listeners: &[&Listener]) -> Option<Firing> {
        let template = self.template;
        let region =
            |it: &&Listener| template.tree().path(it.state).find(|&it| template.is_region(it));
        let mut transitions = listeners.iter().flat_map(|listener| &listener.transitions);
        if listeners.iter().any(|listener| listener.asked.is_some()) {
            Some(Firing::Offered)
        } else if listeners.windows(2).all(|pair| region(&pair[0]) == region(&pair[1])) {
            None
        } else if transitions.any(|&id| leaves_its_region(template, template.transition(id))) {
            Some(Firing::Offered)
        } else {
            Some(Firing::Chosen)
        }
    }

    fn outermost_parallel(&self, within: StateId, inner: StateId) -> Option<StateId> {
        let between = self.template.tree().path(inner).skip(1).take_while(|&state| state != within);
        between.filter(|&state| self.template.kind(state) == NodeKind::Parallel).last()
    }

    /// Climbs from each active leaf of `state`. `inner` are the listeners at or inside it, and
    /// `outer` is the nearest above it.
    fn select(
        &mut self,
        audience: &Audience,
        state: StateId,
        mut inner: Range<usize>,
        mut outer: Option<usize>,
    ) -> Block {
        if !inner.is_empty() && audience.listeners[inner.start].state == state {
            outer = inner.next();
        }
        match self.template.kind(state) {
            _ if inner.is_empty() => self.climb(audience, outer),
            NodeKind::Parallel => self.select_in_regions(audience, state, inner, outer),
            _ => {
                let mut arms = Vec::new();
                self.add_arms(audience, state, inner, outer, &mut arms);
                switch(self.layout.of(state).lane, arms)
            }
        }
    }

    /// Only the first region without listeners matters, because `outer` is only asked once.
    fn select_in_regions(
        &mut self,
        audience: &Audience,
        state: StateId,
        mut inner: Range<usize>,
        outer: Option<usize>,
    ) -> Block {
        let regions = &self.template.state(state).children;
        let (mut block, mut next, mut has_climbed) = (Vec::new(), 0, false);
        while next < regions.len() {
            let heard =
                audience.listeners[inner.clone()].first().map_or(regions.len(), |listener| {
                    regions.partition_point(|&region| region <= listener.state) - 1
                });
            if heard > next && !std::mem::replace(&mut has_climbed, true) {
                block.extend(self.climb(audience, outer));
            }
            if let Some(&region) = regions.get(heard) {
                let end = audience.before(inner.start, self.extent(region).end);
                block.extend(self.select(audience, region, inner.start..end, outer));
                inner.start = end;
            }
            next = heard + 1;
        }
        block
    }

    /// Splits the values that `state` can put in its lane by where the climb from each begins, so
    /// that one switch serves any depth of nesting.
    fn add_arms(
        &mut self,
        audience: &Audience,
        state: StateId,
        mut inner: Range<usize>,
        outer: Option<usize>,
        arms: &mut Vec<(Range<u32>, Block)>,
    ) {
        let mut rest = state.0 + 1..self.extent(state).end;
        while !inner.is_empty() {
            let listener = audience.listeners[inner.start].state;
            let part = self.outermost_parallel(state, listener).unwrap_or(listener);
            let (extent, end) =
                (self.extent(part), audience.before(inner.start, self.extent(part).end));
            self.add_climbs(audience, rest.start..extent.start, outer, arms);
            if self.template.kind(part) == NodeKind::Compound {
                self.add_arms(audience, part, inner.start + 1..end, Some(inner.start), arms);
            } else {
                let block = self.select(audience, part, inner.start..end, outer);
                arms.push((part.0..part.0 + 1, block));
            }
            (rest.start, inner.start) = (extent.end, end);
        }
        self.add_climbs(audience, rest, outer, arms);
    }

    /// Adds the arm for states that do not listen themselves.
    fn add_climbs(
        &mut self,
        audience: &Audience,
        states: Range<u32>,
        outer: Option<usize>,
        arms: &mut Vec<(Range<u32>, Block)>,
    ) {
        arms.extend((!states.is_empty()).then(|| (states, self.climb(audience, outer))));
    }

    fn climb(&mut self, audience: &Audience, from: Option<usize>) -> Block {
        let Some(listener) = from.map(|at| &audience.listeners[at]) else { return Vec::new() };
        let state = listener.state;
        if self.template.kind(state) == NodeKind::Leaf {
            return self.ask(audience, listener);
        }
        self.share(Routine::Climb(state, audience.signal), |this| this.ask(audience, listener))
    }

    fn ask(&mut self, audience: &Audience, listener: &Listener) -> Block {
        let firing = audience.firing.unwrap_or(Firing::Alone(listener.state));
        let branches =
            listener.transitions.iter().map(|&id| self.attempt(id, Test::TRUE, firing)).collect();
        let otherwise = listener
            .deferral
            .map_or_else(|| self.climb(audience, listener.outer), |it| vec![Op::Defer(it)]);
        let block = first(branches, otherwise);
        match listener.asked {
            Some(mark) => {
                when(!Test::Mark(mark), join([vec![Op::Mark { mark, value: Test::TRUE }], block]))
            }
            None => block,
        }
    }
}
