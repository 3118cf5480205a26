//! The nodes that have several children, and the choice between a transition's targets.

use fsm_core::{NodeId, Progress, Subject};

use super::{either, first, give, join, says, verdict, when};
use crate::ast::behavior::Node;
use crate::ir::{Block, Mark, Op, Test, TreeOp, TreeTest};
use crate::lower::lowerer::Lowerer;

impl Lowerer<'_> {
    pub(super) fn reactive(&mut self, node: &Node, goes_on: Progress) -> Block {
        let later = node.children[1..].iter();
        let later = join(
            later.map(|&child| either(says(goes_on), self.tick_node(child), self.interrupt(child))),
        );
        join([self.tick_node(node.children[0]), later])
    }

    /// One mark serves all of them, because it is false by the time that any child is ticked.
    pub(super) fn resuming(&mut self, id: NodeId, goes_on: Progress) -> Block {
        let (children, mark) = (&self.node(id).children, self.scratch_mark(0));
        let resumable = children.iter().rposition(|&child| self.node(child).can.run).unwrap_or(0);
        let mut block = give(goes_on);
        if resumable > 0 {
            block.push(Op::Mark { mark, value: self.runs(id) });
        }
        for (place, &child) in children.iter().enumerate() {
            let mut is_turn = vec![if place == 0 { Test::TRUE } else { says(goes_on) }];
            let mut tick = self.tick_node(child);
            if place < resumable {
                is_turn.push(Test::any([!Test::Mark(mark), self.runs(child)]));
            }
            if place <= resumable && resumable > 0 {
                tick.insert(0, Op::Mark { mark, value: Test::FALSE });
            }
            block.extend(when(Test::all(is_turn), tick));
        }
        block
    }

    /// Until one has ended, all children are ticked. From then on, those that do not run have ended.
    pub(super) fn parallel(&mut self, id: NodeId, needs: u64) -> Block {
        let (children, successes) = (&self.node(id).children, self.cells(id).words.0);
        let failures = successes + 1;
        let reached = |word, count| Test::Tree(TreeTest::Reached { word, count });
        let (has_won, has_lost) =
            (reached(successes, needs), reached(failures, children.len() as u64 - needs + 1));
        let count = |progress, word| (says(progress), vec![Op::Tree(TreeOp::Count { word })]);
        let tally = first(
            vec![count(Progress::Success, successes), count(Progress::Failure, failures)],
            Vec::new(),
        );
        let is_decided = Test::any([has_won.clone(), has_lost]);
        let none_ended = self.new_mark(Mark::NoneEnded(id));
        let note = Op::Mark {
            mark: none_ended,
            value: !Test::any([reached(successes, 1), reached(failures, 1)]),
        };
        let ticks = join(children.iter().map(|&child| {
            let is_turn = Test::all([
                Test::any([Test::Mark(none_ended), self.runs(child)]),
                !is_decided.clone(),
            ]);
            when(is_turn, join([self.tick_node(child), tally.clone()]))
        }));
        let end = join([
            self.interrupt_each(children),
            verdict(has_won, Progress::Success, Progress::Failure),
        ]);
        join([vec![note], ticks, either(is_decided, end, give(Progress::Running))])
    }

    pub(super) fn utility(&mut self, id: NodeId, choice: usize) -> Block {
        let node = self.node(id);
        let running: Vec<_> = node.children.iter().map(|&child| self.runs(child)).collect();
        let options = self.template.behaviors.choices[choice].scores.iter().zip(&running);
        let is_free = options.filter(|(score, _)| score.commits).map(|(_, runs)| !runs.clone());
        let has_no_option = Test::all(is_free.chain([!self.noted_choice(choice, true)]));
        let has_no_option = self.noted(Subject::Node(id), has_no_option);
        let declined = when(has_no_option, give(Progress::Failure));
        join([self.mark_options(running), declined, self.tick_chosen(node, &[])])
    }

    pub(super) fn plan(&mut self, id: NodeId, planner: usize) -> Block {
        let facts = self.template.behaviors.planners[planner].facts.iter();
        let mut facts: Vec<_> = facts.map(|(_, condition)| self.noted_parts(condition)).collect();
        let last = facts.pop().map(|it| self.noted(Subject::Node(id), it));
        facts.extend(last);
        let (word, marks) = (self.cells(id).words.0, self.scratch_mark(1));
        let (plan, review) =
            (TreeOp::Plan { planner, word, marks }, TreeOp::Review { planner, word });
        join([
            self.mark_options(facts),
            vec![Op::Tree(plan)],
            self.tick_chosen(self.node(id), &[Op::Tree(review)]),
        ])
    }

    /// Whether an option is picked. Their marks then say which, and before that, if `resumes`, which is running.
    pub(in crate::lower) fn choose(&self, choice: usize, resumes: bool) -> Test {
        if self.outline.is_some() {
            return self.outline_choice(choice);
        }
        Test::Tree(TreeTest::Choose { choice, marks: self.scratch_mark(1), resumes })
    }

    /// The same. For the inspector it then goes through the options, as far as the one that was picked.
    pub(in crate::lower) fn noted_choice(&self, choice: usize, resumes: bool) -> Test {
        if !self.gives_notes {
            return self.choose(choice, resumes);
        }
        let options = (self.scratch_mark(1)..).zip(&self.template.behaviors.choices[choice].scores);
        let marks = options.map(|(mark, _)| self.noted(Subject::Part, Test::Mark(mark)));
        Test::All(vec![self.choose(choice, resumes), Test::Any(marks.collect())])
    }

    /// The block of the target that [`choose`](Self::choose) has picked.
    pub(in crate::lower) fn chosen_target(&self, choice: usize, blocks: Vec<Block>) -> Block {
        if self.outline.is_some() {
            return self.outline_target(choice, blocks);
        }
        self.chosen(blocks)
    }

    fn mark_options(&self, values: Vec<Test>) -> Block {
        (self.scratch_mark(1)..).zip(values).map(|(mark, value)| Op::Mark { mark, value }).collect()
    }

    /// Interrupts the children that are not marked, and then ticks the one that is.
    fn tick_chosen(&mut self, node: &Node, after: &[Op]) -> Block {
        let marked = (self.scratch_mark(1)..).zip(&node.children);
        let others =
            join(marked.map(|(mark, &child)| when(!Test::Mark(mark), self.interrupt(child))));
        let ticks =
            node.children.iter().map(|&child| join([self.tick_node(child), after.to_vec()]));
        let ticks = ticks.collect();
        join([others, self.chosen(ticks)])
    }

    fn chosen(&self, blocks: Vec<Block>) -> Block {
        first((self.scratch_mark(1)..).map(Test::Mark).zip(blocks).collect(), Vec::new())
    }

    /// The first is for resuming, and the rest for options. None is needed across a child's tick.
    fn scratch_mark(&self, place: u32) -> u32 {
        self.layout.tree_marks + place
    }
}
