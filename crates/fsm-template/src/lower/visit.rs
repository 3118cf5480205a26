//! The second half of a tick: the automatic transitions, a parent's before its children's.

use fsm_core::{NodeKind, Progress, StateId, Subject, TransitionId};

use super::blocks::{Order, first, join, when};
use super::clocks::measure_if_missing;
use super::conflicts::leaves_its_region;
use super::lowerer::Lowerer;
use super::transition::Firing;
use crate::ast::{Delay, Transition, Trigger};
use crate::ir::{Block, Mark, Op, Test, Wait};

/// An automatic transition: when it is enabled, and how it fires or is offered.
struct Attempt {
    may_stay: bool,
    branch: (Test, Block),
}

/// A way for a state's behavior to end, its flag, and the mark that holds that during the visit.
#[derive(Clone, Copy)]
struct Ending {
    said: Progress,
    flag: u32,
    mark: u32,
}

impl Lowerer<'_> {
    pub(super) fn visit(&mut self) -> Block {
        let has_regions = self.layout.of(StateId::ROOT).has_regions;
        if !has_regions && !self.template.state_ids().any(|state| self.shares_steps(state)) {
            return self.visit_alone(StateId::ROOT);
        }
        self.visit_together(StateId::ROOT)
    }

    /// Whether a transition that stays can fire together with a later one, or with a child's.
    fn shares_steps(&self, state: StateId) -> bool {
        let is_leaf = self.template.kind(state) == NodeKind::Leaf;
        let from_first_stay = self.template.automatic_of(state).skip_while(|(_, it)| !it.stays());
        from_first_stay.count() > usize::from(is_leaf)
    }

    fn visit_alone(&mut self, state: StateId) -> Block {
        let (samples, attempts) = self.attempts(state, Firing::Alone(state), None);
        let children = self.visit_children(state, Self::visit_alone);
        join([samples, first(attempts.into_iter().map(|it| it.branch).collect(), children)])
    }

    fn visit_together(&mut self, state: StateId) -> Block {
        let has_moved = self.has_turn_after_move(state).then(|| self.new_mark(Mark::Moved(state)));
        let template = self.template;
        let may_conflict =
            template.automatic_of(state).any(|(_, it)| leaves_its_region(template, it));
        let firing = if may_conflict { Firing::Offered } else { Firing::Chosen };
        let (samples, attempts) = self.attempts(state, firing, has_moved);
        let children = self.visit_children(state, Self::visit_together);
        if attempts.is_empty() {
            return children;
        }
        let is_spared =
            if self.is_preempted[state.index()] { !Test::WillExit(state) } else { Test::TRUE };
        when(is_spared, join([samples, offer_in_turn(attempts, has_moved), children]))
    }

    /// Whether a move has to keep the transitions after it from being tried, by more than an `else`.
    fn has_turn_after_move(&self, state: StateId) -> bool {
        let mut from_first_move =
            self.template.automatic_of(state).skip_while(|(_, it)| it.stays());
        from_first_move.any(|(_, it)| it.stays() || it.alternative.is_some())
    }

    fn visit_children(&mut self, state: StateId, visit: fn(&mut Self, StateId) -> Block) -> Block {
        let is_settled = self.layout.of(state).fresh.map_or(Test::TRUE, |mark| !Test::Mark(mark));
        let (template, mut inside) = (self.template, self.extent(state).skip(1));
        let timer = self
            .timetable(state)
            .filter(|_| !inside.any(|it| template.tries_conditions(StateId(it))));
        let has_turn = Test::all([is_settled, timer.map_or(Test::TRUE, Test::Due)]);
        when(has_turn, self.each_child(state, Order::Document, &visit))
    }

    /// What a state samples before it tries anything, and each of its automatic transitions.
    fn attempts(
        &mut self,
        state: StateId,
        firing: Firing,
        has_moved: Option<u32>,
    ) -> (Block, Vec<Attempt>) {
        let mut samples = Vec::new();
        let is_kept = !self.is_hidden(state);
        let endings = self.layout.of(state).endings().filter(|_| is_kept);
        let endings: Vec<_> =
            endings.map(|it| self.sample_ending(state, it, &mut samples)).collect();
        let (mut attempts, mut untried) = (Vec::new(), endings.clone());
        let template = self.template;
        for (id, transition) in template.automatic_of(state).filter(|(_, it)| !it.is_follower()) {
            let trigger = match endings.iter().find(|it| transition.waits_for(it.said)) {
                Some(ending) => Test::Mark(ending.mark),
                None => self.trigger(id, &mut samples),
            };
            // The state may outlast a move, and must then still hear how its behavior ended.
            let keep = |it: &Ending| Op::Flag { flag: it.flag, value: Test::Mark(it.mark) };
            let mut before_move: Block = untried.iter().map(keep).collect();
            before_move.extend(has_moved.map(|mark| Op::Mark { mark, value: Test::TRUE }));
            let branch = self.attempt_with(id, trigger, firing, &before_move);
            let may_stay = template.with_alternatives(id).any(|it| template.transition(it).stays());
            attempts.push(Attempt { may_stay, branch });
            untried.retain(|it| !transition.waits_for(it.said));
        }
        (samples, attempts)
    }

    fn sample_ending(
        &mut self,
        state: StateId,
        (said, flag): (Progress, u32),
        samples: &mut Block,
    ) -> Ending {
        let mark = self.new_mark(Mark::Ended(state, said));
        samples.push(Op::Mark { mark, value: Test::Flag(flag) });
        samples.push(Op::Flag { flag, value: Test::FALSE });
        Ending { said, flag, mark }
    }

    fn trigger(&mut self, id: TransitionId, samples: &mut Block) -> Test {
        let transition @ &Transition { source, ref trigger, .. } = self.template.transition(id);
        let sample = self.layout.transitions[id.index()].sample.filter(|_| self.moves(source));
        match (trigger, sample) {
            (Trigger::Becomes(condition), Some(flag)) => {
                let before = self.new_mark(Mark::Sampled(id));
                samples.push(Op::Mark { mark: before, value: Test::Flag(flag) });
                let value = self.noted_condition(Subject::Sample(id), condition);
                samples.push(Op::Flag { flag, value });
                Test::all([Test::Flag(flag), !Test::Mark(before)])
            }
            _ => self.timer(id).map_or(Test::TRUE, |timer| {
                if let (Wait::Word(word), Some(Delay::Computed(hook))) =
                    (timer.wait, transition.delay())
                {
                    samples.extend(measure_if_missing(word, hook));
                }
                Test::all([self.is_unspent(id), self.delay_is_due(id, timer)])
            }),
        }
    }
}

/// Offers each enabled stay, up to the first enabled move.
fn offer_in_turn(attempts: Vec<Attempt>, has_moved: Option<u32>) -> Block {
    let is_turn = has_moved.map_or(Test::TRUE, |mark| !Test::Mark(mark));
    let (mut block, mut moves) = (Vec::new(), Vec::new());
    for Attempt { may_stay, branch } in attempts {
        moves.push(branch);
        if may_stay {
            block.extend(when(is_turn.clone(), first(std::mem::take(&mut moves), Vec::new())));
        }
    }
    join([block, when(is_turn, first(moves, Vec::new()))])
}
