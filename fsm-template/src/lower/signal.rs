//! A signal starts at each active leaf, and climbs until a state has an enabled transition for it.

use std::ops::Range;

use fsm_core::{NodeKind, SignalId, StateId, TransitionId};

use super::Lowerer;
use super::blocks::{Routine, first, join, switch, when};
use super::transition::Firing;
use crate::ast::Trigger;
use crate::ir::{Block, Op, Test};

/// A state that has transitions for one signal.
struct Listener {
    state: StateId,
    transitions: Vec<TransitionId>,
    /// The nearest listener that encloses it.
    outer: Option<usize>,
    /// The mark that it was asked in this step, if several leaves can reach it.
    asked: Option<u32>,
}

/// Everyone who listens to one signal, in document order.
struct Audience {
    signal: SignalId,
    listeners: Vec<Listener>,
}

impl Audience {
    /// The end of the run of listeners that begins at `from` and lies before `end`.
    fn before(&self, from: usize, end: u32) -> usize {
        from + self.listeners[from..].partition_point(|listener| listener.state.0 < end)
    }
}

impl Lowerer<'_> {
    pub(super) fn signals(&mut self) -> Vec<Block> {
        self.audiences().iter().map(|audience| self.dispatch(audience)).collect()
    }

    pub(super) fn dones(&mut self) -> Vec<(StateId, Block)> {
        let template = self.template;
        let dones = template.state_ids().skip(1).map(|state| {
            let own = template
                .transitions_of(state)
                .filter(|(_, each)| matches!(each.trigger, Trigger::Done));
            let branches =
                own.map(|(id, _)| self.attempt(id, Test::TRUE, Firing::Alone(state))).collect();
            let step = first(branches, Vec::new());
            if step.is_empty() {
                return (state, step);
            }
            (state, when(Test::all([self.is_active(state), self.is_complete(state)]), step))
        });
        dones.filter(|(_, step)| !step.is_empty()).collect()
    }

    fn audiences(&mut self) -> Vec<Audience> {
        let template = self.template;
        let audience = |index| Audience { signal: SignalId::new(index), listeners: Vec::new() };
        let mut audiences: Vec<_> = (0..template.signals.len()).map(audience).collect();
        for (id, transition) in
            template.state_ids().flat_map(|state| template.transitions_of(state))
        {
            if let Trigger::Signal(signal) = transition.trigger {
                self.add_listener(&mut audiences[signal.index()].listeners, transition.source, id);
            }
        }
        audiences
    }

    fn add_listener(&mut self, listeners: &mut Vec<Listener>, state: StateId, id: TransitionId) {
        if let Some(last) = listeners.last_mut().filter(|last| last.state == state) {
            return last.transitions.push(id);
        }
        let mut earlier =
            std::iter::successors(listeners.len().checked_sub(1), |&at| listeners[at].outer);
        let outer = earlier.find(|&at| self.template.tree().covers(listeners[at].state, state));
        let asked = self.layout.of(state).has_regions.then(|| self.new_mark());
        listeners.push(Listener { state, transitions: vec![id], outer, asked });
    }

    fn dispatch(&mut self, audience: &Audience) -> Block {
        let asked = audience.listeners.iter().filter_map(|listener| listener.asked);
        let unmark = asked.map(|mark| Op::Mark { mark, value: Test::FALSE }).collect();
        let select = self.select(audience, StateId::ROOT, 0..audience.listeners.len(), None);
        let offers = audience.listeners.iter().any(|listener| !self.is_alone(listener.state));
        join([unmark, select, Vec::from_iter(offers.then_some(Op::Fire))])
    }

    /// Whether there is only one active leaf whenever a state is active.
    fn is_alone(&self, state: StateId) -> bool {
        !self.layout.of(state).has_regions
            && self.outermost_parallel(StateId::ROOT, state).is_none()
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
                arms.push((
                    part.0..part.0 + 1,
                    self.select(audience, part, inner.start..end, outer),
                ));
            }
            (rest.start, inner.start) = (extent.end, end);
        }
        self.add_climbs(audience, rest, outer, arms);
    }

    /// Adds the arms for states that do not listen themselves. A few leaves get an arm each, with
    /// their exits spelt out, which saves a second switch. Many share one, which bounds the code.
    fn add_climbs(
        &mut self,
        audience: &Audience,
        states: Range<u32>,
        outer: Option<usize>,
        arms: &mut Vec<(Range<u32>, Block)>,
    ) {
        const FEW: usize = 8;
        let Some(listener) = outer.map(|at| &audience.listeners[at]) else { return };
        if self.extent(listener.state).len() > FEW + 1 || !self.is_alone(listener.state) {
            return arms
                .extend((!states.is_empty()).then(|| (states, self.climb(audience, outer))));
        }
        for leaf in states.map(StateId).filter(|&state| self.template.kind(state) == NodeKind::Leaf)
        {
            arms.push((self.extent(leaf), self.ask(audience, listener, Firing::Alone(leaf))));
        }
    }

    fn climb(&mut self, audience: &Audience, from: Option<usize>) -> Block {
        let Some(listener) = from.map(|at| &audience.listeners[at]) else { return Vec::new() };
        let state = listener.state;
        let firing = if self.is_alone(state) { Firing::Alone(state) } else { Firing::Offered };
        if self.template.kind(state) == NodeKind::Leaf {
            return self.ask(audience, listener, firing);
        }
        self.share(Routine::Climb(state, audience.signal), |this| {
            this.ask(audience, listener, firing)
        })
    }

    fn ask(&mut self, audience: &Audience, listener: &Listener, firing: Firing) -> Block {
        let branches =
            listener.transitions.iter().map(|&id| self.attempt(id, Test::TRUE, firing)).collect();
        let block = first(branches, self.climb(audience, listener.outer));
        match listener.asked {
            Some(mark) => {
                when(!Test::Mark(mark), join([vec![Op::Mark { mark, value: Test::TRUE }], block]))
            }
            None => block,
        }
    }
}
