//! Compiled or loaded: what an owner needs of a template.

use std::any::Any;

use fsm_core::{CellKind, Cells, CellsMut, Input, Life, Number, SignalId, StateId, TransitionId};

use super::ask::{Asked, ask};
use super::copier::Copier;
use super::readable::Readable;
use super::view::StateView;
use crate::call::{CallEnv, Outcome};
use crate::chart::place_error::PlaceError;
use crate::chart::variables::{VarError, note_write};
use crate::hook::context::{Context, Lent};
use crate::hook::entity::Fits;
use crate::hook::error::HookError;
use crate::signal::{Signal, Undeliverable};

/// A template that machines run on: a generated machine's `TEMPLATE`, or a `LoadedTemplate`. Nothing else
/// may implement it.
pub trait Engine: Readable<Machine: Sized> + Clone {
    /// Working space that calls reuse.
    type Scratch: Clone;

    /// Makes some.
    fn scratch(&self) -> Self::Scratch;

    /// Whether a machine runs, for an owner that has to stop it.
    fn life_mut(machine: &mut Self::Machine) -> &mut Life;

    /// A number that machines share if a tick takes them through the same branches. Ticking those in a row is faster.
    #[inline]
    fn group(&self, machine: &Self::Machine) -> u16 {
        self.shape().grouping.of(&|lane| self.cell(machine, CellKind::Lane, lane))
    }

    /// Seeds the generator of a machine that is yet to start.
    fn seed(&self, machine: &mut Self::Machine, seed: u64);

    /// Writes one of a machine's cells.
    fn set_cell(&self, machine: &mut Self::Machine, kind: CellKind, index: u32, value: u64);

    /// Gives one of the template's variables another start value, in a machine that is yet to start.
    ///
    /// # Errors
    ///
    /// If there is no such variable, or the value has the wrong type.
    fn start_var(
        &self,
        machine: &mut Self::Machine,
        name: &str,
        value: Number,
    ) -> Result<(), VarError> {
        self.labels().write_variable(&mut CellsOf(self, machine), name, value)?;
        Self::life_mut(machine).leave_proof();
        Ok(())
    }

    /// Sets one in a machine that has started. That may stop the machine, or change what it waits for.
    ///
    /// # Errors
    ///
    /// The same.
    fn set_var(
        &self,
        machine: &mut Self::Machine,
        name: &str,
        value: Number,
    ) -> Result<(), VarError> {
        self.start_var(machine, name, value)?;
        let life = *Self::life_mut(machine);
        if note_write(self.shape(), &mut CellsOf(self, machine) as &mut dyn CellsMut, life)
            && self.broken_invariant(machine).is_some()
        {
            Self::life_mut(machine).violate();
        }
        Ok(())
    }

    /// Makes a machine's running clocks that many ticks older.
    fn age(&self, machine: &mut Self::Machine, ticks: u64);

    /// Puts a new machine in these states, each with its elapsed ticks.
    ///
    /// # Errors
    ///
    /// If they cannot be active together, break the template's `never`, or lack their data.
    fn place(
        &self,
        machine: &mut Self::Machine,
        now: u64,
        states: &[(StateId, u64)],
    ) -> Result<(), PlaceError<StateId>>;

    /// Whether a machine can be sent to a state.
    ///
    /// # Errors
    ///
    /// If that would enter a state that needs what only a transition can give it.
    fn check_jump(&self, _: &Self::Machine, _target: StateId) -> Result<(), PlaceError<StateId>> {
        Ok(())
    }
}

/// A machine's cells, through its engine.
struct CellsOf<'a, G: Engine>(&'a G, &'a mut G::Machine);

impl<G: Engine> Cells for CellsOf<'_, G> {
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        self.0.cell(self.1, kind, index)
    }
}

impl<G: Engine> CellsMut for CellsOf<'_, G> {
    fn set(&mut self, kind: CellKind, index: u32, value: u64) {
        self.0.set_cell(self.1, kind, index, value);
    }
}

