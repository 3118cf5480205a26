//! Saving compiled machines.

use std::any::Any;

use fsm_core::{CellKind, Cells, Kept, StateId, Type, View};
use fsm_save::{
    Checksum, KeptNumber, MachineSnapshot, Problem, SaveError, SavedMachine, SavedNumber,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::codec::MachineCodec;
use super::data::{DataSink, DataSource, Writer};
use super::data_codec::Codec;
use super::index::StateIndex;
use super::restore::RestoreTarget;
use super::{states, values};
use crate::compiled::instance::Instance;
use crate::compiled::setup::Setup;
use crate::compiled::template::TemplateOf;
use crate::compiled::traits::Compiled;
use crate::drive::driver::Driver;
use crate::machine::variant::Variant;
use crate::standalone::NOW;

/// Saving a compiled machine that runs on its own. Every machine has this, and `Serialize` and
/// `Deserialize` too, if all of its data has those two.
///
/// ```
/// use fsm_runtime::fsm;
/// use fsm_runtime::save::Save;
///
/// fsm! {
///     Fuse for () {
///         initial: Burning,
///         states: [
///             { name: Burning, transitions: [{ after: 30, to: Bang }] },
///             { name: Bang, final: true },
///         ],
///     }
/// }
///
/// let mut fuse = Fuse::start(&mut ());
/// fuse.tick(&mut ());
/// assert_eq!(Fuse::restore(&fuse.snapshot()?)?.ticks_until_due(), Some(29));
/// # Ok::<(), fsm_runtime::save::SaveError>(())
/// ```
pub trait Save: Persist {
    /// All that the machine remembers.
    ///
    /// # Errors
    ///
    /// If its data refuses to be serialized, or a hook has panicked.
    fn snapshot(&self) -> Result<MachineSnapshot, SaveError> {
        snapshot_at(self, NOW)
    }

    /// A machine that carries on from a snapshot, whichever template or engine that was taken of.
    ///
    /// # Errors
    ///
    /// If the snapshot's states or data do not fit this template.
    fn restore(snapshot: &MachineSnapshot) -> Result<Self, SaveError> {
        let target = RestoreTarget {
            states: &StateIndex::new(TemplateOf::<Self>::TABLES),
            now: NOW,
            seed: 0,
        };
        let machine = Codec::NEW.restore(&snapshot.machine, target);
        machine.map_err(|error| error.in_template(&snapshot.template))
    }
}

impl<M: Persist> Save for M {}

impl<M: Save> Driver<TemplateOf<M>> {
    /// As [`Save::snapshot`].
    #[expect(clippy::missing_errors_doc, reason = "it refers to them")]
    pub fn snapshot(&self) -> Result<MachineSnapshot, SaveError> {
        snapshot_at(&self.machine, self.now)
    }

    /// The data, the start values and the seed of a machine that is yet to start.
    #[doc(hidden)]
    pub fn snapshot_unstarted(&self) -> Result<MachineSnapshot, SaveError> {
        let Instance { cells, data, state_data, .. } = self.machine.instance();
        let mut saved = MachineSnapshot::unstarted(M::NAME, self.view().variables()).machine;
        saved.random = M::RANDOM.map(|word| cells.get(CellKind::Word, word).cast_signed());
        MachineSnapshot::of(M::NAME, Codec::<M>::NEW.add_data(saved, data, state_data))
    }

    /// Brings that back.
    #[doc(hidden)]
    pub fn restore_unstarted(snapshot: &MachineSnapshot) -> Result<Self, SaveError> {
        let restore = || {
            let states = StateIndex::new(TemplateOf::<M>::TABLES);
            let (data, _) =
                Codec::<M>::NEW.read_data(DataSource::new(&snapshot.machine, &states, None)?)?;
            let seed = snapshot.machine.random.unwrap_or(0).cast_unsigned();
            let mut driver = Self::compiled(Setup::new(data), seed);
            for (name, value) in snapshot.start_values() {
                let refused = |problem| Problem::Invalid(format!("cannot set `{name}`: {problem}"));
                driver.set_var(name, value).map_err(refused)?;
            }
            Ok(driver)
        };
        restore().map_err(|error: SaveError| error.in_template(&snapshot.template))
    }
}

fn snapshot_at<M: Persist>(machine: &M, now: u64) -> Result<MachineSnapshot, SaveError> {
    MachineSnapshot::of(M::NAME, Codec::NEW.save(machine, now))
}

/// A generated machine whose data can be saved.
#[expect(clippy::missing_errors_doc, reason = "only generated code implements it")]
pub trait Persist: Compiled {
    /// Hands over all the data that is there.
    fn write_data(
        data: &Self::Data,
        states: &Self::StateData,
        out: &mut impl DataSink,
    ) -> Result<(), SaveError>;

    /// Fills in the data of the states, and gives the machine's own.
    fn read_data(
        states: &mut Self::StateData,
        input: &mut DataSource<'_>,
    ) -> Result<Self::Data, SaveError>;
}

impl<M: Persist> Codec<M> {
    pub(crate) const NEW: Self = Self {
        write: |data, states, out| M::write_data(data, states, out),
        hash: M::write_data,
        read: M::read_data,
    };
}

impl<M: Compiled> Codec<M> {
    fn get() -> Result<Self, SaveError> {
        M::CODEC.ok_or_else(|| SaveError::not_portable(M::unsavable_data()))
    }

    fn save(&self, machine: &M, now: u64) -> Result<SavedMachine, SaveError> {
        let Instance { cells, life, data, state_data, .. } = machine.instance();
        let mut saved = states::save(TemplateOf::<M>::TABLES, cells, life.status(), now)?;
        save_large_ints::<M>(&mut saved, cells);
        self.add_data(saved, data, state_data)
    }

    fn add_data(
        &self,
        mut saved: SavedMachine,
        data: &M::Data,
        states: &M::StateData,
    ) -> Result<SavedMachine, SaveError> {
        (self.write)(
            data,
            states,
            &mut Writer { labels: TemplateOf::<M>::TABLES, saved: &mut saved },
        )?;
        Ok(saved)
    }

    fn restore(&self, saved: &SavedMachine, target: RestoreTarget<'_>) -> Result<M, SaveError> {
        let mut cells = M::CELLS;
        let status = target.import(saved, &mut cells)?;
        values::check_ints(saved, TemplateOf::<M>::TABLES, &cells, int_in_rust::<M>)?;
        target.check(&cells, status, M::broken_invariant(&cells))?;
        let alive = (status.is_running() && size_of::<M::StateData>() > 0).then(|| {
            let view = View { shape: *M::SHAPE, cells: &cells, now: target.now };
            let all = (0..M::SHAPE.nodes.len()).map(StateId::new);
            all.filter(|&state| view.is_active_or_paused(state)).collect()
        });
        let (data, state_data) = self.read_data(DataSource::new(saved, target.states, alive)?)?;
        Ok(M::new(Instance::new(cells, status.into(), data, state_data)))
    }

    fn read_data(&self, mut input: DataSource<'_>) -> Result<(M::Data, M::StateData), SaveError> {
        let mut states = M::StateData::default();
        let data = (self.read)(&mut states, &mut input)?;
        input.finish().map(|()| (data, states))
    }
}

impl<M: Compiled<Data: Send, StateData: Send> + 'static> MachineCodec<M> for TemplateOf<M> {
    fn save(&self, machine: &M, now: u64) -> Result<SavedMachine, SaveError> {
        Codec::get()?.save(machine, now)
    }

    fn restore(&self, saved: &SavedMachine, target: RestoreTarget<'_>) -> Result<M, SaveError> {
        Codec::get()?.restore(saved, target)
    }

    fn hash(&self, machine: &M, checksum: &mut Checksum) -> Result<(), SaveError> {
        let Instance { cells, data, state_data, .. } = machine.instance();
        checksum.write_cells(cells, M::CELL_COUNTS);
        (Codec::<M>::get()?.hash)(data, state_data, checksum)
    }

    fn save_start_data(&self, order: &(dyn Any + Send)) -> Result<SavedMachine, SaveError> {
        let (data, states) = order.downcast_ref::<(M::Data, _)>().ok_or(Problem::NotPortable)?;
        Codec::<M>::get()?.add_data(SavedMachine::default(), data, states)
    }

    fn restore_start_data(
        &self,
        saved: &SavedMachine,
        states: &StateIndex<'_>,
    ) -> Result<Option<Box<dyn Any + Send>>, SaveError> {
        Ok(Some(Box::new(Codec::<M>::get()?.read_data(DataSource::new(saved, states, None)?)?)))
    }

    fn set_data(
        &self,
        machine: &mut M,
        saved: &SavedMachine,
        states: &StateIndex<'_>,
    ) -> Result<(), SaveError> {
        let (data, _) = Codec::<M>::get()?.read_data(DataSource::new(saved, states, None)?)?;
        machine.instance_mut().data = data;
        Ok(())
    }
}

