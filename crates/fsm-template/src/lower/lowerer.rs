//! What lowering keeps while it builds a program.

use std::collections::{BTreeMap, HashMap};

use fsm_core::{StateId, TransitionId};

use super::cells::Layout;
use crate::ast::Template;
use crate::ir::{Block, Mark, Phases, Routine, Timetable};

pub(super) struct Lowerer<'a> {
    pub(super) template: &'a Template,
    pub(super) layout: &'a Layout,
    /// Whether a state's transitions are lowered.
    pub(super) moves: &'a dyn Fn(StateId) -> bool,
    /// Whether a transition does nothing when its turn comes.
    pub(super) mutes: &'a dyn Fn(TransitionId) -> bool,
    /// Whether it is for the prover, to whom behaviors are lowered to what they might do.
    pub(super) is_outline: bool,
    pub(super) shared: Vec<(Routine, Block)>,
    /// How to run each routine that has been built.
    pub(super) built: HashMap<Routine, Block>,
    /// The parts of the transitions that are offered rather than fired on the spot.
    pub(super) phases: BTreeMap<TransitionId, Phases>,
    pub(super) timetables: Vec<Timetable>,
    /// Each state's place among those.
    pub(super) timetable_ids: HashMap<StateId, usize>,
    /// By state, whether a tick can choose a transition that exits it before its own turn comes.
    pub(super) is_preempted: Vec<bool>,
    pub(super) marks: Vec<Mark>,
}
