//! Clocks: starting them, ageing them, and telling when a delay is due.

use fsm_core::{Node, StateId, TransitionId};

use super::blocks::{Order, join, when};
use super::lowerer::Lowerer;
use crate::ast::{Delay, HookId};
use crate::ir::{Block, Op, Test, Timer, Wait};

/// Computes a delay that was not there when its state was entered. Any that was is at least 1.
pub(super) fn measure_if_missing(word: u32, hook: HookId) -> Block {
    when(!Test::Word(word), vec![Op::Measure { word, hook }])
}

impl<'a> Lowerer<'a> {
    /// The clocks that run while a state is active. A region reads that of its parallel state.
    pub(super) fn clocks_of(&self, state: StateId) -> impl Iterator<Item = u32> + use<'a> {
        let (template, layout) = (self.template, self.layout);
        let own = Some(layout.of(state).clock)
            .filter(|&clock| clock != Node::NO_CLOCK && !template.is_region(state));
        let ids = template.state(state).transitions.iter();
        let repeats = ids.filter_map(|id| layout.transitions[id.index()].repeat);
        let is_kept = !self.is_hidden(state);
        own.into_iter().chain(repeats).filter(move |_| is_kept)
    }

    pub(super) fn start_clocks(&self, state: StateId) -> Block {
        self.clocks_of(state).map(|clock| Op::Stamp { clock }).collect()
    }

    pub(super) fn age(&mut self) -> Block {
        let of_states = self.each_active(StateId::ROOT, Order::Document, |this, state| {
            let own = this.clocks_of(state).map(|clock| Op::Age { clock }).collect();
            join([own, this.age_tree(state)])
        });
        let kept = self.layout.kept;
        let of_kept = (0..kept.places).map(|place| {
            when(Test::Word(kept.word_at(place)), vec![Op::Age { clock: kept.clock + place }])
        });
        join([of_states, self.age_cooldowns(), join(of_kept)])
    }

    pub(super) fn timer(&self, id: TransitionId) -> Option<Timer> {
        let (transition, cells) =
            (self.template.transition(id), self.layout.transitions[id.index()]);
        let wait =
            match transition.delay().filter(|_| self.tries(id) && self.moves(transition.source))? {
                Delay::Fixed(ticks) => Wait::Fixed(ticks),
                Delay::Constant(hook) => Wait::Constant(hook),
                Delay::Computed(_) => Wait::Word(cells.computed?),
            };
        Some(Timer { clock: cells.repeat.unwrap_or(self.layout.of(transition.source).clock), wait })
    }

    pub(super) fn is_unspent(&self, id: TransitionId) -> Test {
        self.layout.transitions[id.index()].spent.map_or(Test::TRUE, |flag| !Test::Flag(flag))
    }

    /// What a transition that may not exit its state must note when it fires.
    pub(super) fn spend(&self, id: TransitionId) -> Block {
        let cells = self.layout.transitions[id.index()];
        let transition = self.template.transition(id);
        if self.is_hidden(transition.source) {
            return Vec::new();
        }
        let mut endings = self.layout.of(transition.source).endings();
        let ending = endings.find(|&(said, _)| transition.waits_for(said));
        let ending = ending.map(|(_, flag)| Op::Flag { flag, value: Test::FALSE });
        let spent = cells.spent.map(|flag| Op::Flag { flag, value: Test::TRUE });
        let repeat = cells.repeat.map(|clock| Op::Stamp { clock });
        join([spent, ending, repeat].map(Vec::from_iter))
    }
}