/// A machine is serialized as its snapshot.
#[expect(clippy::missing_errors_doc, reason = "only generated code calls it")]
pub fn serialize<M: Persist, S: Serializer>(machine: &M, out: S) -> Result<S::Ok, S::Error> {
    machine.snapshot().map_err(ser::Error::custom)?.serialize(out)
}

/// The reverse of [`serialize`].
#[expect(clippy::missing_errors_doc, reason = "only generated code calls it")]
pub fn deserialize<'de, M: Persist, D: Deserializer<'de>>(input: D) -> Result<M, D::Error> {
    M::restore(&MachineSnapshot::deserialize(input)?).map_err(de::Error::custom)
}

/// Corrects the kept ints that were saved as their bits, which for a large `u64` are those of a negative.
fn save_large_ints<M: Compiled>(saved: &mut SavedMachine, cells: &impl Cells) {
    let signals = saved.states.iter_mut().flat_map(|state| &mut state.kept);
    for (signal, kept) in signals.zip(M::SHAPE.kept.all(cells)) {
        for field in &mut signal.fields {
            field.value = int_in_rust::<M>(&kept, &field.name).unwrap_or(field.value);
        }
    }
}

/// The value that a field of a kept signal has in its variant, if it is an int.
fn int_in_rust<M: Compiled>(kept: &Kept, field: &str) -> Option<KeptNumber> {
    let mut int = None;
    let signal = M::OwnSignal::from_fields(kept.signal, &kept.fields)?;
    M::OwnSignal::each_field(&signal, &mut |place, value, bits| {
        if M::OwnSignal::FIELDS[kept.signal.index()][place] == (field, Type::Int) {
            let plain = KeptNumber::Plain(SavedNumber(value));
            int = Some(if value.bits() == bits { plain } else { KeptNumber::Large(bits) });
        }
    });
    int
}
