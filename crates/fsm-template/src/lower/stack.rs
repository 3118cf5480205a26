//! `push`, `pop`, and abandoning the stack.
//!
//! A top-level state is on the stack at most once, so the stack is a list that is linked through
//! those states. A paused state keeps its cells, with its clocks stopped.

use std::ops::Not;

use fsm_core::StateId;

use super::blocks::{Order, actions, join};
use super::cells::Pause;
use super::lowerer::Lowerer;
use crate::ir::{Block, Op, Routine, Test};

const ROOT: StateId = StateId::ROOT;

impl Lowerer<'_> {
    pub(super) fn can_push(&self, target: StateId) -> Test {
        let is_paused = self.layout.of(target).pause.map(|pause| Test::Flag(pause.flag));
        Test::all([!self.is_active(target), is_paused.map_or(Test::TRUE, Test::not)])
    }

    pub(super) fn can_pop(&self) -> Test {
        self.layout.stack.map_or(Test::FALSE, Test::Remembers)
    }

    /// Pauses the active states' behaviors and runs their `on_pause`, given that `known` is one.
    pub(super) fn pause_hooks(&mut self, known: StateId) -> Block {
        self.for_active_top(known, Routine::PauseHooks, &|this, top, _| {
            this.each_active(top, Order::Reverse, |this, state| {
                join([this.pause_tree(state), actions(&this.template.state(state).on_pause)])
            })
        })
    }

    /// Puts the active states on the stack, given that `known` is one.
    pub(super) fn stack(&mut self, known: StateId, stack: u32) -> Block {
        let link =
            self.for_active_top(known, Routine::Stack, &|this, top, Pause { flag, under }| {
                let link =
                    vec![Op::Move { to: under, from: stack }, Op::Flag { flag, value: Test::TRUE }];
                join([this.flip_clocks(top), link])
            });
        join([link, vec![Op::Remember { memo: stack, lane: 0 }]])
    }

    /// Makes the newest paused states active again, and runs their `on_resume`.
    pub(super) fn resume(&mut self, stack: u32) -> Block {
        let hooks = self.share(Routine::ResumeHooks, |this| {
            this.each_pausable(&|this, top, _| {
                this.each_active(top, Order::Document, |this, state| {
                    join([this.resume_tree(state), actions(&this.template.state(state).on_resume)])
                })
            })
        });
        join([self.unstack(stack), hooks])
    }

    /// Exits the paused states, newest first.
    pub(super) fn abandon(&mut self, stack: u32) -> Block {
        self.share(Routine::Abandon, |this| {
            vec![Op::While(
                Test::Remembers(stack),
                join([this.unstack(stack), this.exit_inside(ROOT)]),
            )]
        })
    }

    /// Releases the active states and no paused ones, given that `known` was active.
    pub(super) fn release_active(&mut self, known: StateId) -> Block {
        match self.template.tree().path(known).last() {
            Some(top) => self.release(top),
            None => self.share(Routine::ReleaseTop, |this| {
                this.each_child(ROOT, Order::Document, &Self::release)
            }),
        }
    }

    fn unstack(&mut self, stack: u32) -> Block {
        self.share(Routine::Unstack, |this| {
            let unlink = this.each_pausable(&|this, top, Pause { flag, under }| {
                let unlink = vec![
                    Op::Move { to: stack, from: under },
                    Op::Flag { flag, value: Test::FALSE },
                ];
                join([unlink, this.flip_clocks(top)])
            });
            join([vec![Op::Recall { lane: 0, memo: stack }], unlink])
        })
    }

    fn flip_clocks(&mut self, top: StateId) -> Block {
        self.each_active(top, Order::Document, |this, state| {
            join([
                this.clocks_of(state).map(|clock| Op::Flip { clock }).collect(),
                this.flip_tree(state),
            ])
        })
    }

    fn each_pausable(&mut self, build: &dyn Fn(&mut Self, StateId, Pause) -> Block) -> Block {
        self.each_child(ROOT, Order::Document, &|this, top| {
            this.layout.of(top).pause.map(|pause| build(this, top, pause)).unwrap_or_default()
        })
    }

    /// The routine of the active top-level state, which takes a switch if only the root is known.
    fn for_active_top(
        &mut self,
        known: StateId,
        routine: fn(StateId) -> Routine,
        build: &dyn Fn(&mut Self, StateId, Pause) -> Block,
    ) -> Block {
        let of_top =
            |this: &mut Self, top, pause| this.share(routine(top), |this| build(this, top, pause));
        let top = self.template.tree().path(known).last();
        match top.and_then(|top| Some((top, self.layout.of(top).pause?))) {
            Some((top, pause)) => of_top(self, top, pause),
            None => self.share(routine(ROOT), |this| this.each_pausable(&of_top)),
        }
    }
}
