//! What the interpreter asks of its owner for behaviors.

use fsm_core::{CellsMut, Domain, Progress};

use crate::ast::HookId;
use crate::ast::behavior::Choice;

/// What behaviors need of an interpreter's owner. `ticks` are those spent in the node's state, and
/// the rest is as in [`TreeOp`](crate::ir::TreeOp) and [`TreeTest`](crate::ir::TreeTest).
pub trait TreeHooks {
    /// Ticks an action or a task.
    fn act(&mut self, hook: HookId, ticks: u64) -> Progress;

    /// Drops a task's future.
    fn abort(&mut self, hook: HookId);

    /// [`TreeTest::Choose`](crate::ir::TreeTest::Choose). `random` is the word of the generator.
    fn choose(
        &mut self,
        choice: &Choice,
        ticks: u64,
        marks: &mut [bool],
        resumes: bool,
        random: (&mut dyn CellsMut, Option<u32>),
    ) -> bool;

    /// [`TreeOp::Plan`](crate::ir::TreeOp::Plan).
    fn plan(
        &mut self,
        domain: Domain<'_>,
        memory: (&mut dyn CellsMut, u32),
        marks: &mut [bool],
        facts: usize,
    ) -> Progress;

    /// [`TreeOp::Review`](crate::ir::TreeOp::Review).
    fn review(&mut self, domain: Domain<'_>, memory: (&mut dyn CellsMut, u32), said: Progress);
}
