//! Playing a recording again, and comparing.

use std::fmt::{self, Debug, Display};

use fsm_template::{Storage, StorageId};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Journal;
use super::format::{Call, Event, Fate, Init, Recording, Who};
use crate::registry::source::Order;
use crate::save::format::Source;
use crate::save::{Datum, SaveError};
use crate::{
    AnyMachine, Context, Entity, Error, Lent, MachineName, Orphans, Reload, Runtime, Target,
    TemplateId,
};

/// A recording that is being played in a runtime. The context is the caller's: hooks must find in
/// it what they found the first time.
#[must_use = "this plays nothing by itself"]
pub struct Replay<'a, F: Context + ?Sized, E: Entity = ()> {
    runtime: &'a mut Runtime<F, E>,
    recording: &'a Recording,
    /// How many calls have been played. The comparison at the end counts as one more.
    played: usize,
}

/// The first place at which a replay differs from its recording.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence<E = ()> {
    /// The runtime's tick.
    pub tick: u64,
    /// The first machine that did something else.
    pub machine: MachineName<E>,
    /// What it did at that point in the recording, if anything.
    pub recorded: Option<String>,
    /// What it did now, if anything.
    pub replayed: Option<String>,
}

impl<F: Context + ?Sized, E: Entity + Serialize + DeserializeOwned> Runtime<F, E> {
    /// Restores the start of a recording, for playing it. Set the runtime up as for
    /// [`restore`](Self::restore). If it is recording, it stops.
    ///
    /// # Errors
    ///
    /// As for `restore`.
    pub fn replay<'a>(
        &'a mut self,
        recording: &'a Recording,
    ) -> Result<Replay<'a, F, E>, Error<E>> {
        self.restore(&recording.start)?;
        self.desk.observers.journal = None;
        Ok(Replay { runtime: self, recording, played: 0 })
    }

    /// A call that fails did so the first time too, or else the traces will differ.
    fn play(&mut self, call: &Call, context: &mut Lent<'_, '_, '_, F>) -> Result<(), Error<E>> {
        match call {
            Call::Tick => _ = self.tick(context),
            Call::Init(init) => {
                let (order, MachineName { entity, name }) =
                    (self.order(init)?, read(&init.machine)?);
                _ = self.init_order::<AnyMachine>(entity, &name, order, context);
            }
            Call::Emit { machine, signal } => {
                _ = self.emit(target(machine)?, self.payloads.read(signal)?, context);
            }
            Call::Broadcast { template, signal } => {
                let template = TemplateId(self.template_named(template)?);
                _ = self.broadcast(template, self.payloads.read(signal)?, context);
            }
            Call::Cancel(machine) => _ = self.cancel(target(machine)?, context),
            Call::SuspendEntity { entity } => _ = self.suspend_entity(&entity.read()?),
            Call::ResumeEntity { entity } => _ = self.resume_entity(&entity.read()?),
            Call::RemoveEntity { entity } => _ = self.remove_entity(&entity.read()?),
            Call::SetSeed(seed) => self.set_seed(seed.cast_unsigned()),
            Call::SetPeriod { template, period } => {
                self.set_period(TemplateId(self.template_named(template)?), *period);
            }
            Call::SetData { machine, with } => {
                let key = self.locate(target(machine)?)?;
                self.pools[key.pool].machines.shelf_mut().set_data(key.slot, with)?;
            }
            Call::SetTemplate { template, source } => {
                _ = self.set_template(template, source.parse()?);
            }
            Call::RemoveTemplate(template) => _ = self.remove_template(template),
            Call::ReloadTemplate { template, source, orphans, renames } => {
                let reload =
                    Reload { orphans: orphans.into(), renames: renames.iter().cloned().collect() };
                _ = self.reload_template(template, source.parse()?, reload, context);
            }
            Call::SetStorage { roots } => *self.templates_mut() = storage(roots)?,
            Call::Admit(admit) => {
                self.admit(admit.entity.as_ref().map(Datum::read).transpose()?, &admit.machines)?;
            }
            Call::Restore(snapshot) => self.restore(snapshot)?,
        }
        Ok(())
    }

    fn order(
        &self,
        Init { template: name, seed, in_states, with, .. }: &Init,
    ) -> Result<Order, Error<E>> {
        let data = match with {
            Some(with) => {
                let data =
                    self.resolve(name, &Source::default())?.machines.shelf().restore_order(with);
                data.map_err(|error| error.in_template(name))?
            }
            None => None,
        };
        let states = in_states
            .as_ref()
            .map(|it| it.states.iter().map(|(name, ticks)| (name.into(), *ticks)));
        Ok(Order {
            template: TemplateId(self.template_named(name)?),
            seed: seed.map(i64::cast_unsigned),
            states: states.map(Iterator::collect),
            data,
        })
    }
}

