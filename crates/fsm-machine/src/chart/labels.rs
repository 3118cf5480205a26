//! A chart's states and signals by name, for either engine.

use core::fmt;

use fsm_core::{Cause, Cells, Shape, SignalId, StateId, Taken, Type, View};

use super::place_error::PlaceError;

/// The names in a chart, and the tables that describe it.
#[doc(hidden)]
pub trait Labels {
    fn shape(&self) -> Shape<'_>;

    fn state_name(&self, state: StateId) -> &str;

    fn signal_name(&self, signal: SignalId) -> &str;

    /// A condition in `never`, in words.
    fn invariant(&self, index: usize) -> &str;

    fn node_label(&self, node: fsm_core::NodeId) -> &str;

    fn variable_name(&self, index: usize) -> &str;

    /// The states that have a tag.
    fn tagged(&self, tag: &str) -> &[StateId];

    /// The name and the type of one of a signal's fields, if it has that many.
    fn field(&self, signal: SignalId, place: usize) -> Option<(&str, Type)>;

    /// Whether cancelling a machine runs a hook, or drops a state's data.
    fn acts_on_cancel(&self) -> bool;

    /// The ticks of each delay that is a Rust constant.
    fn constants(&self) -> &[(fsm_core::TransitionId, u64)] {
        &[]
    }

    /// Each target of a jump, with a state that it may enter and that needs what only a transition can give it.
    fn needy_jumps(&self) -> &[(StateId, StateId)] {
        &[]
    }

    /// A compiled template, with its Rust as text.
    #[cfg(feature = "load")]
    fn sketch(&self) -> Option<fsm_template::Value> {
        None
    }
}

#[doc(hidden)]
impl dyn Labels + '_ {
    /// O(states).
    #[must_use]
    pub fn find_state(&self, name: &str) -> Option<StateId> {
        (1..self.shape().nodes.len()).map(StateId::new).find(|&id| self.state_name(id) == name)
    }

    /// The name and the type of each field that `signals` declares for a signal.
    pub(crate) fn fields(&self, signal: SignalId) -> impl Iterator<Item = (&str, Type)> {
        (0..).map_while(move |place| self.field(signal, place))
    }

    /// The configuration that some cells hold, for questions that are not about time.
    pub(crate) fn view<'a>(&'a self, cells: &'a dyn Cells) -> View<'a, dyn Cells + 'a> {
        View { shape: self.shape(), cells, now: 0 }
    }

    /// Refuses a jump that would enter a state that needs what only a transition can give it.
    pub(crate) fn check_jump(
        &self,
        target: StateId,
        cells: &dyn Cells,
    ) -> Result<(), PlaceError<StateId>> {
        let entered = self.shape().inside(self.view(cells).jump_domain(target));
        let mut needy = self.needy_jumps().iter();
        let lacking = needy.find(|(to, state)| *to == target && entered.contains(state));
        lacking.map_or(Ok(()), |&(_, state)| Err(PlaceError::MissingData(state)))
    }

    pub(crate) fn find_active(&self, cells: &dyn Cells, name: &str) -> Option<StateId> {
        self.view(cells).active().find(|&id| self.state_name(id) == name)
    }

    pub(crate) fn active_child(&self, cells: &dyn Cells, parent: &str) -> Option<&str> {
        let child = self.view(cells).active_child(self.find_active(cells, parent)?);
        child.map(|id| self.state_name(id))
    }

    #[must_use]
    pub fn describe(&self, taken: Taken<'_>) -> Transition<'_> {
        Transition {
            from: self.state_name(taken.from),
            to: taken.to.map(|state| self.state_name(state)),
            cause: self.shape().edge(taken.transition).cause.map(|signal| self.signal_name(signal)),
            index: taken.transition.index(),
        }
    }
}

/// A transition that is firing. Observers see it before any of its hooks run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transition<'a> {
    /// The first active leaf at or inside the state that the transition is listed on.
    pub from: &'a str,
    /// Its first target in document order, or the first leaf that a `pop` resumes. It is `None` for
    /// one that stays.
    pub to: Option<&'a str>,
    /// What triggered it.
    pub cause: Cause<&'a str>,
    /// Its place among all of the template's transitions, state by state in document order.
    pub index: usize,
}

impl fmt::Display for Transition<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to {
            Some(to) => write!(f, "{} -> {to} ({})", self.from, self.cause),
            None => write!(f, "{} stays ({})", self.from, self.cause),
        }
    }
}
