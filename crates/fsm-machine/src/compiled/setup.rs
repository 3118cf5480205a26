//! The ways to start a generated machine.

use core::error::Error;
use core::fmt;

use fsm_core::{CellKind, CellsMut, Input, Life, StateId};

use super::alone::run_alone;
use super::instance::Instance;
use super::template::TemplateOf;
use super::traits::{Compiled, DefaultData, Step};
use crate::chart::labels::Labels;
use crate::chart::place_error::PlaceError;
use crate::drive::writable::Writable;
use crate::machine::variables::write_all;
use crate::machine::{Machine, id_of, state_of};
use crate::standalone::{NOW, Owner};

/// A machine's `data`, `vars` and seed, from its `setup` or `with_data`. Start it on its own, or hand it to
/// a runtime's `init`.
///
/// ```
/// fsm_runtime::fsm! {
///     Fuse for () {
///         data: u32,
///         initial: Lit,
///         states: [{ name: Lit, transitions: [{ after: 9, to: Out }] }, { name: Out, final: true }],
///     }
/// }
///
/// let fuse = Fuse::with_data(50).seed(7).start(&mut ());
/// assert_eq!(*fuse.data(), 50);
/// ```
#[must_use = "this starts nothing by itself"]
pub struct Setup<M: Machine> {
    pub(crate) data: M::Data,
    pub(crate) seed: Option<u64>,
    pub(crate) vars: Option<M::Vars>,
}

impl<M: Compiled> Setup<M> {
    #[doc(hidden)]
    pub fn new(data: M::Data) -> Self {
        Self { data, seed: None, vars: None }
    }

    /// Seeds the generator that `chance` draws from. Without this a standalone machine has the
    /// seed 0, and one in a runtime gets a seed of its own from the runtime's.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Gives the template's `vars` other start values, within their ranges.
    pub fn vars(self, vars: M::Vars) -> Self {
        Self { vars: Some(vars), ..self }
    }

    /// Whether it has been given a [seed](Self::seed).
    pub fn has_seed(&self) -> bool {
        self.seed.is_some()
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
        self.start_for(context, Owner::alone(None))
    }

    /// The same, with the entity of a stand-in for a runtime, which keeps the requests of those hooks.
    #[cfg(feature = "std")]
    pub fn start_with<C: ?Sized, E>(
        self,
        stand_in: &mut crate::StandIn<E>,
        context: &mut C,
    ) -> M::Started
    where
        M: Step<C, Entity: crate::Fits<E>>,
    {
        self.start_for(context, stand_in.owner())
    }

    #[inline]
    fn start_for<C: ?Sized>(self, context: &mut C, owner: Owner<'_, '_, M::Entity>) -> M::Started
    where
        M: Step<C>,
    {
        let mut machine = self.build(M::StateData::default(), 0);
        let outcome = run_alone(&mut machine, Input::Start, context, owner);
        machine.started(outcome.error)
    }

    pub(crate) fn build(self, state_data: M::StateData, default_seed: u64) -> M {
        let mut cells = M::CELLS;
        if const { M::RANDOM.is_some() }
            && let Some(word) = M::RANDOM
        {
            cells.set(CellKind::Word, word, self.seed.unwrap_or(default_seed));
        }
        if const { !M::SHAPE.variables.is_empty() } {
            M::SHAPE.start_variables(StateId::ROOT, &mut cells);
            self.vars.inspect(|vars| write_all(*M::SHAPE, &mut cells, vars));
        }
        let life = if M::IS_PROVED && self.vars.is_none() { Life::Proved } else { Life::Checked };
        M::new(Instance::new(cells, life, self.data, state_data))
    }
}

impl<M: DefaultData> Default for Setup<M> {
    fn default() -> Self {
        Self::new(M::default_data())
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
        let states = self.states.as_ref();
        let states = &|index| states.get(index).map(|&(state, ticks)| (id_of(state), ticks));
        place_alone(&mut &mut machine, TemplateOf::<M>::TABLES, states)
            .map_err(|error| error.map(state_of))?;
        run_alone(&mut machine, Input::Placed(&[]), context, Owner::alone(None));
        Ok(machine)
    }
}

/// `states` gives a state and its elapsed ticks for each index, until there are no more. So one copy serves all machines.
fn place_alone(
    machine: &mut dyn Writable,
    labels: &dyn Labels,
    states: &dyn Fn(usize) -> Option<(StateId, u64)>,
) -> Result<(), PlaceError<StateId>> {
    machine.place(labels, NOW, (0..).map_while(states))
}

impl<M: Machine, S: fmt::Debug> fmt::Debug for Placed<M, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Placed").field("states", &self.states).finish_non_exhaustive()
    }
}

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
