//! What a pool needs of a template, in either engine.

use std::any::Any;

use fsm_core::{Cells, Input, StateId, Status, Wake, Witnesses};

use crate::caller::Link;
use crate::compiled::Copier;
use crate::labels::Labels;
use crate::machine::Outcome;
use crate::{
    Context, EntityKey, HookError, Lent, PlaceError, Signal, UndeclaredEntity, Undeliverable,
};

/// The entity type of a template that can run in a runtime whose entities are `E`.
#[diagnostic::on_unimplemented(
    message = "this template's entities are `{Self}`, but the runtime's are `{E}`",
    note = "write `entity: {E}` in the template"
)]
pub trait Fits<E>: Sized + 'static {
    fn from_runtime(entity: &E) -> Option<&Self>;

    fn into_runtime(self) -> E;
}

impl<E: EntityKey> Fits<E> for E {
    #[inline]
    fn from_runtime(entity: &E) -> Option<&E> {
        Some(entity)
    }

    fn into_runtime(self) -> E {
        self
    }
}

impl<E> Fits<E> for UndeclaredEntity {
    #[inline]
    fn from_runtime(_: &E) -> Option<&Self> {
        None
    }

    fn into_runtime(self) -> E {
        match self {}
    }
}

/// A template that a pool can run.
pub(crate) trait Engine<F: Context + ?Sized, E>: Clone + Send + Sync + 'static {
    type Machine: Send + 'static;
    type Entity: Fits<E>;
    /// A signal, once it is known what it means to this template.
    type Signal<'a>;
    /// Working space that calls reuse.
    type Scratch: Send;

    fn labels(&self) -> &dyn Labels;

    /// Whether both are clones of one engine.
    fn is(&self, other: &Self) -> bool;

    /// Nothing, unless its machines can be cloned.
    fn copier(&self) -> Option<Copier<Self::Machine>>;

    /// Whether each machine has heap memory that a copy of any other can reuse.
    fn has_reusable_memory(&self) -> bool {
        false
    }

    /// Drops all of a stopped machine but that memory.
    fn strip(_: &mut Self::Machine) {}

    #[cfg(feature = "save")]
    fn archivist(&self) -> &dyn crate::save::Archivist<Self::Machine>;

    fn scratch(&self) -> Self::Scratch;

    /// A machine that has not been started. `data` is that of an [`Order`](super::source::Order).
    fn create(&self, data: Option<Box<dyn Any + Send>>, seed: u64) -> Option<Self::Machine>;

    fn place(
        &self,
        machine: &mut Self::Machine,
        now: u64,
        states: &[(StateId, u64)],
    ) -> Result<(), PlaceError<StateId>>;

    /// Nothing, if the template does not mention the signal.
    fn resolve<'a>(
        &self,
        signal: &'a dyn Signal,
    ) -> Result<Option<Self::Signal<'a>>, Undeliverable>;

    fn step(
        &self,
        machine: &mut Self::Machine,
        scratch: &mut Self::Scratch,
        input: Input<'_, Self::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        link: Link<'_, Self::Entity>,
    ) -> Outcome<HookError>;

    /// A function that ticks one machine after another, with what they share set up once.
    fn ticker<'x>(
        &'x self,
        scratch: &'x mut Self::Scratch,
        context: &'x mut Lent<'_, '_, '_, F>,
        Link { now, post, witnesses, .. }: Link<'x, Self::Entity>,
    ) -> impl FnMut(&mut Self::Machine, Option<&'x Self::Entity>) -> Outcome<HookError> {
        move |machine, entity| {
            let witnesses = Witnesses { observer: None, trail: witnesses.trail };
            let link = Link { now, entity, post, witnesses };
            self.step(machine, scratch, Input::Tick, context, link)
        }
    }

    fn status(machine: &Self::Machine) -> Status;

    /// Has the machine's `never` checked from now on, whatever was proved.
    fn leave_proof(_: &mut Self::Machine) {}

    /// The first condition in `never` that holds, by its index.
    fn broken_invariant(&self, machine: &Self::Machine) -> Option<usize>;

    fn cells<'a>(&self, machine: &'a Self::Machine) -> impl Cells + use<'a, Self, F, E>;

    /// Whether any state is a hop: one that only waits and then moves on, with no hook on the way.
    fn has_hops(&self) -> bool;

    /// The ticks that a machine's state waits, if it is a hop.
    fn hop_wait(&self, machine: &Self::Machine) -> Option<u64>;

    /// Moves a machine on if its state is a hop, and tells whether it was.
    fn hop(&self, machine: &mut Self::Machine, now: u64) -> bool;

    fn wake(&self, machine: &Self::Machine, now: u64) -> Wake;

    fn age(&self, machine: &mut Self::Machine, ticks: u64);
}
