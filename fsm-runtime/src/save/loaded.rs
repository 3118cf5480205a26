//! Saving loaded machines.

use fsm_template::interpret::Interpreter;

use super::data::{DataSink, DataSource, Writer};
use super::format::{SavedMachine, Source, Version};
use super::{Archivist, Arrival, Checksum, MachineSnapshot, SaveError, StateIndex, states};
use crate::loaded::Configuration;
use crate::standalone::NOW;
use crate::{Context, EntityKey, LoadedMachine, LoadedTemplate};

impl Archivist<Configuration> for Interpreter {
    fn save(&self, machine: &Configuration, now: u64) -> Result<SavedMachine, SaveError> {
        let mut saved = states::save(self, &self.cells(machine), machine.status(), now)?;
        write_data(machine, &mut Writer { labels: self, saved: &mut saved }).map(|()| saved)
    }

    fn restore(
        &self,
        saved: &SavedMachine,
        arrival: Arrival<'_>,
    ) -> Result<Configuration, SaveError> {
        let mut machine = Configuration::new(self, 0);
        let status = arrival.import(saved, &mut self.cells_mut(&mut machine))?;
        arrival.check(status, self.broken_invariant(&machine))?;
        *machine.life_mut() = status.into();
        #[cfg_attr(not(feature = "behavior"), expect(unused_mut))]
        let mut data = DataSource::new(saved, arrival.states, None)?;
        #[cfg(feature = "behavior")]
        {
            machine.belongings.blackboard =
                data.take(Some(crate::behavior::Blackboard::default))?;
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
    out.put(Some(&machine.belongings.blackboard).filter(|board| !board.is_empty()))
}

#[cfg(not(feature = "behavior"))]
fn write_data(_: &Configuration, out: &mut impl DataSink) -> Result<(), SaveError> {
    out.put(None::<&()>)
}

impl<F: Context + ?Sized, E: EntityKey> LoadedMachine<F, E> {
    /// All that the machine remembers. A template on its own has no name, so `template` gives the
    /// one that a runtime or a [`Migration`](super::Migration) would know it by.
    ///
    /// # Errors
    ///
    /// If a hook has panicked.
    pub fn snapshot(&self, template: &str) -> Result<MachineSnapshot, SaveError> {
        let machine = self.template.interpreter().save(&self.configuration, NOW);
        let machine = machine.map_err(|error| error.in_template(template))?;
        let (template, source) = (template.to_owned(), Source::default());
        Ok(MachineSnapshot { version: Version::CURRENT, template, machine, source })
    }
}

impl<F: Context + ?Sized, E: EntityKey> LoadedTemplate<F, E> {
    /// A machine that carries on from a snapshot, whichever template or engine that was taken of.
    ///
    /// # Errors
    ///
    /// If the snapshot's states do not fit this template, or it has data that is no blackboard.
    pub fn restore(&self, snapshot: &MachineSnapshot) -> Result<LoadedMachine<F, E>, SaveError> {
        let arrival = Arrival { states: &StateIndex::new(self.interpreter()), now: NOW, seed: 0 };
        let machine = self.interpreter().restore(&snapshot.machine, arrival);
        Ok(self.machine(machine.map_err(|error| error.in_template(&snapshot.template))?))
    }
}
