//! As much of a chart as one search sees.

use std::rc::Rc;

use fsm_core::{StateId, TransitionId};
use fsm_interpreter::{Abstraction, Interpreter, Tracking};
use fsm_template::ast::{Action, Template};
use fsm_template::{Chart, Fidelity, Outline, lower_outline};

/// A slice with frozen states has every region that has a say in the rest, which so does exactly what it does in the
/// whole. One with hidden states guesses what those do, so it does all that the whole does, and more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slice {
    /// A measure of its work, so that small slices sort first.
    size: usize,
    /// By state.
    pub(crate) states: Rc<[Fidelity]>,
    /// By variable.
    pub(crate) variables: Rc<[Tracking]>,
    pub(crate) links: Rc<Links>,
    /// The place in `never` of a bound in time, which gets a clock of its own.
    pub(crate) bound: Option<usize>,
    /// Whether to give it up for one that guesses less, if a call has too many ways.
    pub(crate) is_tentative: bool,
}

/// What a slice keeps of how its states act on each other.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Links {
    /// By transition, as in an [`Outline`].
    pub(crate) tried: Vec<bool>,
    pub(crate) contested: Vec<bool>,
    pub(crate) stand_in: Option<TransitionId>,
    /// By signal.
    pub(crate) is_heard: Vec<bool>,
    pub(crate) is_kept: Vec<bool>,
    /// As it was [wanted](crate::slicing::hiding::Wanted).
    pub(crate) keeps_signals: bool,
    /// Whether it hears a signal that is deferred, and does not keep it.
    pub(crate) forgets_signals: bool,
}

impl Slice {
    pub(crate) fn new(states: Rc<[Fidelity]>, variables: Rc<[Tracking]>, links: Links) -> Self {
        let weigh = |&it: &Fidelity| {
            usize::from(it >= Fidelity::Untimed) + usize::from(it == Fidelity::Timed)
        };
        let size = states.iter().map(weigh).sum::<usize>()
            + variables.iter().map(|&it| 4 * it as usize).sum::<usize>();
        Self { size, states, variables, links: Rc::new(links), bound: None, is_tentative: false }
    }

    /// One with no variables, in which the states that do not move are frozen.
    pub(crate) fn exact(template: &Template, moves: &dyn Fn(StateId) -> bool) -> Self {
        let states = template
            .state_ids()
            .map(|it| if moves(it) { Fidelity::Timed } else { Fidelity::Frozen });
        let links = Links {
            tried: template.transitions.iter().map(|it| moves(it.source)).collect(),
            contested: vec![false; template.transitions.len()],
            stand_in: None,
            is_heard: vec![true; template.signals.len()],
            is_kept: vec![true; template.signals.len()],
            keeps_signals: true,
            forgets_signals: false,
        };
        Self::new(states.collect(), vec![Tracking::Free; template.variables.len()].into(), links)
    }

    pub(crate) fn whole(template: &Template) -> Self {
        Self::exact(template, &|_| true)
    }

    pub(crate) fn with_variables(template: &Template, variables: &Rc<[Tracking]>) -> Self {
        Self { variables: Rc::clone(variables), ..Self::whole(template) }
    }

    pub(crate) fn moves(&self, state: StateId) -> bool {
        self.states[state.index()] >= Fidelity::Untimed
    }

    pub(crate) fn forgets_signals(&self) -> bool {
        self.links.forgets_signals
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.states.iter().all(|&it| it >= Fidelity::Untimed)
    }

    pub(crate) fn assemble(&self, chart: &Chart, is_concrete: bool) -> Interpreter {
        let (
            Self { states, variables, .. },
            Links { tried, contested, stand_in, is_heard, is_kept, .. },
        ) = (self, &*self.links);
        let outline =
            lower_outline(chart, Outline { states, tried, contested, stand_in: *stand_in });
        Interpreter::new(outline, Abstraction { states, variables, is_heard, is_kept, is_concrete })
    }

    /// Whether what it leaves out runs actions, which may change what a condition says.
    pub(crate) fn hides_actions(&self, template: &Template) -> bool {
        !self.is_whole()
            && (template.actions_by_state().into_iter())
                .any(|(state, action)| !matches!(action, Action::Raise(..)) && !self.moves(state))
    }
}
