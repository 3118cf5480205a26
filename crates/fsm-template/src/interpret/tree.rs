//! The operations of behaviors.

use fsm_core::{CellKind, Cells, Progress, StateId, View, count};

use super::call::Call;
use super::{Hooks, Words};
use crate::ir::{TreeOp, TreeTest};

impl<H: Hooks> Call<'_, '_, H> {
    pub(super) fn tree_op(&mut self, op: TreeOp) {
        let template = self.plain.interpreter.chart.template();
        let ticks = if let TreeOp::Act(hook) = op {
            self.ticks_in(template.hooks[hook.0].state)
        } else {
            0
        };
        let (frame, planners) = (&mut self.frame, &template.behaviors.planners);
        let cells =
            &mut Words { words: &mut *self.plain.words, bases: self.plain.interpreter.code.bases };
        match (op, self.plain.hooks.trees()) {
            (TreeOp::Give(progress), _) => frame.progress = progress,
            (TreeOp::Track { node, flag }, _) => frame.track(node, cells, flag),
            (TreeOp::Halt { node, flag }, _) => frame.halt(node, cells, flag),
            (TreeOp::Tell { node, change }, _) => frame.tell(node, change),
            (TreeOp::Count { word }, _) => count(cells, word),
            (TreeOp::Act(hook), Some(hooks)) => frame.progress = hooks.act(hook, ticks),
            (TreeOp::Abort(hook), Some(hooks)) => hooks.abort(hook),
            (TreeOp::Plan { planner, word, marks }, Some(hooks)) => {
                let (planner, marks) =
                    (&planners[planner], &mut frame.room.marks[marks as usize..]);
                frame.progress =
                    hooks.plan(planner.domain(), (cells, word), marks, planner.facts.len());
            }
            (TreeOp::Review { planner, word }, Some(hooks)) => {
                let said = std::mem::replace(&mut frame.progress, Progress::Running);
                hooks.review(planners[planner].domain(), (cells, word), said);
            }
            (_, None) => {}
        }
    }

    pub(super) fn tree_test(&mut self, test: TreeTest) -> bool {
        let interpreter = self.plain.interpreter;
        match test {
            TreeTest::Says(progress) => self.frame.progress == progress,
            TreeTest::Reached { word, count } => {
                self.plain.cells().get(CellKind::Word, word) >= count
            }
            TreeTest::Either => self.plain.hooks.either(),
            TreeTest::Choose { choice, marks, resumes } => {
                let choice = &interpreter.chart.template().behaviors.choices[choice];
                let ticks = self.ticks_in(choice.owner);
                let cells =
                    &mut Words { words: &mut *self.plain.words, bases: interpreter.code.bases };
                let (marks, random) = (
                    &mut self.frame.room.marks[marks as usize..],
                    interpreter.chart.sizes().random,
                );
                let hooks = self.plain.hooks.trees();
                hooks.is_some_and(|hooks| {
                    hooks.choose(choice, ticks, marks, resumes, (cells, random))
                })
            }
        }
    }

    fn ticks_in(&self, state: StateId) -> u64 {
        let (shape, cells) = (self.plain.interpreter.chart.shape(), &self.plain.cells());
        let view = View { shape, cells, now: self.plain.now };
        if state == StateId::ROOT { view.ticks_in_first_leaf() } else { view.elapsed(state) }
    }
}
