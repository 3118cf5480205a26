//! Compiled or loaded: what an owner needs of a template.

use std::any::Any;

use fsm_core::{Input, Life, SignalId, TransitionId};

use super::ask::{Asked, ask};
use super::copier::Copier;
use super::readable::Readable;
use super::view::StateView;
use super::writable::Writable;
use crate::call::{CallEnv, Outcome};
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
    fn group(&self, machine: &Self::Machine) -> u16;

    /// Seeds the generator of a machine that is yet to start.
    fn seed(&self, machine: &mut Self::Machine, seed: u64);

    /// Makes a machine's running clocks that many ticks older.
    fn age(&self, machine: &mut Self::Machine, ticks: u64);

    /// A machine, for writing its variables and its first states.
    #[doc(hidden)]
    fn writable<'a>(&'a self, machine: &'a mut Self::Machine) -> impl Writable;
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

    /// A machine that has not been started, unless it needs other `data` than that of the request to start it.
    fn create(&self, data: Box<dyn Any + Send>, seed: u64) -> Option<Self::Machine>;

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
