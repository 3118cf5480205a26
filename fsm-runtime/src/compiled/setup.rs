//! The ways to start a generated machine.

use core::error::Error;
use core::fmt;
use core::marker::PhantomData;

use fsm_core::{CellKind, CellsMut, Input, Life, Misplaced, Shape, SignalId, StateId, View, place};

use super::Instance;
use super::drive::run_alone;
use crate::Machine;
use crate::labels::Labels;
use crate::machine::{Compiled, State, Step, Variant, id_of, state_of};
use crate::standalone::NOW;

/// Names a compiled template to a runtime. Each generated machine has one, as `TEMPLATE`.
pub struct TemplateOf<M>(PhantomData<fn() -> M>);

impl<M> TemplateOf<M> {
    #[doc(hidden)]
    pub const NEW: Self = Self(PhantomData);
}

impl<M> Clone for TemplateOf<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for TemplateOf<M> {}

impl<M: Machine> fmt::Debug for TemplateOf<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::TEMPLATE", M::NAME)
    }
}

impl<M: Compiled> Labels for TemplateOf<M> {
    fn shape(&self) -> Shape<'_> {
        M::SHAPE
    }

    fn state_name(&self, state: StateId) -> &str {
        M::State::NAMES[state.index() - 1]
    }

    fn signal_name(&self, signal: SignalId) -> &str {
        M::Signal::NAMES[signal.index()]
    }

    fn invariant(&self, index: usize) -> &str {
        M::NEVER[index]
    }

    #[cfg(feature = "behavior")]
    fn node_label(&self, node: fsm_core::NodeId) -> &str {
        M::NODE_LABELS[node.index()]
    }

    #[cfg(feature = "inspect")]
    fn constants(&self) -> &[(fsm_core::TransitionId, u64)] {
        M::CONSTANTS
    }

    #[cfg(feature = "inspect")]
    fn sketch(&self) -> Option<fsm_template::Value> {
        Some(self.to_sketch())
    }
}

/// A machine's `data` and seed, from its `setup` or `with_data`. Start it on its own, or hand it to
/// a runtime's `init`.
#[must_use = "this starts nothing by itself"]
pub struct Setup<M: Machine> {
    pub(crate) data: M::Data,
    pub(crate) seed: Option<u64>,
}

impl<M: Compiled> Setup<M> {
    #[doc(hidden)]
    pub fn new(data: M::Data) -> Self {
        Self { data, seed: None }
    }

    /// Seeds the generator that `chance` draws from. Without this a standalone machine has the
    /// seed 0, and one in a runtime gets a seed of its own from the runtime's.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Begins in these states, each with its elapsed ticks, and without running hooks.
    ///
    /// What they leave open is filled in by default. A state has been active as long as the oldest
    /// state named at or inside it.
    pub fn in_states<S: AsRef<[(M::State, u64)]>>(self, states: S) -> Placed<M, S> {
        Placed { setup: self, states, state_data: M::StateData::default() }
    }

    /// Starts the machine on its own, and runs the `on_enter` of its initial states.
    pub fn start<C: ?Sized>(self, context: &mut C) -> M::Started
    where
        M: Step<C>,
    {
        let mut machine = self.build(M::StateData::default(), 0);
        let outcome = run_alone(&mut machine, Input::Start, context, None);
        machine.started(outcome.error)
    }

    pub(crate) fn build(self, state_data: M::StateData, default_seed: u64) -> M {
        let mut cells = M::CELLS;
        if let Some(word) = M::RANDOM {
            cells.set(CellKind::Word, word, self.seed.unwrap_or(default_seed));
        }
        let life = if M::IS_PROVED { Life::Proved } else { Life::Checked };
        M::new(Instance::new(cells, life, self.data, state_data))
    }
}

impl<M: Machine> fmt::Debug for Setup<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup").field("seed", &self.seed).finish_non_exhaustive()
    }
}

/// A [`Setup`] that begins in given states.
#[must_use = "this starts nothing by itself"]
pub struct Placed<M: Machine, S> {
    pub(crate) setup: Setup<M>,
    pub(crate) states: S,
    pub(crate) state_data: M::StateData,
}

