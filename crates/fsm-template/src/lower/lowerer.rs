//! What lowering keeps while it builds a program.

use std::collections::HashMap;

use super::cells::Layout;
use crate::ast::{HookId, Template};
use crate::ir::{Block, Mark, Phases, Routine, Timetable};
use crate::outline::Outline;

pub(super) struct Lowerer<'a> {
    pub(super) template: &'a Template,
    pub(super) layout: &'a Layout,
    /// Set if it is for the prover.
    pub(super) outline: Option<Outline<'a>>,
    /// Set if it is for the inspector.
    pub(super) gives_notes: bool,
    /// For the prover, the expressions that read `ticks`.
    pub(super) tick_readers: Vec<HookId>,
    pub(super) shared: Vec<(Routine, Block)>,
    /// How to run each routine that has been built.
    pub(super) built: HashMap<Routine, Block>,
    /// By transition, its parts, if it is offered rather than fired on the spot.
    pub(super) phases: Vec<Option<Phases>>,
    pub(super) timetables: Vec<Timetable>,
    /// By state, its place among those.
    pub(super) timetable_ids: Vec<Option<usize>>,
    /// By state, whether a tick can choose a transition that exits it before its own turn comes.
    pub(super) is_preempted: Vec<bool>,
    pub(super) marks: Vec<Mark>,
}
