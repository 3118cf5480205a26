//! The first half of a tick: `on_tick` and behaviors.

use fsm_core::StateId;

use super::blocks::{Order, actions, join, when};
use super::lowerer::Lowerer;
use crate::ir::{Block, Op, Test};

impl Lowerer<'_> {
    pub(super) fn tick(&mut self) -> Block {
        let owed = self.each_active(StateId::ROOT, Order::Reverse, |this, state| {
            let flag = this.layout.of(state).owes_done.filter(|_| !this.is_hidden(state));
            when(flag.map_or(Test::FALSE, Test::Flag), vec![Op::Done(state)])
        });
        let work = self.each_active(StateId::ROOT, Order::Document, |this, state| {
            join([
                actions(&this.template.state(state).on_tick),
                this.tick_tree(state),
                this.replan(state),
            ])
        });
        join([owed, work])
    }
}
