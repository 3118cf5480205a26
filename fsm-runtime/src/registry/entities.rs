//! Suspending, resuming and removing all the machines of an entity.

use fsm_machine::request::Key;
use fsm_machine::{Context, EntityKey};

use super::runtime::Runtime;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// An entity has left the world: its machines stop ticking and hearing signals, and their delays
    /// stand still. They keep their names, and can be cancelled. Tells how many were running.
    pub fn suspend_entity(&mut self, entity: &E) -> usize {
        record!(self, suspend_entity(entity));
        self.set_entity_suspended(entity, true)
    }

    /// Lets an entity's suspended machines carry on where they stood. Tells how many there were.
    pub fn resume_entity(&mut self, entity: &E) -> usize {
        record!(self, resume_entity(entity));
        self.set_entity_suspended(entity, false)
    }

    /// Drops an entity's machines for good, without running any hook. Tells how many there were. Their children on other
    /// entities are cancelled, and their owners told, in the next call that has a context.
    pub fn remove_entity(&mut self, entity: &E) -> usize {
        record!(self, remove_entity(entity));
        self.drop_entity(entity)
    }

    pub(crate) fn set_entity_suspended(&mut self, entity: &E, is_suspended: bool) -> usize {
        self.each_of(entity, |this, key| this.set_suspended(key, is_suspended))
    }

    pub(crate) fn drop_entity(&mut self, entity: &E) -> usize {
        self.each_of(entity, |this, key| {
            this.unregister(key);
            true
        })
    }

    /// Counts the machines of an entity for which `act` returns true.
    fn each_of(&mut self, entity: &E, act: impl Fn(&mut Self, Key) -> bool) -> usize {
        let mut keys = std::mem::take(&mut self.spare_keys);
        self.directory.of_entity(entity, &mut keys);
        let count = keys.drain(..).filter(|&key| act(self, key)).count();
        self.spare_keys = keys;
        count
    }

    /// Tells whether that changed anything.
    fn set_suspended(&mut self, Key { pool, slot }: Key, is_suspended: bool) -> bool {
        let (entry, now) = (&mut self.pools[pool], self.tick_state.now);
        if entry.slots.suspended.contains(slot) == is_suspended {
            return false;
        }
        entry.slots.suspended.set(slot, is_suspended);
        if is_suspended {
            entry.machines.age(slot, now);
            entry.slots.schedule.remove(slot);
        } else {
            entry.machines.age(slot, now.wrapping_neg());
            entry.slots.schedule.plan(slot, now, entry.machines.view(slot, now).wake());
            self.tick_state.families.wake(entry.header.handle(slot, entry.slots.record(slot)));
        }
        true
    }
}
