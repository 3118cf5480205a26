//! Cancelling machines, and forgetting those that have stopped.

use fsm_core::Input;
use fsm_machine::request::{Key, Target};
use fsm_machine::{Context, EntityKey, Lent};

use super::queries::no_such_machine;
use super::runtime::Runtime;
use crate::error::Error;
use crate::scheduler::names::NameId;
use crate::scheduler::report::catch;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Frees a machine's name and runs its `on_cancel`, which may start another under that name.
    /// No `on_exit` runs.
    ///
    /// # Errors
    ///
    /// If there is no such machine.
    #[inline]
    pub fn cancel<'t>(
        &mut self,
        target: impl Into<Target<'t, E>>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        let target = target.into();
        record!(self, cancel(&target));
        self.stop(target, context)?;
        self.end_call(context);
        Ok(())
    }

    /// The name is freed before any request from `on_cancel` is carried out.
    #[inline]
    pub(crate) fn stop(
        &mut self,
        target: Target<'_, E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        let (key, name) = self.take_from_directory(target)?;
        if self.pools[key.pool].machines.labels().acts_on_cancel() {
            self.command(key, Input::Cancel, context);
            // Its step has listed it for `unregister`, half of which is done.
            self.tick_state.output.stopped.pop_if(|stopped| *stopped == key);
        }
        self.release(key, name);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_from_directory(&mut self, target: Target<'_, E>) -> Result<(Key, NameId), Error<E>> {
        match target.into_name() {
            Ok((entity, name)) => {
                let taken = self.directory.take(entity.as_ref(), name, &self.tick_state.names);
                taken.ok_or_else(|| no_such_machine(entity, name))
            }
            Err(handle) => {
                let key = self.locate(Target::Handle(handle))?;
                Ok((key, self.remove_from_directory(key)))
            }
        }
    }

    #[inline]
    fn remove_from_directory(&mut self, key: Key) -> NameId {
        let record = self.pools.record(key);
        self.directory.remove(key, record);
        record.name()
    }

    #[inline]
    pub(crate) fn unregister_stopped(&mut self) {
        while let Some(key) = self.tick_state.output.stopped.pop() {
            self.unregister(key);
        }
    }

    #[inline(never)]
    pub(crate) fn unregister(&mut self, key: Key) {
        let name = self.remove_from_directory(key);
        self.release(key, name);
    }

    /// Frees the slot and the name of a machine that is no longer in the directory. The name is given so that only the new
    /// generation has to wait for the record, which in a large crowd is not in the cache.
    #[inline(never)]
    fn release(&mut self, key: Key, name: NameId) {
        let entry = &mut self.pools[key.pool];
        let record = entry.slots.record(key.slot);
        self.tick_state.trace(record, &"stops");
        if !self.tick_state.families.is_empty() {
            self.tick_state.families.note_stop(entry.header.handle(key.slot, record));
        }
        self.tick_state.names.release(name);
        // The panic hook has reported it, and the machine is gone all the same.
        let _ = catch::<(), E>(|| entry.machines.destroy(key.slot));
        entry.slots.vacate(key.slot);
        if entry.header.is_retired {
            self.pools.drop_if_unused(key.pool);
        }
    }
}
