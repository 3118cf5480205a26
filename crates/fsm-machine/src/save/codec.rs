//! What saving needs of a template, in either engine.

use std::any::Any;

use fsm_save::{Checksum, SaveError, SavedMachine};

use super::index::StateIndex;
use super::restore::RestoreTarget;

/// Saves and restores machines of the type `M`. The last three methods are for recordings, and use
/// only the data of a [`SavedMachine`]; a loaded machine has none.
#[doc(hidden)]
pub trait MachineCodec<M> {
    fn save(&self, machine: &M, now: u64) -> Result<SavedMachine, SaveError>;

    fn restore(&self, saved: &SavedMachine, target: RestoreTarget<'_>) -> Result<M, SaveError>;

    fn hash(&self, machine: &M, checksum: &mut Checksum) -> Result<(), SaveError>;

    /// Saves the `data` of an order to start a machine.
    fn save_start_data(&self, _: &(dyn Any + Send)) -> Result<SavedMachine, SaveError> {
        Ok(SavedMachine::default())
    }

    fn restore_start_data(
        &self,
        _: &SavedMachine,
        _: &StateIndex<'_>,
    ) -> Result<Option<Box<dyn Any + Send>>, SaveError> {
        Ok(None)
    }

    /// Replaces a machine's own data.
    fn set_data(&self, _: &mut M, _: &SavedMachine, _: &StateIndex<'_>) -> Result<(), SaveError> {
        Ok(())
    }
}
