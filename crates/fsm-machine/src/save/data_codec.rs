//! Saving a compiled machine's data, behind function pointers.

use std::fmt;

use fsm_save::{Checksum, SaveError};

use super::data::{DataSource, Writer};
use crate::machine::Machine;

/// `Persist` as a value, for code that does not know whether a machine has it.
#[expect(clippy::type_complexity, reason = "these are that trait's signatures")]
pub struct Codec<M: Machine> {
    pub(super) write: fn(&M::Data, &M::StateData, &mut Writer<'_>) -> Result<(), SaveError>,
    pub(super) hash: fn(&M::Data, &M::StateData, &mut Checksum) -> Result<(), SaveError>,
    pub(super) read: fn(&mut M::StateData, &mut DataSource<'_>) -> Result<M::Data, SaveError>,
}

impl<M: Machine> fmt::Debug for Codec<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Codec").finish_non_exhaustive()
    }
}
