//! The engine of loaded templates.

use std::any::Any;

use fsm_core::{Cells, Input, StateId, Status, Wake};
use fsm_template::interpret::Scratch;

use super::engine::Engine;
use crate::caller::Link;
use crate::compiled::Copier;
use crate::labels::Labels;
use crate::loaded::{Belongings, Configuration, Sent};
use crate::machine::Outcome;
use crate::{
    Context, EntityKey, HookError, Lent, LoadedTemplate, PlaceError, Signal, Undeliverable,
};

impl<F: Context + ?Sized, E: EntityKey> Engine<F, E> for LoadedTemplate<F, E> {
    type Machine = Configuration;
    type Entity = E;
    type Signal<'a> = Sent<'a>;
    type Scratch = Scratch;

    fn labels(&self) -> &dyn Labels {
        self.interpreter()
    }

    fn is(&self, other: &Self) -> bool {
        self.is(other)
    }

    fn copier(&self) -> Option<Copier<Configuration>> {
        Some(Vec::clone_from)
    }

    fn has_reusable_memory(&self) -> bool {
        self.interpreter().needs_heap()
    }

    fn strip(machine: &mut Configuration) {
        machine.belongings = Belongings::default();
    }

    #[cfg(feature = "save")]
    fn archivist(&self) -> &dyn crate::save::Archivist<Configuration> {
        self.interpreter()
    }

    fn scratch(&self) -> Scratch {
        self.interpreter().scratch()
    }

    fn create(&self, _: Option<Box<dyn Any + Send>>, seed: u64) -> Option<Configuration> {
        Some(Configuration::new(self.interpreter(), seed))
    }

    fn place(
        &self,
        machine: &mut Configuration,
        now: u64,
        states: &[(StateId, u64)],
    ) -> Result<(), PlaceError<StateId>> {
        self.place(machine, now, states)
    }

    fn resolve<'a>(&self, signal: &'a dyn Signal) -> Result<Option<Sent<'a>>, Undeliverable> {
        Ok(self.resolve(signal))
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the pool's loop knows the input")]
    fn step(
        &self,
        machine: &mut Configuration,
        scratch: &mut Scratch,
        input: Input<'_, Sent<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        link: Link<'_, E>,
    ) -> Outcome<HookError> {
        self.step(machine, scratch, input, context, link)
    }

    #[inline]
    fn ticker<'x>(
        &'x self,
        scratch: &'x mut Scratch,
        context: &'x mut Lent<'_, '_, '_, F>,
        link: Link<'x, E>,
    ) -> impl FnMut(&mut Configuration, Option<&'x E>) -> Outcome<HookError> {
        self.ticker(scratch, context, link)
    }

    #[inline]
    fn status(machine: &Configuration) -> Status {
        machine.status()
    }

    fn broken_invariant(&self, machine: &Configuration) -> Option<usize> {
        self.interpreter().broken_invariant(machine)
    }

    #[inline]
    fn cells<'a>(&self, machine: &'a Configuration) -> impl Cells + use<'a, F, E> {
        self.interpreter().cells(machine)
    }

    #[inline]
    fn has_hops(&self) -> bool {
        self.interpreter().has_hops()
    }

    #[inline]
    fn hop_wait(&self, machine: &Configuration) -> Option<u64> {
        self.interpreter().hop_wait(machine)
    }

    #[inline]
    fn hop(&self, machine: &mut Configuration, now: u64) -> bool {
        self.interpreter().hop(machine, now)
    }

    #[inline]
    fn wake(&self, machine: &Configuration, now: u64) -> Wake {
        self.interpreter().wake(machine, now)
    }

    fn age(&self, machine: &mut Configuration, ticks: u64) {
        self.interpreter().age(machine, ticks);
    }
}
