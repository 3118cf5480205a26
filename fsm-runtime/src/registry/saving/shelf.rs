//! A pool, as saving sees it.

use std::any::Any;

use crate::registry::engine::Engine;
use crate::registry::pool::Pool;
use crate::save::format::SavedMachine;
use crate::save::{Arrival, Checksum, SaveError, StateIndex};
use crate::{Context, EntityKey};

/// A machine, or the data of an order, whose type only its pool knows.
pub(in crate::registry) type Erased = Box<dyn Any + Send>;

/// The methods of [`Archivist`](crate::save::Archivist), by slot.
pub(in crate::registry) trait Shelf {
    fn save(&self, slot: u32, now: u64) -> Result<SavedMachine, SaveError>;

    /// Makes a machine for [`Self::put`], and changes nothing.
    fn restore(&self, saved: &SavedMachine, arrival: Arrival<'_>) -> Result<Erased, SaveError>;

    /// `slot` is vacant, or the first that there is no room for yet.
    fn put(&mut self, slot: usize, machine: Option<Erased>);

    fn hash(&self, slot: u32, checksum: &mut Checksum) -> Result<(), SaveError>;

    fn save_order(&self, data: &(dyn Any + Send)) -> Result<SavedMachine, SaveError>;

    fn restore_order(&self, saved: &SavedMachine) -> Result<Option<Erased>, SaveError>;

    fn set_data(&mut self, slot: u32, saved: &SavedMachine) -> Result<(), SaveError>;
}

const IN_USE: &str = "only slots that are in use are asked for";

impl<F: Context + ?Sized, E: EntityKey, G: Engine<F, E>> Shelf for Pool<F, E, G> {
    fn save(&self, slot: u32, now: u64) -> Result<SavedMachine, SaveError> {
        self.engine.archivist().save(self.machines[slot as usize].as_ref().expect(IN_USE), now)
    }

    fn restore(&self, saved: &SavedMachine, arrival: Arrival<'_>) -> Result<Erased, SaveError> {
        if saved.stopped.is_some() {
            return Err(SaveError::invalid("it has stopped, and a runtime keeps no such machine"));
        }
        let now = if saved.suspended { 0 } else { arrival.now };
        Ok(Box::new(self.engine.archivist().restore(saved, Arrival { now, ..arrival })?))
    }

    fn put(&mut self, slot: usize, machine: Option<Erased>) {
        let typed = |machine: Erased| *machine.downcast().expect("a pool of this type made it");
        self.put(slot, machine.map(typed));
    }

    fn hash(&self, slot: u32, checksum: &mut Checksum) -> Result<(), SaveError> {
        self.engine.archivist().hash(self.machines[slot as usize].as_ref().expect(IN_USE), checksum)
    }

    fn save_order(&self, data: &(dyn Any + Send)) -> Result<SavedMachine, SaveError> {
        self.engine.archivist().save_order(data)
    }

    fn restore_order(&self, saved: &SavedMachine) -> Result<Option<Erased>, SaveError> {
        self.engine.archivist().restore_order(saved, &StateIndex::new(self.engine.labels()))
    }

    fn set_data(&mut self, slot: u32, saved: &SavedMachine) -> Result<(), SaveError> {
        let machine = self.machines[slot as usize].as_mut().expect(IN_USE);
        self.engine.archivist().set_data(machine, saved, &StateIndex::new(self.engine.labels()))
    }
}
