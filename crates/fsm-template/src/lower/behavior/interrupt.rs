//! Stopping a tree's running nodes from outside, for good or for a while.
//!
//! An action is told first, by its `on_interrupt`, and only once between two of its ticks. After a
//! pause, or a takeover that came to nothing, the tree goes on at that action.

use fsm_core::{NodeChange, NodeId, StateId};

use super::{actions, join, when};
use crate::ast::behavior::Kind;
use crate::ast::{Action, HookKind};
use crate::ir::{Block, Op, Routine, Test, TreeOp, Walk};
use crate::lower::lowerer::Lowerer;

impl Lowerer<'_> {
    pub(in crate::lower) fn interrupt_tree(&mut self, state: StateId) -> Block {
        match self.template.state(state).behavior {
            None => Vec::new(),
            Some(root) if self.outline.is_some() => self.outline_interrupt(state, root),
            Some(root) => self.interrupt(root),
        }
    }

    pub(in crate::lower) fn pause_tree(&mut self, state: StateId) -> Block {
        if self.outline.is_some() {
            return self.interrupt_tree(state);
        }
        self.each_running_in(state, Walk::Pause)
    }

    pub(in crate::lower) fn resume_tree(&mut self, state: StateId) -> Block {
        self.each_running_in(state, Walk::Resume)
    }

    /// Stops the timers of the running nodes, or lets them run on.
    pub(in crate::lower) fn flip_tree(&mut self, state: StateId) -> Block {
        self.each_running_in(state, Walk::Flip)
    }

    /// Stops a node if it is running, from the inside out. It leaves alone what was last said.
    pub(super) fn interrupt(&mut self, id: NodeId) -> Block {
        let Some(flag) = self.cells(id).running else { return Vec::new() };
        let stop = self.share(Routine::Interrupt(id), |this| {
            join([
                this.interrupt_each(&this.node(id).children),
                this.stop_action(id),
                this.set_told(id, Test::FALSE),
                this.forget_run(id),
                vec![Op::Tree(TreeOp::Halt { node: id, flag })],
            ])
        });
        when(Test::Flag(flag), stop)
    }

    pub(super) fn interrupt_each(&mut self, nodes: &[NodeId]) -> Block {
        join(nodes.iter().map(|&node| self.interrupt(node)))
    }

    /// What comes before an action's tick: it tells the actions that it takes over from.
    pub(super) fn make_way(&mut self, action: NodeId) -> Block {
        let takeovers = self.layout.takeovers[action.index()].iter();
        let tell = takeovers.map(|&(reactive, branch)| {
            let tell = self.share(Routine::Takeover(reactive), |this| {
                this.each_running(reactive, Walk::Takeover)
            });
            when(!self.runs(branch), tell)
        });
        join([join(tell), self.set_told(action, Test::FALSE)])
    }

    /// Drops a task's future and runs `on_interrupt`, unless that has been done since its last tick.
    fn stop_action(&self, id: NodeId) -> Block {
        let Kind::Action(Action::Run(hook), on_interrupt) = &self.node(id).kind else {
            return Vec::new();
        };
        let is_task = self.template.hooks[hook.0].kind == HookKind::Task;
        let abort = Vec::from_iter(is_task.then_some(Op::Tree(TreeOp::Abort(*hook))));
        let is_untold = self.cells(id).told.map_or(Test::TRUE, |flag| !Test::Flag(flag));
        when(is_untold, join([abort, actions(on_interrupt), self.set_told(id, Test::TRUE)]))
    }

    fn set_told(&self, id: NodeId, value: Test) -> Block {
        Vec::from_iter(self.cells(id).told.map(|flag| Op::Flag { flag, value }))
    }

    /// The prover's outline of a tree has no running nodes.
    fn each_running_in(&mut self, state: StateId, walk: Walk) -> Block {
        let root = self.template.state(state).behavior.filter(|_| self.outline.is_none());
        root.map(|root| self.each_running(root, walk)).unwrap_or_default()
    }

    /// Does something to each running node at or inside `id`, from the inside out.
    fn each_running(&mut self, id: NodeId, walk: Walk) -> Block {
        let build = |this: &mut Self| {
            let inner =
                join(this.node(id).children.iter().map(|&child| this.each_running(child, walk)));
            when(this.runs(id), join([inner, this.at_running(id, walk)]))
        };
        if self.node(id).used_at.is_some() {
            self.share(Routine::Running(id, walk), build)
        } else {
            build(self)
        }
    }

    fn at_running(&self, node: NodeId, walk: Walk) -> Block {
        let (cells, tell) =
            (self.cells(node), |change| vec![Op::Tree(TreeOp::Tell { node, change })]);
        match walk {
            Walk::Pause => join([self.stop_action(node), tell(NodeChange::Paused)]),
            Walk::Resume => tell(NodeChange::Resumed),
            Walk::Flip if !cells.is_lasting() => {
                Vec::from_iter(cells.timer.map(|(_, clock)| Op::Flip { clock }))
            }
            Walk::Takeover if cells.told.is_some() => self.stop_action(node),
            Walk::Flip | Walk::Takeover => Vec::new(),
        }
    }
}
