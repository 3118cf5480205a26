//! A tick: `on_tick` and behaviors, and then the automatic transitions, a parent's before its children's.

use fsm_core::{NodeKind, Progress, StateId, TransitionId};

use super::Lowerer;
use super::blocks::{Order, actions, first, join, when};
use super::transition::Firing;
use crate::ast::{Effect, Transition, Trigger};
use crate::ir::{Block, Hop, Op, Test, Timer, Wait};

impl Lowerer<'_> {
    pub(super) fn tick(&mut self) -> Block {
        self.each_active(StateId::ROOT, Order::Document, |this, state| {
            join([actions(&this.template.state(state).on_tick), this.tick_tree(state)])
        })
    }

    pub(super) fn visit(&mut self) -> Block {
        let template = self.template;
        // A parent's internal action fires in one step with its child's transition.
        let shares_step = template.transitions.iter().any(|each| {
            each.is_automatic()
                && each.effect == Effect::Stay
                && template.kind(each.source) != NodeKind::Leaf
        });
        if !shares_step && !self.layout.of(StateId::ROOT).has_regions {
            return self.visit_alone(StateId::ROOT);
        }
        let visit = self.visit_together(StateId::ROOT);
        if visit.is_empty() { visit } else { join([visit, vec![Op::Fire]]) }
    }

    pub(super) fn hops(&mut self) -> Vec<Hop> {
        let template = self.template;
        if template.transitions_of(StateId::ROOT).any(|(_, each)| each.is_automatic()) {
            return Vec::new();
        }
        template.state(StateId::ROOT).children.iter().filter_map(|&state| self.hop(state)).collect()
    }

    fn hop(&mut self, state: StateId) -> Option<Hop> {
        let template = self.template;
        let mut automatic = template.transitions_of(state).filter(|(_, each)| each.is_automatic());
        let (id, _) = automatic.next().filter(|_| automatic.next().is_none())?;
        let is_quiet =
            template.kind(state) == NodeKind::Leaf && !template.state(state).works_on_ticks();
        let Timer { clock: 0, wait: wait @ (Wait::Fixed(_) | Wait::Constant(_)) } =
            self.timer(id).filter(|_| is_quiet)?
        else {
            return None;
        };
        let (test, block) = self.attempt(id, Test::TRUE, Firing::Alone(state));
        match block[..] {
            [Op::Take(_), Op::Go { lane: 0, state: to }, Op::Stamp { clock: 0 }] => {
                (test == Test::TRUE).then_some(Hop { from: state, wait, to })
            }
            _ => None,
        }
    }

    fn visit_alone(&mut self, state: StateId) -> Block {
        let (samples, branches) = self.automatic(state, Firing::Alone(state));
        let children = self.visit_children(state, Self::visit_alone);
        join([samples, first(branches, children)])
    }

    fn visit_together(&mut self, state: StateId) -> Block {
        let (samples, branches) = self.automatic(state, Firing::Offered);
        let children = self.visit_children(state, Self::visit_together);
        let is_spared = if state == StateId::ROOT { Test::TRUE } else { !Test::WillExit(state) };
        if branches.is_empty() {
            return children;
        }
        when(is_spared, join([samples, first(branches, Vec::new()), children]))
    }

    fn visit_children(&mut self, state: StateId, visit: fn(&mut Self, StateId) -> Block) -> Block {
        let is_settled = self.layout.of(state).fresh.map_or(Test::TRUE, |mark| !Test::Mark(mark));
        when(is_settled, self.each_child(state, Order::Document, visit))
    }

    /// The sampling of a state's `becomes` conditions, and a branch for each automatic transition.
    fn automatic(&mut self, state: StateId, firing: Firing) -> (Block, Vec<(Test, Block)>) {
        let mut samples = Vec::new();
        let automatic = self.template.transitions_of(state).filter(|(_, each)| each.is_automatic());
        let branches = automatic.map(|(id, _)| {
            let trigger = self.trigger(id, &mut samples);
            self.attempt(id, trigger, firing)
        });
        let branches = branches.collect();
        (samples, branches)
    }

    fn trigger(&mut self, id: TransitionId, samples: &mut Block) -> Test {
        if let Transition { source, trigger: Trigger::Outcome(ending), .. } =
            *self.template.transition(id)
        {
            let mark = self.layout.of(source).endings[usize::from(ending == Progress::Failure)];
            return mark.map_or(Test::FALSE, Test::Mark);
        }
        let moves = (self.moves)(self.template.transition(id).source);
        let sample = self.layout.transitions[id.index()].sample.filter(|_| moves);
        if let (Trigger::Becomes(condition), Some(flag)) =
            (&self.template.transition(id).trigger, sample)
        {
            let before = self.new_mark();
            samples.push(Op::Mark { mark: before, value: Test::Flag(flag) });
            samples.push(Op::Flag { flag, value: self.test(condition) });
            return Test::all([Test::Flag(flag), !Test::Mark(before)]);
        }
        self.timer(id)
            .map_or(Test::TRUE, |timer| Test::all([self.is_unspent(id), Test::Due(timer)]))
    }
}