/// An [`Engine`] whose hooks take the context `F` and the entities `E`.
#[diagnostic::on_unimplemented(
    message = "the hooks of `{Self}` do not take the context `{F}` and the entities `{E}`",
    note = "a machine runs with the type that follows `for` in its `fsm!`, and with its `entity`"
)]
pub trait RunsWith<F: Context + ?Sized, E>:
    Engine<Scratch: Send> + Readable<Machine: Send + 'static> + Send + Sync + 'static
{
    /// The entity that hooks are given.
    type Entity: Fits<E>;
    /// A signal, once it is known what it means to this template.
    type Signal<'a>;

    /// Whether [`Self::has_reusable_memory`] is ever true.
    const MAY_REUSE_MEMORY: bool = false;

    /// What a signal means, unless the template does not mention it.
    ///
    /// # Errors
    ///
    /// If no machine of the template could take it as it was sent.
    fn resolve<'a>(
        &self,
        signal: &'a dyn Signal,
    ) -> Result<Option<Self::Signal<'a>>, Undeliverable>;

    /// Runs one input to completion.
    fn step(
        &self,
        machine: &mut Self::Machine,
        scratch: &mut Self::Scratch,
        input: Input<'_, Self::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        env: CallEnv<'_, Self::Entity>,
    ) -> Outcome<HookError>;

    /// Which of the template's signals this is.
    fn signal_id(signal: &Self::Signal<'_>) -> SignalId;

    /// Whether a transition would take a signal at once, at the tick `now`. It changes nothing.
    ///
    /// # Errors
    ///
    /// As for [`Self::resolve`].
    fn can(
        &self,
        (machine, scratch): (&mut Self::Machine, &mut Self::Scratch),
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
        (now, entity): (u64, Option<&Self::Entity>),
    ) -> Result<bool, Undeliverable> {
        match &self.resolve(signal) {
            Ok(Some(signal)) => {
                let asked =
                    &mut Question::<F, E, Self> { engine: self, machine, scratch, signal, context };
                Ok(ask(asked, Self::signal_id(signal), now, entity))
            }
            Ok(None) => Ok(false),
            Err(problem) => Err(problem.clone()),
        }
    }

    /// A machine that has not been started, with the `data` of a request to start one.
    fn create(&self, data: Option<Box<dyn Any + Send>>, seed: u64) -> Option<Self::Machine>;

    /// Whether both are clones of one engine.
    fn is_same(&self, other: &Self) -> bool;

    /// How to copy a pool of its machines, if they can be cloned.
    fn copier(&self) -> Option<Copier<Self::Machine>>;

    /// Whether each machine has heap memory that a copy of any other can reuse.
    fn has_reusable_memory(&self) -> bool {
        false
    }

    /// Drops all of a stopped machine but that memory.
    fn strip(_: &mut Self::Machine) {}

    /// How to save and restore its machines.
    #[cfg(feature = "save")]
    fn codec(&self) -> &dyn crate::save::codec::MachineCodec<Self::Machine>;
}

struct Question<'q, 's, 'r, 'a, 'b, F: Context + ?Sized, E, G: RunsWith<F, E>> {
    engine: &'q G,
    machine: &'q mut G::Machine,
    scratch: &'q mut G::Scratch,
    signal: &'q G::Signal<'s>,
    context: &'q mut Lent<'r, 'a, 'b, F>,
}

impl<F: Context + ?Sized, E, G: RunsWith<F, E>> Asked<G::Entity>
    for Question<'_, '_, '_, '_, '_, F, E, G>
{
    fn view(&self, now: u64) -> StateView<'_> {
        StateView::new(self.engine, self.machine, now).by_name()
    }

    fn life_mut(&mut self) -> &mut Life {
        G::life_mut(self.machine)
    }

    fn is_enabled(&mut self, transition: TransitionId, env: CallEnv<'_, G::Entity>) -> bool {
        let input = Input::Guard(self.signal, transition);
        self.engine.step(self.machine, self.scratch, input, self.context, env).acted
    }
}
