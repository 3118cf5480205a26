//! Cancelling machines, and forgetting those that have stopped.

use fsm_core::Input;
use fsm_machine::request::{Key, Target};
use fsm_machine::{Context, EntityKey, Lent};

use super::runtime::Runtime;
use crate::error::Error;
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
        let key = self.locate(target)?;
        if self.pools[key.pool].machines.labels().acts_on_cancel() {
            self.command(key, Input::Cancel, context);
        } else {
            self.unregister(key);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn unregister_stopped(&mut self) {
        while let Some(key) = self.tick_state.output.stopped.pop() {
            self.unregister(key);
        }
    }

    #[inline(never)]
    pub(crate) fn unregister(&mut self, key: Key) {
        let entry = &mut self.pools[key.pool];
        let record = entry.slots.record(key.slot);
        self.tick_state.trace(record, &"stops");
        if !self.tick_state.families.is_empty() {
            self.tick_state.families.note_stop(entry.header.handle(key.slot, record));
        }
        self.directory.remove(key, record);
        self.tick_state.names.release(record.name());
        entry.slots.vacate(key.slot);
        // The panic hook has reported it, and the slot is empty all the same.
        let _ = catch::<(), E>(|| entry.machines.destroy(key.slot));
        self.pools.drop_if_unused(key.pool);
    }
}
