//! Trying one transition, and firing it.

use fsm_core::{StateId, Subject, TransitionId};

use super::blocks::{actions, join, when};
use super::lowerer::Lowerer;
use crate::ast::{Effect, Transition};
use crate::ir::{Block, Op, Test};

/// How an enabled transition comes to fire.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Firing {
    /// On the spot, because no other can fire with it. This state is known to be active.
    Alone(StateId),
    /// As part of a step with others, unless it conflicts with them.
    Offered,
    /// As part of a step with others, with which it cannot conflict.
    Chosen,
}

impl Lowerer<'_> {
    /// A branch that fires or offers a transition, if `trigger` passes and it is enabled.
    pub(super) fn attempt(
        &mut self,
        id: TransitionId,
        trigger: Test,
        firing: Firing,
    ) -> (Test, Block) {
        self.attempt_with(id, trigger, firing, &[])
    }

    /// The same, with something to do first unless it stays. For a `choose`, that depends on the option.
    pub(super) fn attempt_with(
        &mut self,
        id: TransitionId,
        trigger: Test,
        firing: Firing,
        before_move: &[Op],
    ) -> (Test, Block) {
        let transition = self.template.transition(id);
        let is_possible = self.is_possible(id);
        if is_possible == Test::FALSE {
            return (is_possible, Vec::new());
        }
        let guard = transition.guard.as_ref();
        let guard = guard.map_or(Test::TRUE, |it| self.noted_condition(Subject::Guard(id), it));
        let each = self.template.with_alternatives(id).map(|it| {
            let before = if self.template.transition(it).stays() { &[] } else { before_move };
            let fire = self.fire(it, id, firing);
            join([before.to_vec(), self.unless_beaten(it, fire)])
        });
        let block = match transition.alternative {
            Some(option) => {
                let blocks = each.collect();
                self.chosen_target(option.choice, blocks)
            }
            None => join(each),
        };
        // A transition that has been left out may come before it.
        let trigger = if self.is_hidden(transition.source) { Test::Unknown } else { trigger };
        (Test::all([trigger, is_possible, guard]), block)
    }

    /// What has to hold besides its guard.
    pub(super) fn is_possible(&self, id: TransitionId) -> Test {
        match self.template.transition(id).effect {
            _ if !self.tries(id) => Test::FALSE,
            Effect::Push(target) => self.can_push(target),
            Effect::Pop => self.can_pop(),
            _ => Test::TRUE,
        }
    }

    /// `tried` is the transition itself, or the first option of its `choose`.
    fn fire(&mut self, id: TransitionId, tried: TransitionId, firing: Firing) -> Block {
        match firing {
            Firing::Alone(known) => {
                join([vec![Op::Take(id)], self.spend(tried), join(self.phases_of(id, known))])
            }
            Firing::Offered => {
                vec![Op::First(vec![(Test::Offer(id), self.join_step(id, tried))], Vec::new())]
            }
            Firing::Chosen => join([vec![Op::Choose(id)], self.join_step(id, tried)]),
        }
    }

    /// Lays out the parts of a transition that fires with others, and gives what it does when it is chosen.
    fn join_step(&mut self, id: TransitionId, tried: TransitionId) -> Block {
        let transition = self.template.transition(id);
        let [exit, mut act, release, enter] = self.phases_of(id, transition.source);
        let (mut prelude, mut chosen) = (Vec::new(), self.spend(tried));
        match self.layout.of(transition.source).moving.filter(|_| transition.is_automatic()) {
            Some(mark) if transition.stays() => {
                prelude = when(Test::Mark(mark), actions(&transition.action));
                act = join([
                    self.reset(transition),
                    when(!Test::Mark(mark), actions(&transition.action)),
                ]);
            }
            Some(mark) => chosen.push(Op::Mark { mark, value: Test::TRUE }),
            None => {}
        }
        self.phases[id.index()] = Some([prelude, exit, act, release, enter]);
        chosen
    }

    fn reset(&self, transition: &Transition) -> Block {
        transition.reset.map(|state| self.forget(state)).unwrap_or_default()
    }

    /// What exits everything inside `domain`, and what then releases it, given that `known` is active.
    pub(super) fn departure(&mut self, domain: StateId, known: StateId) -> [Block; 2] {
        let exit = self.exits(domain, known);
        match self.layout.stack.filter(|_| domain == StateId::ROOT) {
            Some(stack) => [join([exit, self.abandon(stack)]), self.release_inside(domain, domain)],
            None => [exit, self.release_inside(domain, known)],
        }
    }

    /// The parts of a transition, from [`fsm_core::Phase::Exit`] on.
    fn phases_of(&mut self, id: TransitionId, known: StateId) -> [Block; 4] {
        let transition = self.template.transition(id);
        let act = join([self.reset(transition), actions(&transition.action)]);
        let enter = self.entries(self.template.entries(transition));
        let hand_over = Vec::from_iter(transition.handover.map(|it| Op::Run(it.hook)));
        match (&transition.effect, self.layout.stack) {
            (&Effect::Go { domain, .. }, _) => {
                let [exit, release] = self.departure(domain, known);
                [exit, act, join([hand_over, release]), enter]
            }
            (Effect::Push(_), Some(stack)) => {
                [self.pause_hooks(known), act, join([hand_over, self.stack(known, stack)]), enter]
            }
            (Effect::Pop, Some(stack)) => [
                self.exits(StateId::ROOT, known),
                act,
                self.release_active(known),
                self.resume(stack),
            ],
            _ => [Vec::new(), act, Vec::new(), Vec::new()],
        }
    }
}
