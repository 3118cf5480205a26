//! What only the `Driver` of a loaded machine has.

use fsm_core::StateId;

use super::configuration::Configuration;
use super::machine::LoadedMachine;
use super::reload::{Refusal, Reload, ReloadPlanner};
use super::template::LoadedTemplate;
use crate::drive::driver::Driver;
use crate::drive::engine::Engine;
use crate::hook::context::Context;
use crate::hook::entity::EntityKey;

impl<F: Context + ?Sized, E: EntityKey> Driver<LoadedTemplate<F, E>> {
    /// A loaded machine that is yet to start. `chance` draws from `seed`, so give each machine its own.
    #[must_use]
    pub fn loaded(template: &LoadedTemplate<F, E>, seed: u64) -> Self {
        Self::unstarted(template.clone(), Configuration::new(template.interpreter(), seed))
    }

    /// Takes over a loaded machine that has started on its own: in given states, say, or from a snapshot.
    #[must_use]
    pub fn from_loaded(machine: LoadedMachine<F, E>) -> Self {
        Self::started(machine.template, machine.configuration)
    }

    /// Moves the machine onto a new version, as a runtime's reload does. It gives the states to send
    /// as [`Input::Placed`](fsm_core::Input::Placed), or nothing if the machine is to be cancelled instead. `seed` is for a machine whose
    /// old version drew no random numbers.
    ///
    /// # Errors
    ///
    /// If `reload` refuses the machine, which is then unchanged.
    pub fn reload(
        &mut self,
        new: &LoadedTemplate<F, E>,
        reload: &Reload,
        seed: u64,
    ) -> Result<Option<Vec<StateId>>, Refusal> {
        let planner = ReloadPlanner::new(new.interpreter(), reload)?;
        let carried = planner.carry(self.engine.interpreter(), &self.machine, self.now, seed)?;
        Ok(carried.moved.map(|(machine, entered)| {
            (self.scratch, self.engine, self.machine) = (new.scratch(), new.clone(), machine);
            entered
        }))
    }

    /// In words, each state, variable and kept signal that this [`reload`](Self::reload) would have no place for. There are none if it
    /// would be refused.
    #[must_use]
    pub fn lost_by_reload(&self, new: &LoadedTemplate<F, E>, reload: &Reload) -> Vec<String> {
        let carried = ReloadPlanner::new(new.interpreter(), reload)
            .and_then(|it| it.carry(self.engine.interpreter(), &self.machine, self.now, 0));
        let Ok(carried) = carried else { return Vec::new() };
        carried.gone.iter().map(|state| format!("`{state}` is gone")).chain(carried.lost).collect()
    }
}
