//! A signal starts at each active leaf, and climbs until a state has an enabled transition for it.
//!
//! The state is matched before the signal, because a processor predicts the state from the branches
//! that led to it. While only one leaf matters, the transition that is found fires on the spot.

use fsm_core::{Deferral, NodeKind, SignalId, StateId};
use fsm_value::sort::Arrange;

use super::blocks::{first, join, switch, when};
use super::lowerer::Lowerer;
use super::transition::Firing;
use crate::ast::Trigger;
use crate::ir::{Block, Op, Routine, Test};

/// A state with up to this many descendants has its transitions spelt out for each of its leaves,
/// which saves a second switch. A larger one shares them, which bounds the code.
const FEW: usize = 8;

impl<'a> Lowerer<'a> {
    pub(super) fn signal(&mut self) -> Block {
        let (template, mut audiences) = (self.template, self.audiences());
        let is_held = |&state: &StateId| {
            self.layout.of(state).lane == 0
                && !template.is_region(state)
                && matches!(template.kind(state), NodeKind::Leaf | NodeKind::Parallel)
        };
        let held: Vec<_> = template.state_ids().filter(is_held).collect();
        let arms = held.into_iter().map(|state| {
            let block = match template.kind(state) {
                NodeKind::Parallel => {
                    let heard = self.signal_in_regions(state, &mut audiences);
                    on_signal(heard, self.bubble(self.outside(state)))
                }
                _ => self.answer(state, true),
            };
            (state.0..state.0 + 1, block)
        });
        let block = switch(0, arms);
        self.unless_stand_in(block)
    }

    pub(super) fn dones(&mut self) -> Vec<(StateId, Block)> {
        let template = self.template;
        let dones = template.state_ids().skip(1).filter_map(|state| {
            let own = template
                .transitions_of(state)
                .filter(|(_, each)| matches!(each.trigger, Trigger::Done));
            let branches =
                own.map(|(id, _)| self.attempt(id, Test::TRUE, Firing::Alone(state))).collect();
            let step = first(branches, Vec::new());
            if step.is_empty() {
                return None;
            }
            let paid =
                self.layout.of(state).owes_done.map(|flag| Op::Flag { flag, value: Test::FALSE });
            let step = join([Vec::from_iter(paid), when(self.is_complete(state), step)]);
            Some((state, when(self.is_active(state), step))).filter(|(_, step)| !step.is_empty())
        });
        dones.collect()
    }

    /// What a state defers, unless it has lost its transitions.
    pub(super) fn deferrals_of(
        &self,
        state: StateId,
    ) -> impl Iterator<Item = (usize, &'a Deferral)> + use<'a> {
        let moves = self.moves(state);
        self.template.deferrals_of(state).filter(move |_| moves)
    }

    fn outside(&self, state: StateId) -> Option<StateId> {
        (state != StateId::ROOT).then(|| self.template.parent(state))
    }

    fn bubble(&mut self, from: Option<StateId>) -> Block {
        from.map(|state| self.share(Routine::Bubble(state), |this| this.answer(state, false)))
            .unwrap_or_default()
    }

    /// Asks `known`, and then its ancestors.
    fn answer(&mut self, known: StateId, spells_out: bool) -> Block {
        let ancestors = std::iter::successors(self.outside(known), |&state| self.outside(state));
        let small =
            ancestors.take_while(|&state| spells_out && self.extent(state).len() <= FEW + 1);
        let mut asked = vec![known];
        asked.extend(small);
        let rest = self.bubble(asked.last().and_then(|&outermost| self.outside(outermost)));
        let mut branches = Vec::new();
        for state in asked {
            for (id, transition) in self.template.transitions_of(state) {
                if let Trigger::Signal(signal) = transition.trigger {
                    branches.push((signal, self.attempt(id, Test::TRUE, Firing::Alone(known))));
                }
            }
            for (index, deferral) in self.deferrals_of(state) {
                branches.push((deferral.signal, (Test::TRUE, vec![Op::Defer(index)])));
            }
        }
        branches.arrange_by_key(|&(signal, _)| signal);
        let mut arms = Vec::<(SignalId, Vec<_>)>::new();
        for (signal, branch) in branches {
            match arms.last_mut() {
                Some((last, branches)) if *last == signal => branches.push(branch),
                _ => arms.push((signal, vec![branch])),
            }
        }
        let arms =
            arms.into_iter().map(|(signal, branches)| (signal, first(branches, rest.clone())));
        on_signal(arms.collect(), rest)
    }
}

fn on_signal(arms: Vec<(SignalId, Block)>, otherwise: Block) -> Block {
    if arms.is_empty() { otherwise } else { vec![Op::OnSignal(arms, otherwise)] }
}
