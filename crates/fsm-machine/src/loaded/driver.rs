//! What only the `Driver` of a loaded machine has.

use super::configuration::Configuration;
use super::machine::LoadedMachine;
use super::template::LoadedTemplate;
use crate::drive::driver::Driver;
use crate::drive::engine::Engine;
use crate::hook::context::Context;
use crate::hook::entity::EntityKey;

impl<F: Context + ?Sized, E: EntityKey> Driver<LoadedTemplate<F, E>> {
    /// Takes over a loaded machine that has started on its own: in given states, say, or from a snapshot.
    #[must_use]
    pub fn from_loaded(machine: LoadedMachine<F, E>) -> Self {
        Self::started(machine.template, machine.configuration)
    }

    /// Carries on at the same tick with another machine, which has to be given `Input::Placed` next.
    pub(super) fn replace(&mut self, engine: LoadedTemplate<F, E>, machine: Configuration) {
        (self.scratch, self.engine, self.machine) = (engine.scratch(), engine, machine);
    }
}
