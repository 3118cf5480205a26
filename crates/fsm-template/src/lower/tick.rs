//! The first half of a tick: `on_tick` and behaviors. Also the states whose ticks only wait.

use fsm_core::{NodeKind, StateId};

use super::Lowerer;
use super::blocks::{Order, actions, join, when};
use super::transition::Firing;
use crate::ir::{Block, Hop, Op, Test, Timer, Wait};

impl Lowerer<'_> {
    pub(super) fn tick(&mut self) -> Block {
        let owed = self.each_active(StateId::ROOT, Order::Reverse, |this, state| {
            when(
                this.layout.of(state).owes_done.map_or(Test::FALSE, Test::Flag),
                vec![Op::Done(state)],
            )
        });
        let work = self.each_active(StateId::ROOT, Order::Document, |this, state| {
            join([actions(&this.template.state(state).on_tick), this.tick_tree(state)])
        });
        join([owed, work])
    }

    pub(super) fn hops(&mut self) -> Vec<Hop> {
        let template = self.template;
        if template.automatic_of(StateId::ROOT).next().is_some() || !template.never.is_empty() {
            return Vec::new();
        }
        template.state(StateId::ROOT).children.iter().filter_map(|&state| self.hop(state)).collect()
    }

    fn hop(&mut self, state: StateId) -> Option<Hop> {
        let template = self.template;
        let mut automatic = template.automatic_of(state);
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
}
