//! The pieces that every sequence is built from.

use std::ops::Range;

use fsm_core::{NodeKind, StateId};

use super::lowerer::Lowerer;
use crate::ast::{Action, Actions, Condition};
use crate::ir::{Block, Op, Routine, Test};

/// The order in which a walk over the active states meets them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Document,
    Reverse,
}

impl Lowerer<'_> {
    /// How to run a routine: its operations if they are few and plain, and otherwise a call.
    pub(super) fn share(
        &mut self,
        routine: Routine,
        build: impl FnOnce(&mut Self) -> Block,
    ) -> Block {
        if let Some(block) = self.built.get(&routine) {
            return block.clone();
        }
        let block = build(self);
        self.add_routine(routine, block)
    }

    fn add_routine(&mut self, routine: Routine, mut block: Block) -> Block {
        if block.len() > 4 || block.iter().any(has_branches) {
            self.shared.push((routine, block));
            block = vec![Op::Call(self.shared.len() - 1)];
        }
        self.built.insert(routine, block.clone());
        block
    }

    /// Runs the block of each active child of an active state.
    pub(super) fn each_child(
        &mut self,
        state: StateId,
        order: Order,
        build: &dyn Fn(&mut Self, StateId) -> Block,
    ) -> Block {
        let children = &self.template.state(state).children;
        let mut blocks: Vec<_> = children.iter().map(|&child| build(self, child)).collect();
        if self.template.kind(state) == NodeKind::Parallel {
            if order == Order::Reverse {
                blocks.reverse();
            }
            return join(blocks);
        }
        if blocks.windows(2).all(|pair| pair[0] == pair[1]) {
            return blocks.pop().unwrap_or_default();
        }
        let arms = children.iter().map(|&child| self.extent(child)).zip(blocks);
        switch(self.layout.of(state).lane, arms)
    }

    /// Runs the block of an active state, and that of each active state inside it.
    pub(super) fn each_active(
        &mut self,
        state: StateId,
        order: Order,
        build: fn(&mut Self, StateId) -> Block,
    ) -> Block {
        let own = build(self, state);
        let inner =
            self.each_child(state, order, &|this, child| this.each_active(child, order, build));
        match order {
            Order::Document => join([own, inner]),
            Order::Reverse => join([inner, own]),
        }
    }

    /// The ids of a state and its descendants.
    pub(super) fn extent(&self, state: StateId) -> Range<u32> {
        state.0..self.template.nodes[state.index()].end.0
    }

    pub(super) fn is_active(&self, state: StateId) -> Test {
        let template = self.template;
        if template.kind(state) == NodeKind::History {
            return Test::FALSE;
        }
        // The lanes of a hidden region do not say whether it is active itself.
        if let Some(region) = template.tree().path(state).filter(|&it| self.is_hidden(it)).last() {
            let inside = Test::In { lane: self.layout.of(state).lane, states: self.extent(state) };
            let is_plain =
                state == region || template.is_region(state) && template.parent(state) == region;
            let inside = if template.is_region(state) { Test::Unknown } else { inside };
            let outside = self.is_active(template.parent(region));
            return Test::all([outside, if is_plain { Test::TRUE } else { inside }]);
        }
        let holds =
            |state| Test::In { lane: self.layout.of(state).lane, states: self.extent(state) };
        let chosen = template.tree().path(state).find(|&state| !template.is_region(state));
        // The lanes of a paused state keep their values.
        let top =
            template.tree().path(state).last().filter(|&top| {
                self.layout.of(top).pause.is_some() && self.layout.of(state).lane != 0
            });
        Test::all(top.into_iter().chain(chosen).map(holds))
    }

    pub(super) fn test(&self, condition: &Condition) -> Test {
        let each = |parts: &[Condition]| parts.iter().map(|part| self.test(part)).collect();
        match condition {
            Condition::Hook(hook) => Test::Hook(*hook),
            Condition::Not(inner) => !self.test(inner),
            Condition::All(parts) => Test::All(each(parts)),
            Condition::Any(parts) => Test::Any(each(parts)),
            Condition::In(state) => self.is_active(*state),
            Condition::Tag(_, states) => {
                Test::any(states.iter().map(|&state| self.is_active(state)))
            }
            Condition::Chance(probability) => Test::Chance {
                word: self.layout.sizes.random.unwrap_or_default(),
                threshold: fsm_core::chance_threshold(*probability),
            },
            Condition::Chosen(option) => self.choose(option.choice, false),
            Condition::Broken => Test::FALSE,
        }
    }
}

fn has_branches(op: &Op) -> bool {
    match op {
        Op::Flag { value, .. } | Op::Mark { value, .. } => {
            ![Test::TRUE, Test::FALSE].contains(value)
        }
        _ => matches!(op, Op::First(..) | Op::OnSignal(..) | Op::Switch { .. } | Op::While(..)),
    }
}

pub(super) fn actions(actions: &Actions) -> Block {
    let op = |action: &Action| match *action {
        Action::Run(hook) | Action::Set(hook) => Op::Run(hook),
        Action::Raise(signal, _) => Op::Raise(signal),
    };
    actions.list.iter().map(op).collect()
}

pub(super) fn join(blocks: impl IntoIterator<Item = Block>) -> Block {
    let mut joined = Vec::new();
    for block in blocks {
        joined.extend(block);
    }
    joined
}

/// A switch without its empty arms, and with equal neighbours merged.
pub(super) fn switch(lane: u32, arms: impl IntoIterator<Item = (Range<u32>, Block)>) -> Block {
    let mut merged: Vec<(Range<u32>, Block)> = Vec::new();
    for (states, block) in arms.into_iter().filter(|(_, block)| !block.is_empty()) {
        match merged.last_mut() {
            Some((last, same)) if last.end == states.start && *same == block => {
                last.end = states.end;
            }
            _ => merged.push((states, block)),
        }
    }
    if merged.is_empty() { Vec::new() } else { vec![Op::Switch { lane, arms: merged }] }
}

/// The block of the first branch that passes, without the branches that can never be reached.
pub(super) fn first(mut branches: Vec<(Test, Block)>, mut otherwise: Block) -> Block {
    branches.retain(|(test, _)| *test != Test::FALSE);
    if let Some(certain) = branches.iter().position(|(test, _)| *test == Test::TRUE) {
        otherwise = std::mem::take(&mut branches[certain].1);
        branches.truncate(certain);
    }
    if branches.is_empty() { otherwise } else { vec![Op::First(branches, otherwise)] }
}

/// Runs a block if a test, which has no effects, passes.
pub(super) fn when(test: Test, block: Block) -> Block {
    if block.is_empty() { block } else { first(vec![(test, block)], Vec::new()) }
}
