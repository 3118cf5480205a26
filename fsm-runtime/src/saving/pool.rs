//! A pool, as saving sees it.

use std::any::Any;

use fsm_machine::drive::RunsWith;
use fsm_machine::save::{RestoreTarget, StateIndex};
use fsm_machine::{Context, EntityKey};
use fsm_save::{Checksum, SaveError, SavedMachine};

use crate::scheduler::pool::Pool;
use crate::scheduler::savable::{Erased, SavablePool};

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> SavablePool for Pool<F, E, G> {
    fn save(&self, slot: u32, now: u64) -> Result<SavedMachine, SaveError> {
        self.engine.codec().save(self.machine(slot), now)
    }

    fn restore(
        &self,
        saved: &SavedMachine,
        target: RestoreTarget<'_>,
    ) -> Result<Erased, SaveError> {
        if saved.stopped.is_some() {
            return Err(SaveError::invalid("it has stopped, and a runtime keeps no such machine"));
        }
        let now = if saved.suspended { 0 } else { target.now };
        Ok(Box::new(self.engine.codec().restore(saved, RestoreTarget { now, ..target })?))
    }

    fn put(&mut self, slot: usize, machine: Option<Erased>) {
        let typed = |machine: Erased| *machine.downcast().expect("a pool of this type made it");
        self.put(slot, machine.map(typed));
    }

    fn hash(&self, slot: u32, checksum: &mut Checksum) -> Result<(), SaveError> {
        self.engine.codec().hash(self.machine(slot), checksum)
    }

    fn save_start_data(&self, data: &(dyn Any + Send)) -> Result<SavedMachine, SaveError> {
        self.engine.codec().save_start_data(data)
    }

    fn restore_start_data(&self, saved: &SavedMachine) -> Result<Option<Erased>, SaveError> {
        self.engine.codec().restore_start_data(saved, &StateIndex::new(self.engine.labels()))
    }

    fn set_data(&mut self, slot: u32, saved: &SavedMachine) -> Result<(), SaveError> {
        let (engine, machine, _) = self.machine_mut(slot);
        engine.codec().set_data(machine, saved, &StateIndex::new(engine.labels()))
    }
}
