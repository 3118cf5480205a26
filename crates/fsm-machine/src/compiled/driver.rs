//! What only the `Driver` of a compiled machine has.

use std::hash::{Hash, Hasher};

use fsm_core::Life;

use super::alone::write_vars;
use super::setup::Setup;
use super::template::TemplateOf;
use super::traits::Compiled;
use crate::drive::driver::Driver;
use crate::machine::variables::write_all;

impl<M: Compiled> Driver<TemplateOf<M>> {
    /// A compiled machine that is yet to start, from its `setup` or `with_data`. Unless that has a seed, `chance`
    /// draws from `seed`, so give each machine its own.
    pub fn compiled(setup: Setup<M>, seed: u64) -> Self {
        Self::unstarted(TemplateOf::NEW, setup.build(M::StateData::default(), seed))
    }

    /// Takes over a compiled machine that has started on its own: in given states, say, or from a snapshot.
    pub fn from_compiled(machine: M) -> Self {
        Self::started(TemplateOf::NEW, machine)
    }

    /// As [`set_var`](Self::set_var), for all of the template's `vars` at once, so that `never` sees no mixture of old and new.
    pub fn set_vars(&mut self, vars: M::Vars) {
        if self.has_started() {
            write_vars(&mut self.machine, &vars);
            self.plan();
        } else {
            let instance = self.machine.instance_mut();
            write_all(*M::SHAPE, &mut instance.cells, &vars);
            instance.life.leave_proof();
        }
    }

    /// The template's `data`, for changing it. The [view](Self::view) reads it.
    pub fn data_mut(&mut self) -> &mut M::Data {
        &mut self.machine.instance_mut().data
    }

    /// A clone, for code that cannot ask for that bound.
    #[must_use]
    pub fn try_clone(&self) -> Option<Self> {
        Some(self.with_machine(M::CLONER?(&self.machine)))
    }

    /// Replaces the bits of each entity in the machine's data. Only the `fsm!` of `fsm-bevy` knows where those are.
    pub fn map_entities(&mut self, map: &mut dyn FnMut(u64) -> u64) {
        self.machine.map_entities(map);
    }

    /// All that decides what it will do. How many ticks it has counted does not.
    fn essence(&self) -> (bool, M::Cells, Life, &M::Data, &M::StateData) {
        let instance = self.machine.instance();
        let mut cells = instance.cells;
        if self.has_started() {
            M::age_cells(&mut cells, self.now);
        }
        (self.has_started(), cells, instance.life, &instance.data, &instance.state_data)
    }
}

impl<M: Compiled<Data: PartialEq, StateData: PartialEq>> PartialEq for Driver<TemplateOf<M>> {
    fn eq(&self, other: &Self) -> bool {
        self.essence() == other.essence()
    }
}

impl<M: Compiled<Data: Eq, StateData: Eq>> Eq for Driver<TemplateOf<M>> {}

impl<M: Compiled<Data: Hash, StateData: Hash>> Hash for Driver<TemplateOf<M>> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.essence().hash(state);
    }
}
