//! Exiting states, and releasing what they kept.
//!
//! Exits change no lane and no clock, so history and the transition's action still see the states
//! that were left. Those are released after the action.

use fsm_core::{CellKind, NodeKind, StateId};

use super::blocks::{Order, actions, join};
use super::cells::Cursor;
use super::lowerer::Lowerer;
use crate::ir::{Block, Op, Routine, Test};

impl Lowerer<'_> {
    /// Exits everything inside `domain`, given that `known` is active.
    pub(super) fn exits(&mut self, domain: StateId, known: StateId) -> Block {
        let template = self.template;
        let path: Vec<_> =
            template.tree().path(known).take_while(|&state| state != domain).collect();
        // Other regions come between the states of the path, up to its outermost parallel state.
        let unbranched = path.iter().rposition(|&state| template.kind(state) == NodeKind::Parallel);
        let path = &path[unbranched.unwrap_or(0)..];
        let inside = self.exit_inside(path.first().copied().unwrap_or(domain));
        join([inside, join(path.iter().map(|&state| self.leave(state)))])
    }

    pub(super) fn exit_inside(&mut self, state: StateId) -> Block {
        if self.template.kind(state) == NodeKind::Leaf {
            return Vec::new();
        }
        self.share(Routine::ExitInside(state), |this| {
            this.each_child(state, Order::Reverse, &|this, child| {
                join([this.exit_inside(child), this.leave(child)])
            })
        })
    }

    /// Exits a state itself, and none of its children.
    fn leave(&mut self, state: StateId) -> Block {
        self.share(Routine::Leave(state), |this| {
            let memory = this.layout.of(state).memory.iter().filter(|_| !this.is_hidden(state));
            let record = memory.map(|&(memo, lane)| Op::Remember { memo, lane }).collect();
            join([record, this.interrupt_tree(state), actions(&this.template.state(state).on_exit)])
        })
    }

    /// Releases everything inside `domain`, given that `known` was active. An entry will follow.
    pub(super) fn release_inside(&mut self, domain: StateId, known: StateId) -> Block {
        let cells = self.layout.of(domain);
        let mut block = match self.template.tree().child_towards(domain, known) {
            Some(child) => {
                let incomplete = cells.complete.map(|flag| Op::Flag { flag, value: Test::FALSE });
                join([self.release(child), Vec::from_iter(incomplete)])
            }
            None => join([self.drop_data_inside(domain), clear(cells.inside, cells.end)]),
        };
        if domain != StateId::ROOT || self.layout.stack.is_none() {
            keep_clock(&mut block, cells.inside.until(cells.end, CellKind::Clock).start);
        }
        block
    }

    /// Releases a state and everything inside it.
    pub(super) fn release(&mut self, state: StateId) -> Block {
        let cells = self.layout.of(state);
        let own = self.template.state(state).holds_rust().then_some(Op::Drop(state));
        join([self.drop_data_inside(state), Vec::from_iter(own), clear(cells.start, cells.end)])
    }

    pub(super) fn drop_data_inside(&mut self, state: StateId) -> Block {
        let (with_data, end) = (&self.layout.with_data, StateId(self.extent(state).end));
        let inside =
            with_data.partition_point(|&id| id <= state)..with_data.partition_point(|&id| id < end);
        if inside.is_empty() {
            return Vec::new();
        }
        self.share(Routine::DropData(state), |_| {
            with_data[inside].iter().rev().copied().map(Op::Drop).collect()
        })
    }

    /// Forgets the history that is kept at or inside a state.
    pub(super) fn forget(&self, state: StateId) -> Block {
        let is_history = self.template.kind(state) == NodeKind::History;
        let cells = self.layout.of(if is_history { self.template.parent(state) } else { state });
        let memos = cells.start.until(cells.end, CellKind::Memo);
        Vec::from_iter((!memos.is_empty()).then_some(Op::Clear(CellKind::Memo, memos)))
    }
}

/// Cells that are not in use hold their initial value, so equal configurations compare equal.
fn clear(start: Cursor, end: Cursor) -> Block {
    let kinds = [CellKind::Lane, CellKind::Clock, CellKind::Word, CellKind::Flag];
    let mut block = Vec::new();
    for kind in kinds {
        let cells = start.until(end, kind);
        block.extend((!cells.is_empty()).then_some(Op::Clear(kind, cells)));
    }
    block
}

/// Takes out the clearing of a clock that the coming entry starts anyway.
fn keep_clock(block: &mut Block, clock: u32) {
    block.retain_mut(|op| match op {
        Op::Clear(CellKind::Clock, clocks) if clocks.start == clock => {
            clocks.start += 1;
            clocks.start < clocks.end
        }
        _ => true,
    });
}
