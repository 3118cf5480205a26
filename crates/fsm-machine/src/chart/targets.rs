//! Looking up the states that a machine is to begin in, or to be sent to.

use fsm_core::{Cells, StateId};

use super::labels::Labels;
use super::place_error::PlaceError;

#[doc(hidden)]
impl dyn Labels + '_ {
    /// Resolves the names of the states to begin in.
    pub fn find_states(
        &self,
        states: &mut dyn Iterator<Item = (&str, u64)>,
    ) -> Result<Vec<(StateId, u64)>, PlaceError<String>> {
        let find = |name| self.find_state(name).ok_or_else(|| PlaceError::Unknown(name.to_owned()));
        states.map(|(name, ticks)| Ok((find(name)?, ticks))).collect()
    }

    /// The target of a jump, for the machine that has these cells.
    ///
    /// # Errors
    ///
    /// If there is no such state, or the machine cannot be sent there.
    pub fn jump_target(
        &self,
        name: &str,
        cells: &dyn Cells,
    ) -> Result<StateId, PlaceError<String>> {
        let target = self.find_state(name).ok_or_else(|| PlaceError::Unknown(name.to_owned()))?;
        self.check_jump(target, cells).map(|()| target).map_err(|error| self.name_states(error))
    }

    #[must_use]
    pub fn name_states(&self, error: PlaceError<StateId>) -> PlaceError<String> {
        error.map(|state| self.state_name(state).to_owned())
    }
}