#[expect(clippy::missing_errors_doc, reason = "`step` describes them for all")]
impl<F: Context + ?Sized, E: Entity + Serialize + DeserializeOwned> Replay<'_, F, E> {
    /// Plays one call, and tells whether there was one. After the last, it compares every machine's
    /// states and data with those at the end of the recording.
    ///
    /// It fails with [`Error::Diverged`] if the machines did not do what they did then, and
    /// otherwise if the call needs a template or a payload that the runtime does not know.
    pub fn step(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Result<bool, Error<E>> {
        let (Recording { calls, end, .. }, mut journal) = (self.recording, Journal::new(None));
        self.played += 1;
        let Some(entry) = calls.get(self.played - 1) else {
            if self.played == calls.len() + 1 {
                self.compare(end, &self.runtime.census(&journal)?)?;
            }
            return Ok(false);
        };
        journal.add(Ok(Some(Call::Tick)));
        self.runtime.desk.observers.journal = Some(Box::new(journal));
        let played = self.runtime.play(&entry.call, context);
        let journal = self.runtime.desk.observers.journal.take();
        played?;
        let trace = journal.and_then(|mut journal| journal.calls.pop()).map(|entry| entry.trace);
        self.compare(&entry.trace, &trace.unwrap_or_default()).map(|()| true)
    }

    /// Plays up to and including the next tick, so that the game can update its world in between.
    /// Tells whether there was one.
    pub fn tick(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Result<bool, Error<E>> {
        while self.step(context)? {
            if self.recording.calls[self.played - 1].call == Call::Tick {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Plays all that is left.
    pub fn finish(mut self, context: &mut Lent<'_, '_, '_, F>) -> Result<(), Error<E>> {
        while self.step(context)? {}
        Ok(())
    }

    /// The runtime, for looking at.
    #[must_use]
    pub fn runtime(&self) -> &Runtime<F, E> {
        self.runtime
    }

    fn compare(&self, recorded: &[Event], replayed: &[Event]) -> Result<(), Error<E>> {
        let same = recorded.iter().zip(replayed).take_while(|(a, b)| a == b).count();
        let (recorded, replayed) = (&recorded[same..], &replayed[same..]);
        let next_of = |events: &[Event], machine: &Who| {
            events.iter().find(|it| it.machine == *machine).map(|it| it.event.clone())
        };
        // Where one machine has an event more or less, the next in the other trace is innocent.
        let firsts = recorded.first().into_iter().chain(replayed.first()).map(|it| &it.machine);
        let differs = |it: &&Who| next_of(recorded, it) != next_of(replayed, it);
        let Some(machine) = firsts.clone().find(differs).or(firsts.clone().next()) else {
            return Ok(());
        };
        Err(Error::Diverged(Box::new(Divergence {
            tick: self.runtime.now(),
            machine: read(machine)?,
            recorded: next_of(recorded, machine),
            replayed: next_of(replayed, machine),
        })))
    }
}

fn read<E: DeserializeOwned>(Who { name, entity }: &Who) -> Result<MachineName<E>, SaveError> {
    Ok(MachineName { entity: entity.as_ref().map(Datum::read).transpose()?, name: name.clone() })
}

fn target<E: DeserializeOwned>(machine: &Who) -> Result<Target<'_, E>, SaveError> {
    let name = &machine.name;
    Ok(read(machine)?.entity.map_or(Target::Global(name), |entity| Target::Local(entity, name)))
}

fn storage(roots: &[(String, Source)]) -> Result<Storage, SaveError> {
    let mut storage = Storage::default();
    for (id, root) in roots {
        let id: StorageId = id.parse().map_err(SaveError::invalid)?;
        storage.set(&id.into(), root.parse()?).map_err(SaveError::invalid)?;
    }
    Ok(storage)
}

impl From<&Fate> for Orphans {
    fn from(fate: &Fate) -> Self {
        match fate {
            Fate::Refuse => Self::Refuse,
            Fate::KeepTheRest => Self::KeepTheRest,
            Fate::Restart => Self::Restart,
            Fate::MoveTo(state) => Self::MoveTo(state.clone()),
            Fate::Cancel => Self::Cancel,
        }
    }
}

impl<F: Context + ?Sized, E: Entity> Debug for Replay<'_, F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("played", &self.played).finish_non_exhaustive()
    }
}

impl<E: Debug> Display for Divergence<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, machine, recorded, replayed } = self;
        write!(f, "the replay diverges at tick {tick}, in the {machine}: ")?;
        let quoted = |event: &Option<String>| {
            event.as_ref().map_or("nothing".to_owned(), |it| format!("`{it}`"))
        };
        if recorded == replayed {
            return write!(f, "{} comes in another order", quoted(recorded));
        }
        write!(f, "{} was recorded, and {} happened", quoted(recorded), quoted(replayed))
    }
}
