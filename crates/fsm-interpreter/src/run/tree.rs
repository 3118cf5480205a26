//! The operations of behaviors.

use fsm_core::{CellKind, Cells, MAX_OPTIONS, Note, Operand, Progress, StateId, View, count};
use fsm_template::ast::behavior::Score;
use fsm_template::ir::{TreeOp, TreeTest};

use super::call::Call;
use crate::hooks::Hooks;
use crate::interpreter::Interpreter;

impl<H: Hooks> Call<'_, '_, H> {
    pub(super) fn tree_op(&mut self, op: TreeOp) {
        let template = self.frameless.interpreter.chart.template();
        let ticks = if let TreeOp::Act(hook) = op {
            self.ticks_in(template.hooks[hook.0].state)
        } else {
            0
        };
        let cells = &mut self.frameless.cells();
        let (frame, planners) = (&mut self.frame, &template.behaviors.planners);
        match (op, self.frameless.hooks.trees()) {
            (TreeOp::Give(progress), _) => frame.header.progress = progress,
            (TreeOp::Track { node, flag }, _) => frame.header.track(node, cells, flag),
            (TreeOp::Halt { node, flag }, _) => frame.header.halt(node, cells, flag),
            (TreeOp::Tell { node, change }, _) => frame.header.tell(node, change),
            (TreeOp::Note(node), _) => frame.header.note(Note::Said(node, frame.header.progress)),
            (TreeOp::Count { word }, _) => count(cells, word),
            (TreeOp::Act(hook), Some(hooks)) => frame.header.progress = hooks.act(hook, ticks),
            (TreeOp::Abort(hook), Some(hooks)) => hooks.abort(hook),
            (TreeOp::Plan { planner, word, marks }, Some(hooks)) => {
                let (planner, marks) =
                    (&planners[planner], &mut frame.buffers.marks[marks as usize..]);
                frame.header.progress =
                    hooks.plan(planner.domain(), (cells, word), marks, planner.facts.len());
            }
            (TreeOp::Review { planner, word }, Some(hooks)) => {
                let said = std::mem::replace(&mut frame.header.progress, Progress::Running);
                hooks.review(planners[planner].domain(), (cells, word), said);
            }
            (_, None) => {}
        }
    }

    pub(super) fn tree_test(&mut self, test: TreeTest) -> bool {
        let interpreter = self.frameless.interpreter;
        match test {
            TreeTest::Says(progress) => self.frame.header.progress == progress,
            TreeTest::Reached { word, count } => {
                self.frameless.cells().get(CellKind::Word, word) >= count
            }
            TreeTest::Either => self.frameless.hooks.either(),
            TreeTest::Choose { choice, marks, resumes } => {
                let choice = &interpreter.chart.template().behaviors.choices[choice];
                let mut scores = [0.0; MAX_OPTIONS];
                for (total, score) in scores.iter_mut().zip(&choice.scores) {
                    *total = self.score(score, choice.owner);
                }
                let (scores, marks) = (
                    &scores[..choice.scores.len()],
                    &mut self.frame.buffers.marks[marks as usize..],
                );
                let random = (&mut self.frameless.cells() as _, interpreter.chart.sizes().random);
                self.frameless.hooks.trees().is_some_and(|hooks| {
                    hooks.pick(scores, choice.picking, (marks, resumes), random)
                })
            }
        }
    }

    /// Once it is 0, no input is read.
    fn score(&mut self, score: &Score, owner: StateId) -> f32 {
        let (template, ticks) = (self.frameless.interpreter.chart.template(), self.ticks_in(owner));
        score.considerations.iter().fold(score.weight, |so_far, &(input, response)| {
            let reading = match template.formula(input) {
                _ if so_far <= 0.0 || so_far.is_nan() => return 0.0,
                Some(formula) => {
                    let Interpreter { code, chart, .. } = self.frameless.interpreter;
                    let clock = code.clock_of(chart.shape(), owner);
                    f64::from_bits(self.evaluate_noted(&formula.expression, clock))
                }
                None => self.frameless.hooks.input(input, ticks),
            };
            self.frame.header.note(Note::Read(Operand::Consideration, reading.to_bits()));
            so_far
                * self.frameless.hooks.trees().map_or(0.0, |hooks| hooks.respond(response, reading))
        })
    }

    fn ticks_in(&self, state: StateId) -> u64 {
        let (shape, cells) = (self.frameless.interpreter.chart.shape(), &self.frameless.cells());
        let view = View { shape, cells, now: self.frameless.now };
        if state == StateId::ROOT { view.ticks_in_first_leaf() } else { view.elapsed(state) }
    }
}
