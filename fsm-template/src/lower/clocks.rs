//! Clocks: starting them, ageing them, and telling when a delay is due.

use fsm_core::{Node, StateId, TransitionId};

use super::Lowerer;
use super::blocks::{Order, join, when};
use crate::ast::Delay;
use crate::ir::{Block, Op, Test, Timer, Wait};

impl<'a> Lowerer<'a> {
    /// The clocks that run while a state is active. A region reads that of its parallel state.
    pub(super) fn clocks_of(&self, state: StateId) -> impl Iterator<Item = u32> + use<'a> {
        let (template, layout) = (self.template, self.layout);
        let own = Some(layout.of(state).clock)
            .filter(|&clock| clock != Node::NO_CLOCK && !template.is_region(state));
        let repeats = template
            .state(state)
            .transitions
            .iter()
            .filter_map(|id| layout.transitions[id.index()].repeat);
        own.into_iter().chain(repeats)
    }

    pub(super) fn start_clocks(&self, state: StateId) -> Block {
        self.clocks_of(state).map(|clock| Op::Stamp { clock }).collect()
    }

    pub(super) fn age(&mut self) -> Block {
        let of_states = self.each_active(StateId::ROOT, Order::Document, |this, state| {
            let own = this.clocks_of(state).map(|clock| Op::Age { clock }).collect();
            join([own, this.age_tree(state)])
        });
        join([of_states, self.age_cooldowns()])
    }

    pub(super) fn wake(&mut self) -> Block {
        self.each_active(StateId::ROOT, Order::Document, |this, state| {
            let template = this.template;
            let polls = template.state(state).works_on_ticks()
                || template
                    .transitions_of(state)
                    .any(|(_, each)| each.is_automatic() && each.delay().is_none());
            let delays = template.state(state).transitions.iter().filter_map(|&id| {
                Some(when(this.is_unspent(id), vec![Op::Await(this.timer(id)?)]))
            });
            join([Vec::from_iter(polls.then_some(Op::Poll)), join(delays)])
        })
    }

    pub(super) fn timer(&self, id: TransitionId) -> Option<Timer> {
        let (transition, cells) =
            (self.template.transition(id), self.layout.transitions[id.index()]);
        let wait = match transition.delay().filter(|_| self.tries(transition))? {
            Delay::Fixed(ticks) => Wait::Fixed(ticks),
            Delay::Constant(hook) => Wait::Constant(hook),
            Delay::Computed(_) => Wait::Word(cells.computed?),
        };
        Some(Timer { clock: cells.repeat.unwrap_or(self.layout.of(transition.source).clock), wait })
    }

    pub(super) fn is_unspent(&self, id: TransitionId) -> Test {
        self.layout.transitions[id.index()].spent.map_or(Test::TRUE, |flag| !Test::Flag(flag))
    }

    /// What a delay that does not exit its state must note when it fires.
    pub(super) fn spend(&self, id: TransitionId) -> Block {
        let cells = self.layout.transitions[id.index()];
        let spent = cells.spent.map(|flag| Op::Flag { flag, value: Test::TRUE });
        spent.into_iter().chain(cells.repeat.map(|clock| Op::Stamp { clock })).collect()
    }
}
