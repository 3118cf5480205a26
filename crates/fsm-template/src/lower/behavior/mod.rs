//! Behaviors. A node's tick leaves what it says in the frame, where its parent reads it.
//!
//! Each node that can run has a flag which says that it does. That is all that most nodes keep: a
//! sequence resumes at the child whose flag is set.

mod cells;
mod composites;
mod interrupt;
mod outline;
mod takeover;

use fsm_core::{CellKind, NodeId, Progress, StateId, Subject, TreeNode};

use super::blocks::{actions, first, join, when};
use super::clocks::measure_if_missing;
use super::lowerer::Lowerer;
use crate::ast::behavior::{Kind, Node};
use crate::ast::{Action, Delay};
use crate::ir::{Block, Op, Routine, Test, Timer, TreeOp, TreeTest, Wait};

pub(super) use self::cells::{place_cooldowns, place_tree};

fn give(progress: Progress) -> Block {
    vec![Op::Tree(TreeOp::Give(progress))]
}

fn says(progress: Progress) -> Test {
    Test::Tree(TreeTest::Says(progress))
}

fn either(test: Test, then: Block, otherwise: Block) -> Block {
    first(vec![(test, then)], otherwise)
}

fn verdict(test: Test, then: Progress, otherwise: Progress) -> Block {
    either(test, give(then), give(otherwise))
}

fn age(nodes: impl Iterator<Item = TreeNode>) -> Block {
    let timers = nodes.filter_map(|node| node.timer);
    join(timers.map(|(flag, clock)| when(Test::Flag(flag), vec![Op::Age { clock }])))
}

impl<'a> Lowerer<'a> {
    /// Ticks a state's behavior, and notes how it ended for the transitions that wait for that. It
    /// does not start again until they have had their turn.
    pub(super) fn tick_tree(&mut self, state: StateId) -> Block {
        let Some(root) = self.template.state(state).behavior else { return Vec::new() };
        let cells = self.layout.of(state);
        let is_ready = Test::all(cells.endings().map(|(_, flag)| !Test::Flag(flag)));
        if self.outline.is_some() {
            return when(is_ready, self.outline_tick(state, root));
        }
        self.share(Routine::Tree(state), |this| {
            let notes = cells.endings().map(|(said, flag)| Op::Flag { flag, value: says(said) });
            when(is_ready, join([this.tick_node(root), notes.collect()]))
        })
    }

    /// Ages the timers of an active state's running nodes. States that exclude each other share those.
    pub(super) fn age_tree(&self, state: StateId) -> Block {
        let nodes = self.template.behaviors.of(state).map(|(id, _)| self.cells(id));
        age(nodes.filter(|node| !node.is_lasting()))
    }

    /// A cooldown runs on while its state is not active, so this is for all states at once.
    pub(super) fn age_cooldowns(&self) -> Block {
        age(self.layout.trees.iter().copied().filter(TreeNode::is_lasting))
    }

    /// Each use of a subtree is a routine, so that `fsm!` can print one method for all that are alike.
    fn tick_node(&mut self, id: NodeId) -> Block {
        if self.node(id).used_at.is_some() {
            return self.share(Routine::Subtree(id), |this| this.tick_in_place(id));
        }
        self.tick_in_place(id)
    }

    fn tick_in_place(&mut self, id: NodeId) -> Block {
        let track = self.cells(id).running.map(|flag| Op::Tree(TreeOp::Track { node: id, flag }));
        join([
            self.body(id),
            Vec::from_iter(self.gives_notes.then_some(Op::Tree(TreeOp::Note(id)))),
            when(!says(Progress::Running), self.forget_run(id)),
            Vec::from_iter(track),
        ])
    }

