//! A chart without the regions that have no say in a question.

use std::rc::Rc;

use fsm_core::{StateId, TransitionId};
use fsm_template::ast::{Action, Template};
use fsm_template::{Chart, lower_slice};

/// The states that are left out stay in the chart and lose their transitions, so the rest do exactly
/// what they do in the whole, in far fewer configurations.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slice {
    /// The number of states that have their transitions, so that small slices sort first.
    size: usize,
    /// By state.
    moves: Rc<[bool]>,
    /// Transitions that never fire, as if each lost a conflict, in order. The slice then does all that
    /// the whole does until one of them fires, and perhaps more.
    pub(super) muted: Rc<[TransitionId]>,
    /// Whether it keeps the variables that can be followed. Any region may set those, so only the whole does.
    pub(super) has_variables: bool,
}

impl Slice {
    pub(super) fn new(moves: Rc<[bool]>, muted: Rc<[TransitionId]>) -> Self {
        Self {
            size: moves.iter().filter(|&&moves| moves).count(),
            moves,
            muted,
            has_variables: false,
        }
    }

    pub(super) fn whole(template: &Template) -> Self {
        Self::new(vec![true; template.states.len()].into(), Rc::new([]))
    }

    pub(super) fn with_variables(template: &Template) -> Self {
        Self { has_variables: true, ..Self::whole(template) }
    }

    pub(super) fn moves(&self, state: StateId) -> bool {
        self.moves[state.index()]
    }

    pub(super) fn mutes(&self, transition: TransitionId) -> bool {
        self.muted.binary_search(&transition).is_ok()
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn is_whole(&self) -> bool {
        self.size == self.moves.len() && self.muted.is_empty()
    }

    pub(super) fn lower(&self, chart: &Chart) -> Chart {
        lower_slice(chart, &|state| self.moves(state), &|transition| self.mutes(transition))
    }

    /// Whether what it leaves out runs actions, which may change what a condition says.
    pub(super) fn hides_actions(&self, template: &Template) -> bool {
        !self.is_whole()
            && (template.actions_by_state().into_iter())
                .any(|(state, action)| !matches!(action, Action::Raise(..)) && !self.moves(state))
    }
}
