//! What saving needs of a pool.

use std::any::Any;

use fsm_machine::save::RestoreTarget;
use fsm_save::{Checksum, SaveError, SavedMachine};

/// A machine, or the data of a request to start one, whose type only its pool knows.
pub(crate) type Erased = Box<dyn Any + Send>;

/// The methods of [`MachineCodec`](fsm_machine::save::MachineCodec), by slot.
pub(crate) trait SavablePool {
    fn save(&self, slot: u32, now: u64) -> Result<SavedMachine, SaveError>;

    /// Makes a machine for [`Self::put`], and changes nothing.
    fn restore(&self, saved: &SavedMachine, target: RestoreTarget<'_>)
    -> Result<Erased, SaveError>;

    /// `slot` is vacant, or the first that there is no room for yet.
    fn put(&mut self, slot: usize, machine: Option<Erased>);

    fn hash(&self, slot: u32, checksum: &mut Checksum) -> Result<(), SaveError>;

    fn save_start_data(&self, data: &(dyn Any + Send)) -> Result<SavedMachine, SaveError>;

    fn restore_start_data(&self, saved: &SavedMachine) -> Result<Option<Erased>, SaveError>;

    fn set_data(&mut self, slot: u32, saved: &SavedMachine) -> Result<(), SaveError>;
}
