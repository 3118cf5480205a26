//! Compiled or loaded: what an owner needs of a template.

use std::any::Any;

use fsm_core::{CellKind, Input, Life, Listeners, StateId};

use super::copier::Copier;
use super::readable::Readable;
use crate::caller::{CallEnv, RequestSink};
use crate::context::{Context, Lent};
use crate::entity::Fits;
use crate::hook_error::HookError;
use crate::outcome::Outcome;
use crate::place_error::PlaceError;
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
    fn group(&self, machine: &Self::Machine) -> u8 {
        self.shape().group(|lane| self.cell(machine, CellKind::Lane, lane))
    }

    /// The ticks until a tick may do anything to a machine, if one ever may. Until then its owner need not tick it.
    #[inline]
    fn ticks_until_work(&self, machine: &Self::Machine, now: u64) -> Option<u64> {
        self.wake(machine, now).ticks()
    }

    /// Seeds the generator of a machine that is yet to start.
    fn seed(&self, machine: &mut Self::Machine, seed: u64);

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
}

/// What a [`RunsWith::stepper`] is given with each machine. None of it is kept between two, so that the compiler sees
/// what is constant.
#[derive(Debug)]
#[doc(hidden)]
pub struct Turn<'x, 'l, S, E> {
    pub input: Input<'x, S>,
    pub now: u64,
    pub entity: Option<&'x E>,
    pub listeners: Listeners<'l>,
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

    /// A function that steps one machine after another, with what they share set up once.
    #[inline]
    #[expect(clippy::type_complexity, reason = "a closure's type has no shorter name")]
    fn stepper<'x, 's: 'x>(
        &'x self,
        scratch: &'x mut Self::Scratch,
        context: &'x mut Lent<'_, '_, '_, F>,
        sink: &'x mut dyn RequestSink<Self::Entity>,
    ) -> impl FnMut(&mut Self::Machine, Turn<'x, '_, Self::Signal<'s>, Self::Entity>) -> Outcome<HookError>
    {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |machine, Turn { input, now, entity, listeners }| {
            let env = CallEnv { now, entity, sink, listeners: listeners.shortened() };
            self.step(machine, scratch, input, context, env)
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
