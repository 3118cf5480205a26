//! What the interpreter asks of its owner for behaviors.

use fsm_core::{CellsMut, Domain, Picking, Progress, Response};
use fsm_template::ast::HookId;

/// What behaviors need of an interpreter's owner. `ticks` are those spent in the node's state, and
/// the rest is as in [`TreeOp`](fsm_template::ir::TreeOp) and [`TreeTest`](fsm_template::ir::TreeTest).
pub trait TreeHooks {
    /// Ticks an action or a task.
    fn act(&mut self, hook: HookId, ticks: u64) -> Progress;

    /// Drops a task's future.
    fn abort(&mut self, hook: HookId);

    /// What a curve makes of a reading.
    fn respond(&self, response: Response, reading: f64) -> f32;

    /// [`TreeTest::Choose`](fsm_template::ir::TreeTest::Choose), given the scores. `random` is the word of the generator.
    fn pick(
        &self,
        scores: &[f32],
        picking: Picking,
        marks: (&mut [bool], bool),
        random: (&mut dyn CellsMut, Option<u32>),
    ) -> bool;

    /// [`TreeOp::Plan`](fsm_template::ir::TreeOp::Plan).
    fn plan(
        &mut self,
        domain: Domain<'_>,
        memory: (&mut dyn CellsMut, u32),
        marks: &mut [bool],
        facts: usize,
    ) -> Progress;

    /// [`TreeOp::Review`](fsm_template::ir::TreeOp::Review).
    fn review(&mut self, domain: Domain<'_>, memory: (&mut dyn CellsMut, u32), said: Progress);
}