    fn body(&mut self, id: NodeId) -> Block {
        use Progress::{Failure, Running, Success};
        let node = self.node(id);
        match node.kind {
            Kind::Series { goes_on, is_reactive: true } => self.reactive(node, goes_on),
            Kind::Series { goes_on, is_reactive: false } => self.resuming(id, goes_on),
            Kind::Parallel(needs) => self.parallel(id, needs),
            Kind::Utility(choice) => self.utility(id, choice),
            Kind::Plan(planner) => self.plan(id, planner),
            Kind::Invert => self.decorate(node, give(Failure), give(Success)),
            Kind::UntilFail => self.decorate(node, give(Running), give(Success)),
            Kind::Repeat(None) => self.decorate(node, give(Running), Vec::new()),
            Kind::Repeat(Some(count)) => {
                let word = self.cells(id).words.0;
                let more = when(!Test::Tree(TreeTest::Reached { word, count }), give(Running));
                let on_success = join([vec![Op::Tree(TreeOp::Count { word })], more]);
                self.decorate(node, on_success, Vec::new())
            }
            Kind::Wait(delay) => {
                let start = join([self.start_timer(id, delay), give(Running)]);
                let wait = join([
                    self.measure(id, delay),
                    verdict(self.is_due(id, delay), Success, Running),
                ]);
                either(self.runs(id), wait, start)
            }
            Kind::Timeout(delay) => self.timeout(id, delay),
            Kind::Cooldown(delay) => self.cooldown(id, delay),
            Kind::Condition(ref condition) => {
                verdict(self.noted_condition(Subject::Node(id), condition), Success, Failure)
            }
            Kind::Action(Action::Run(hook), _) => {
                join([self.make_way(id), vec![Op::Tree(TreeOp::Act(hook))]])
            }
            Kind::Action(Action::Set(hook), _) => {
                join([self.make_way(id), vec![Op::Run(hook)], give(Success)])
            }
            Kind::Action(Action::Raise(signal, _), _) => {
                join([self.make_way(id), vec![Op::Raise(signal)], give(Success)])
            }
            Kind::Broken => give(Failure),
        }
    }

    /// Ticks an only child, and then does something if that has ended.
    fn decorate(&mut self, node: &Node, on_success: Block, on_failure: Block) -> Block {
        let mut branches =
            vec![(says(Progress::Success), on_success), (says(Progress::Failure), on_failure)];
        branches.retain(|(_, block)| !block.is_empty());
        join([self.tick_node(node.children[0]), first(branches, Vec::new())])
    }

    fn timeout(&mut self, id: NodeId, delay: Delay) -> Block {
        let child = self.node(id).children[0];
        if self.cells(id).timer.is_none() {
            return self.tick_node(child);
        }
        let expired = join([self.interrupt(child), give(Progress::Failure)]);
        let start = either(!self.runs(id), self.start_timer(id, delay), self.measure(id, delay));
        join([start, either(self.is_due(id, delay), expired, self.tick_node(child))])
    }

    fn cooldown(&mut self, id: NodeId, delay: Delay) -> Block {
        let flag = self.cells(id).timer.unwrap_or_default().0;
        let over = join([vec![Op::Flag { flag, value: Test::FALSE }], self.clear_cells(id)]);
        let start = join([vec![Op::Flag { flag, value: Test::TRUE }], self.start_timer(id, delay)]);
        let ready = self.decorate(self.node(id), start, Vec::new());
        join([
            when(
                Test::Flag(flag),
                join([self.measure(id, delay), when(self.is_due(id, delay), over)]),
            ),
            either(Test::Flag(flag), give(Progress::Failure), ready),
        ])
    }

    fn start_timer(&self, id: NodeId, delay: Delay) -> Block {
        let TreeNode { timer, words: (word, _), .. } = self.cells(id);
        let mut block = Vec::from_iter(timer.map(|(_, clock)| Op::Stamp { clock }));
        if let Delay::Computed(hook) = delay {
            block.push(Op::Measure { word, hook });
        }
        block
    }

    fn measure(&self, id: NodeId, delay: Delay) -> Block {
        let Delay::Computed(hook) = delay else { return Vec::new() };
        measure_if_missing(self.cells(id).words.0, hook)
    }

    fn is_due(&self, id: NodeId, delay: Delay) -> Test {
        let TreeNode { timer, words: (word, _), .. } = self.cells(id);
        let wait = match delay {
            Delay::Fixed(ticks) => Wait::Fixed(ticks),
            Delay::Constant(hook) => Wait::Constant(hook),
            Delay::Computed(_) => Wait::Word(word),
        };
        timer.map_or(Test::FALSE, |(_, clock)| Test::Waited(Timer { clock, wait }))
    }

    /// Clears what a node keeps while it runs.
    fn forget_run(&self, id: NodeId) -> Block {
        if matches!(self.node(id).kind, Kind::Cooldown(_)) {
            Vec::new()
        } else {
            self.clear_cells(id)
        }
    }

    fn clear_cells(&self, id: NodeId) -> Block {
        let TreeNode { timer, words: (start, end), .. } = self.cells(id);
        let clock = timer.map(|(_, clock)| Op::Clear(CellKind::Clock, clock..clock + 1));
        let words = (start < end).then_some(Op::Clear(CellKind::Word, start..end));
        join([clock, words].map(Vec::from_iter))
    }

    /// Whether a node was left running by its last tick.
    fn runs(&self, id: NodeId) -> Test {
        self.cells(id).running.map_or(Test::FALSE, Test::Flag)
    }

    fn node(&self, id: NodeId) -> &'a Node {
        self.template.behaviors.node(id)
    }

    fn cells(&self, id: NodeId) -> TreeNode {
        self.layout.trees[id.index()]
    }
}
