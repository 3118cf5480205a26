//! What an owner writes to a machine between its steps. Only [`Writable`] is compiled again for each machine.

use fsm_core::{CellsMut, Life, Number, StateId, place};

use crate::chart::labels::Labels;
use crate::chart::place_error::PlaceError;
use crate::chart::variables::{VarError, note_write};

/// A machine of either engine.
#[doc(hidden)]
pub trait Writable {
    fn cells(&mut self) -> &mut dyn CellsMut;

    fn life(&mut self) -> &mut Life;

    /// The first condition in `never` that holds, by its index.
    fn broken_invariant(&self) -> Option<usize>;

    /// Drops the data of states that are not active, and finds an active one whose data only a signal could build.
    fn fit_data(&mut self) -> Option<StateId> {
        None
    }
}

/// In all of these, `labels` are those of the machine's template.
#[doc(hidden)]
impl dyn Writable + '_ {
    /// Gives one of the template's own variables another start value, in a machine that is yet to start.
    pub fn start_var(
        &mut self,
        labels: &dyn Labels,
        name: &str,
        value: Number,
    ) -> Result<(), VarError> {
        let mut own = labels.shape().variables_of(StateId::ROOT);
        let (_, variable) =
            own.find(|&(index, _)| labels.variable_name(index) == name).ok_or(VarError::Unknown)?;
        if !variable.set(self.cells(), value) {
            return Err(VarError::WrongType(variable.ty()));
        }
        self.life().leave_proof();
        Ok(())
    }

    /// Sets one in a machine that has started. That may change what the machine waits for, or stop it. Then it gives the
    /// index of the condition in `never` that holds.
    pub fn set_var(
        &mut self,
        labels: &dyn Labels,
        name: &str,
        value: Number,
    ) -> Result<Option<usize>, VarError> {
        self.start_var(labels, name, value)?;
        let life = *self.life();
        let is_at_rest = note_write(labels.shape(), self.cells(), life);
        let broken = self.broken_invariant().filter(|_| is_at_rest);
        if broken.is_some() {
            self.life().violate();
        }
        Ok(broken)
    }

    /// Puts a new machine in these states, each with its elapsed ticks.
    pub fn place(
        &mut self,
        labels: &dyn Labels,
        now: u64,
        states: impl Iterator<Item = (StateId, u64)> + Clone,
    ) -> Result<(), PlaceError<StateId>> {
        place(labels.shape(), self.cells(), now, states).map_err(PlaceError::new)?;
        if let Some(invariant) = self.broken_invariant() {
            return Err(PlaceError::InvariantViolated(invariant));
        }
        self.life().leave_proof();
        self.fit_data().map(PlaceError::MissingData).map_or(Ok(()), Err)
    }
}
