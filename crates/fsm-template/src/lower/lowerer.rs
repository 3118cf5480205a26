//! What lowering keeps while it builds a program.

use std::collections::{BTreeMap, HashMap};

use fsm_core::{StateId, TransitionId};

use super::cells::Layout;
use crate::ast::Template;
use crate::ir::{Block, Phases, Routine};

pub(super) struct Lowerer<'a> {
    pub(super) template: &'a Template,
    pub(super) layout: &'a Layout,
    /// Whether a state's transitions are lowered.
    pub(super) moves: &'a dyn Fn(StateId) -> bool,
    /// Whether a transition does nothing when its turn comes.
    pub(super) mutes: &'a dyn Fn(TransitionId) -> bool,
    /// Whether behaviors are lowered to what they might do, for the prover.
    #[cfg_attr(not(feature = "behavior"), expect(dead_code))]
    pub(super) is_outline: bool,
    pub(super) shared: Vec<(Routine, Block)>,
    /// How to run each routine that has been built.
    pub(super) built: HashMap<Routine, Block>,
    /// The parts of the transitions that are offered rather than fired on the spot.
    pub(super) phases: BTreeMap<TransitionId, Phases>,
    /// The number of marks in use.
    pub(super) marks: u32,
}
