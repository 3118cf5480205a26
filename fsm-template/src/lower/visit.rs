//! The second half of a tick: the automatic transitions, a parent's before its children's.

use fsm_core::{NodeKind, Progress, StateId, TransitionId};

use super::Lowerer;
use super::blocks::{Order, first, join, when};
use super::transition::Firing;
use crate::ast::{Transition, Trigger};
use crate::ir::{Block, Op, Test};

/// An automatic transition: when it is enabled, and how it fires or is offered.
struct Attempt {
    stays: bool,
    branch: (Test, Block),
}

impl Lowerer<'_> {
    pub(super) fn visit(&mut self) -> Block {
        let has_regions = self.layout.of(StateId::ROOT).has_regions;
        if !has_regions && !self.template.state_ids().any(|state| self.shares_steps(state)) {
            return self.visit_alone(StateId::ROOT);
        }
        let visit = self.visit_together(StateId::ROOT);
        if visit.is_empty() { visit } else { join([visit, vec![Op::Fire]]) }
    }

    /// Whether a transition that stays can fire together with a later one, or with a child's.
    fn shares_steps(&self, state: StateId) -> bool {
        let is_leaf = self.template.kind(state) == NodeKind::Leaf;
        let from_first_stay = self.template.automatic_of(state).skip_while(|(_, it)| !it.stays());
        from_first_stay.count() > usize::from(is_leaf)
    }

    fn visit_alone(&mut self, state: StateId) -> Block {
        let (samples, attempts) = self.attempts(state, Firing::Alone(state));
        let children = self.visit_children(state, Self::visit_alone);
        join([samples, first(attempts.into_iter().map(|it| it.branch).collect(), children)])
    }

    fn visit_together(&mut self, state: StateId) -> Block {
        let (samples, attempts) = self.attempts(state, Firing::Offered);
        let children = self.visit_children(state, Self::visit_together);
        if attempts.is_empty() {
            return children;
        }
        let is_spared = if state == StateId::ROOT { Test::TRUE } else { !Test::WillExit(state) };
        when(is_spared, join([samples, self.offer_in_turn(attempts), children]))
    }

    /// Offers each enabled stay, up to the first enabled move.
    fn offer_in_turn(&mut self, mut attempts: Vec<Attempt>) -> Block {
        let (mut block, mut has_moved) = (Vec::new(), None);
        while let Some(next) = attempts.first() {
            let moves = attempts.iter().take_while(|it| !it.stays).count();
            let is_turn = has_moved.map_or(Test::TRUE, |mark| !Test::Mark(mark));
            let ends_turn = !next.stays && moves < attempts.len();
            let mut branches: Vec<_> = attempts.drain(..moves.max(1)).map(|it| it.branch).collect();
            if ends_turn {
                let mark = *has_moved.get_or_insert_with(|| self.new_mark());
                for (_, offer) in &mut branches {
                    offer.push(Op::Mark { mark, value: Test::TRUE });
                }
            }
            block.extend(when(is_turn, first(branches, Vec::new())));
        }
        block
    }

    fn visit_children(&mut self, state: StateId, visit: fn(&mut Self, StateId) -> Block) -> Block {
        let is_settled = self.layout.of(state).fresh.map_or(Test::TRUE, |mark| !Test::Mark(mark));
        when(is_settled, self.each_child(state, Order::Document, visit))
    }

    /// The sampling of a state's `becomes` conditions, and each of its automatic transitions.
    fn attempts(&mut self, state: StateId, firing: Firing) -> (Block, Vec<Attempt>) {
        let mut samples = Vec::new();
        let attempts = self.template.automatic_of(state).map(|(id, transition)| {
            let trigger = self.trigger(id, &mut samples);
            Attempt { stays: transition.stays(), branch: self.attempt(id, trigger, firing) }
        });
        let attempts = attempts.collect();
        (samples, attempts)
    }

    fn trigger(&mut self, id: TransitionId, samples: &mut Block) -> Test {
        let Transition { source, ref trigger, .. } = *self.template.transition(id);
        let sample = self.layout.transitions[id.index()].sample.filter(|_| (self.moves)(source));
        match (trigger, sample) {
            (&Trigger::Outcome(ending), _) => {
                let mark = self.layout.of(source).endings[usize::from(ending == Progress::Failure)];
                mark.map_or(Test::FALSE, Test::Mark)
            }
            (Trigger::Becomes(condition), Some(flag)) => {
                let before = self.new_mark();
                samples.push(Op::Mark { mark: before, value: Test::Flag(flag) });
                samples.push(Op::Flag { flag, value: self.test(condition) });
                Test::all([Test::Flag(flag), !Test::Mark(before)])
            }
            _ => self
                .timer(id)
                .map_or(Test::TRUE, |timer| Test::all([self.is_unspent(id), Test::Due(timer)])),
        }
    }
}
