//! Saving loaded machines.

use fsm_interpreter::Interpreter;
use fsm_save::{Checksum, MachineSnapshot, SaveError, SavedMachine, SavedOrphans};

use super::codec::MachineCodec;
use super::data::{DataSink, DataSource, Writer};
use super::index::StateIndex;
use super::restore::RestoreTarget;
use super::{states, values};
use crate::drive::driver::Driver;
use crate::hook::context::Context;
use crate::hook::entity::EntityKey;
use crate::loaded::configuration::Configuration;
use crate::loaded::machine::LoadedMachine;
use crate::loaded::reload::Orphans;
use crate::loaded::template::LoadedTemplate;
use crate::standalone::NOW;

impl MachineCodec<Configuration> for Interpreter {
    fn save(&self, machine: &Configuration, now: u64) -> Result<SavedMachine, SaveError> {
        let mut saved = states::save(self, &self.cells(machine), machine.life().status(), now)?;
        write_data(machine, &mut Writer { labels: self, saved: &mut saved }).map(|()| saved)
    }

    fn restore(
        &self,
        saved: &SavedMachine,
        target: RestoreTarget<'_>,
    ) -> Result<Configuration, SaveError> {
        let mut machine = Configuration::new(self, 0);
        let status = target.import(saved, &mut self.cells_mut(&mut machine))?;
        values::check_ints(saved, self, &self.cells(&machine), |_, _| None)?;
        target.check(&self.cells(&machine), status, self.broken_invariant(&machine))?;
        *machine.life_mut() = status.into();
        #[cfg_attr(not(feature = "behavior"), expect(unused_mut))]
        let mut data = DataSource::new(saved, target.states, None)?;
        #[cfg(feature = "behavior")]
        {
            machine.data.blackboard =
                data.take::<false, _>(Some(crate::behavior::blackboard::Blackboard::default))?;
        }
        data.finish().map(|()| machine)
    }

    fn hash(&self, machine: &Configuration, checksum: &mut Checksum) -> Result<(), SaveError> {
        checksum.write_cells(&self.cells(machine), self.chart().sizes().cells);
        write_data(machine, checksum)
    }
}

/// A blackboard stands where a compiled machine has its `data`.
#[cfg(feature = "behavior")]
fn write_data(machine: &Configuration, out: &mut impl DataSink) -> Result<(), SaveError> {
    out.put::<false>(Some(&machine.data.blackboard).filter(|board| !board.is_empty()))
}

#[cfg(not(feature = "behavior"))]
fn write_data(_: &Configuration, out: &mut impl DataSink) -> Result<(), SaveError> {
    out.put::<false>(None::<&()>)
}

impl<F: Context + ?Sized, E: EntityKey> LoadedMachine<F, E> {
    /// All that the machine remembers. A template on its own has no name, so `template` gives the
    /// one that a runtime or a [`Migration`](fsm_save::Migration) would know it by.
    ///
    /// # Errors
    ///
    /// If a hook has panicked.
    pub fn snapshot(&self, template: &str) -> Result<MachineSnapshot, SaveError> {
        MachineSnapshot::of(template, self.template.interpreter().save(&self.configuration, NOW))
    }
}

impl<F: Context + ?Sized, E: EntityKey> Driver<LoadedTemplate<F, E>> {
    /// As [`LoadedMachine::snapshot`].
    #[expect(clippy::missing_errors_doc, reason = "it refers to them")]
    pub fn snapshot(&self, template: &str) -> Result<MachineSnapshot, SaveError> {
        MachineSnapshot::of(template, self.engine.interpreter().save(&self.machine, self.now))
    }
}

impl<F: Context + ?Sized, E: EntityKey> LoadedTemplate<F, E> {
    /// A machine that carries on from a snapshot, whichever template or engine that was taken of.
    ///
    /// # Errors
    ///
    /// If the snapshot's states do not fit this template, or it has data that is no blackboard.
    pub fn restore(&self, snapshot: &MachineSnapshot) -> Result<LoadedMachine<F, E>, SaveError> {
        let target =
            RestoreTarget { states: &StateIndex::new(self.interpreter()), now: NOW, seed: 0 };
        let machine = self.interpreter().restore(&snapshot.machine, target);
        Ok(self.machine(machine.map_err(|error| error.in_template(&snapshot.template))?))
    }
}

impl From<&SavedOrphans> for Orphans {
    fn from(saved: &SavedOrphans) -> Self {
        match saved {
            SavedOrphans::Refuse => Self::Refuse,
            SavedOrphans::KeepTheRest => Self::KeepTheRest,
            SavedOrphans::Restart => Self::Restart,
            SavedOrphans::MoveTo(state) => Self::MoveTo(state.clone()),
            SavedOrphans::Cancel => Self::Cancel,
        }
    }
}

impl From<&Orphans> for SavedOrphans {
    fn from(orphans: &Orphans) -> Self {
        match orphans {
            Orphans::Refuse => Self::Refuse,
            Orphans::KeepTheRest => Self::KeepTheRest,
            Orphans::Restart => Self::Restart,
            Orphans::MoveTo(state) => Self::MoveTo(state.clone()),
            Orphans::Cancel => Self::Cancel,
        }
    }
}