impl<M: Compiled, S: AsRef<[(M::State, u64)]>> Placed<M, S> {
    /// Supplies the `data` of active states. What is left out is built as on entry.
    pub fn state_data(self, state_data: M::StateData) -> Self {
        Self { state_data, ..self }
    }

    /// Makes the machine, on its own. The context is for computed delays and states' `data`.
    ///
    /// # Errors
    ///
    /// If the states cannot be active together or break the template's `never`, or one's `data` is
    /// built from a signal and was not supplied.
    pub fn start<C: ?Sized>(self, context: &mut C) -> Result<M, PlaceError<M::State>>
    where
        M: Step<C>,
    {
        let mut machine = self.setup.build(self.state_data, 0);
        let states = self.states.as_ref().iter().map(|&(state, ticks)| (id_of(state), ticks));
        TemplateOf::<M>::place(&mut machine, NOW, states).map_err(|error| error.map(state_of))?;
        run_alone(&mut machine, Input::Placed(&[]), context, None);
        Ok(machine)
    }
}

impl<M: Compiled> TemplateOf<M> {
    pub(crate) fn place(
        machine: &mut M,
        now: u64,
        states: impl Iterator<Item = (StateId, u64)> + Clone,
    ) -> Result<(), PlaceError<StateId>> {
        let Instance { cells, life, state_data, .. } = machine.instance_mut();
        place(M::SHAPE, cells, now, states).map_err(PlaceError::new)?;
        M::broken_invariant(cells).map(PlaceError::InvariantViolated).map_or(Ok(()), Err)?;
        life.leave_proof();
        let view = View { shape: M::SHAPE, cells, now };
        M::fit_data(state_data, &|state| view.is_active(state))
            .map(PlaceError::MissingData)
            .map_or(Ok(()), Err)
    }
}

impl<M: Machine, S: fmt::Debug> fmt::Debug for Placed<M, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Placed").field("states", &self.states).finish_non_exhaustive()
    }
}

/// Why a machine cannot begin in the given states. `S` is a state, or its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlaceError<S> {
    /// The template has no such state.
    Unknown(S),
    /// These two states cannot be active together.
    Exclusive(S, S),
    /// This is a history state, which is never active.
    History(S),
    /// This state's `data` is built from a signal's payload, so it has to be supplied.
    MissingData(S),
    /// The condition at this index of `never` would hold.
    InvariantViolated(usize),
}

impl PlaceError<StateId> {
    pub(crate) fn new(misplaced: Misplaced) -> Self {
        match misplaced {
            Misplaced::Exclusive(first, second) => Self::Exclusive(first, second),
            Misplaced::History(state) => Self::History(state),
        }
    }

    pub(crate) fn map<T>(self, convert: impl Fn(StateId) -> T) -> PlaceError<T> {
        match self {
            Self::Unknown(state) => PlaceError::Unknown(convert(state)),
            Self::Exclusive(first, second) => {
                PlaceError::Exclusive(convert(first), convert(second))
            }
            Self::History(state) => PlaceError::History(convert(state)),
            Self::MissingData(state) => PlaceError::MissingData(convert(state)),
            Self::InvariantViolated(index) => PlaceError::InvariantViolated(index),
        }
    }
}

impl<S: fmt::Display> fmt::Display for PlaceError<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(state) => write!(f, "no state is named `{state}`"),
            Self::Exclusive(a, b) => write!(f, "`{a}` and `{b}` cannot be active together"),
            Self::History(state) => write!(f, "`{state}` is a history state, and is never active"),
            Self::MissingData(state) => write!(f, "the data of `{state}` has to be supplied"),
            Self::InvariantViolated(index) => {
                write!(f, "[invariant-violated] `never[{index}]` holds in these states")
            }
        }
    }
}

impl<S: fmt::Debug + fmt::Display> Error for PlaceError<S> {}

/// An action failed while a machine was starting. The start was still completed.
pub struct StartError<M, E> {
    /// The machine, which has started.
    pub machine: M,
    /// The first error.
    pub error: E,
}

impl<M, E: fmt::Debug> fmt::Debug for StartError<M, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StartError").field("error", &self.error).finish_non_exhaustive()
    }
}

impl<M, E: fmt::Display> fmt::Display for StartError<M, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an action failed while the machine was starting: {}", self.error)
    }
}

impl<M, E: fmt::Debug + fmt::Display> Error for StartError<M, E> {}
