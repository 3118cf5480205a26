//! Behaviors as the prover sees them: by what they can do to the chart, and not by when.

use fsm_core::{NodeId, StateId};

use super::{first, join, when};
use crate::ast::Action;
use crate::ast::behavior::Kind;
use crate::ir::{Block, Op, Test, TreeTest};
use crate::lower::lowerer::Lowerer;
use crate::outline::Fidelity;

const EITHER: Test = Test::Tree(TreeTest::Either);

impl Lowerer<'_> {
    /// On any tick a tree may raise any of its signals, in the order that it would, and end in any way that it can.
    pub(super) fn outline_tick(&self, state: StateId, root: NodeId) -> Block {
        if self.fidelity(state) == Fidelity::Frozen {
            return Vec::new();
        }
        let endings =
            self.layout.of(state).endings().filter(|&(progress, _)| {
                self.node(root).can.has(progress) && !self.is_hidden(state)
            });
        let endings = endings.map(|(_, flag)| (EITHER, vec![Op::Flag { flag, value: Test::TRUE }]));
        join([self.outline_raises(root), first(endings.collect(), Vec::new())])
    }

    pub(super) fn outline_interrupt(&self, state: StateId, root: NodeId) -> Block {
        if self.fidelity(state) == Fidelity::Frozen {
            Vec::new()
        } else {
            self.outline_stop(root, |_| true)
        }
    }

    fn outline_raises(&self, id: NodeId) -> Block {
        let node = self.node(id);
        let (ticks, stops) =
            (|&it: &_| self.outline_raises(it), |&it: &_| self.outline_stop(it, is_raise));
        let children = || node.children.iter();
        match node.kind {
            Kind::Action(ref action, _) if is_raise(action) => perhaps(action),
            // A branch that is taken over from is told before the new one's first action, or after its tick.
            Kind::Series { is_reactive: true, .. } => {
                let later = || children().skip(1);
                let in_turn = later().flat_map(|it| [ticks(it), stops(it)]);
                join(later().map(stops).chain(children().take(1).map(ticks)).chain(in_turn))
            }
            Kind::Parallel(_) => join(children().map(ticks).chain(children().map(stops))),
            Kind::Utility(_) | Kind::Plan(_) | Kind::Timeout(_) => {
                join(children().map(stops).chain(children().map(ticks)))
            }
            _ => join(children().map(ticks)),
        }
    }

    /// What interrupting a node may do, of the actions that `counts` accepts.
    fn outline_stop(&self, id: NodeId, counts: fn(&Action) -> bool) -> Block {
        let node = self.node(id);
        let own = node.on_interrupt().iter().filter(|&it| node.can.run && counts(it)).map(perhaps);
        join(node.children.iter().map(|&child| self.outline_stop(child, counts)).chain(own))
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

fn is_raise(action: &Action) -> bool {
    matches!(action, Action::Raise(..))
}

/// To the prover a command already may or may not change anything.
fn perhaps(action: &Action) -> Block {
    match *action {
        Action::Run(hook) | Action::Set(hook) => vec![Op::Run(hook)],
        Action::Raise(signal, _) => when(EITHER, vec![Op::Raise(signal)]),
    }
}
