//! Behaviors as the prover sees them: by what they can do to the chart, and not by when.

use fsm_core::{NodeId, StateId};

use super::{Lowerer, first, join, when};
use crate::ast::Action;
use crate::ir::{Block, Op, Test, TreeTest};

const EITHER: Test = Test::Tree(TreeTest::Either);

impl Lowerer<'_> {
    /// On any tick a tree may raise any of its signals, and end in any way that it can.
    pub(super) fn outline_tick(&self, state: StateId, root: NodeId) -> Block {
        if !(self.moves)(state) {
            return Vec::new();
        }
        let actions = self.template.behaviors.of(state).flat_map(|(_, node)| node.actions());
        let raises = actions.filter(|action| matches!(action, Action::Raise(..))).map(perhaps);
        let endings =
            self.endings(state).filter(|&(progress, _)| self.node(root).can.has(progress));
        let endings = endings.map(|(_, mark)| (EITHER, vec![Op::Mark { mark, value: Test::TRUE }]));
        join([join(raises), first(endings.collect(), Vec::new())])
    }

    pub(super) fn outline_interrupt(&self, state: StateId) -> Block {
        let nodes = self.template.behaviors.of(state).filter(|_| (self.moves)(state));
        join(nodes.flat_map(|(_, node)| node.actions().skip(1)).map(perhaps))
    }

    pub(super) fn outline_choice(&self, choice: usize) -> Test {
        let choice = &self.template.behaviors.choices[choice];
        match choice.scores.iter().find(|score| score.weight > 0.0) {
            None => Test::FALSE,
            Some(_) if choice.may_decline() => EITHER,
            Some(_) => Test::TRUE,
        }
    }

    pub(super) fn outline_target(&self, choice: usize, blocks: Vec<Block>) -> Block {
        let scores = &self.template.behaviors.choices[choice].scores;
        let possible = scores.iter().zip(blocks).filter(|(score, _)| score.weight > 0.0);
        let mut branches: Vec<_> = possible.map(|(_, block)| (EITHER, block)).collect();
        let last = branches.pop().map(|(_, block)| block).unwrap_or_default();
        first(branches, last)
    }
}

/// To the prover a command already may or may not change anything.
fn perhaps(action: &Action) -> Block {
    match *action {
        Action::Run(hook) => vec![Op::Run(hook)],
        Action::Raise(signal, _) => when(EITHER, vec![Op::Raise(signal)]),
    }
}
