//! Playing a recording again, and comparing.

use std::fmt;
use std::fmt::Debug;

use fsm_formats::{Storage, StorageId};
use fsm_machine::request::{StartRequest, Target, TemplateId};
use fsm_machine::{Context, EntityKey, Lent, Reload};
use fsm_save::{Call, Datum, Entry, Event, Init, Recording, SaveError, SavedName, Source};
use fsm_template::Keys;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::error::divergence::{Divergence, MachineEvent};
use crate::error::name::MachineName;
use crate::loading::store::parse;
use crate::registry::payloads::read_numbers;
use crate::registry::runtime::Runtime;
use crate::scheduler::journal::Journal;

/// A recording that is being played in a runtime. The context is the caller's: hooks must find in
/// it what they found the first time.
///
/// ```
/// # use fsm_runtime::{Runtime, fsm};
/// # fsm! { Door for () { initial: Shut, endless: true, states: [
/// #     { name: Shut, transitions: [{ on: Push, to: Open }] },
/// #     { name: Open, transitions: [{ after: 20, to: Shut }] },
/// # ] } }
/// let mut runtime = Runtime::<()>::new();
/// runtime.start_recording()?;
/// runtime.init("door", Door::TEMPLATE, &mut ())?;
/// runtime.tick(&mut ())?;
/// let recording = runtime.stop_recording()?;
///
/// let mut replay = runtime.replay(&recording)?;
/// while replay.tick(&mut ())? {
///     // Update the world here, as the game did after each tick.
///     assert_eq!(replay.runtime().machine("door")?.state(), "Shut");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "this plays nothing by itself"]
pub struct Replay<'a, F: Context + ?Sized, E: EntityKey = ()> {
    runtime: &'a mut Runtime<F, E>,
    recording: &'a Recording,
    /// How many calls have been played. The comparison at the end counts as one more.
    played: usize,
}

impl<F: Context + ?Sized, E: EntityKey + Serialize + DeserializeOwned> Runtime<F, E> {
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
        self.tick_state.observers.journal = None;
        Ok(Replay { runtime: self, recording, played: 0 })
    }

    /// A call that fails did so the first time too, or else the traces will differ.
    fn play(
        &mut self,
        Entry { call, trace }: &Entry,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        match call {
            Call::Tick => _ = self.tick(context),
            Call::Init(init) => {
                let (mut request, MachineName { entity, name }) =
                    (self.request(init)?, read(&init.machine)?);
                let started = self.init_request(entity, &name, &mut request, context);
                if !trace.is_empty() {
                    require_template(started)?;
                }
            }
            Call::Emit { machine, signal } => {
                _ = self.emit(target(machine)?, self.payloads.read(signal)?, context);
            }
            Call::Broadcast { template, signal } => {
                let template = TemplateId(self.template_named(template)?);
                _ = self.broadcast(template, self.payloads.read(signal)?, context);
            }
            Call::Cancel(machine) => _ = self.cancel(target(machine)?, context),
            Call::GoTo { machine, state } => {
                _ = self.go_to(target(machine)?, state.as_str(), context);
            }
            Call::SuspendEntity { entity } => _ = self.suspend_entity(&entity.read()?),
            Call::ResumeEntity { entity } => _ = self.resume_entity(&entity.read()?),
            Call::RemoveEntity { entity } => _ = self.remove_entity(&entity.read()?),
            Call::SetSeed(seed) => self.set_seed(seed.cast_unsigned()),
            Call::SetPeriod { template, period } => {
                self.set_period(TemplateId(self.template_named(template)?), *period);
            }
            Call::SetData { machine, with } => {
                let key = self.locate(target(machine)?)?;
                self.pools[key.pool].machines.savable_mut().set_data(key.slot, with)?;
            }
            Call::SetVar { machine, var } => {
                _ = self.set_var(target(machine)?, &var.name, var.value.0);
            }
            Call::SetTemplate { template, source } => {
                let version = self.bind(&parse(template)?, source.parse()?, Keys::Any)?;
                _ = self.set_version(template, version);
            }
            Call::RemoveTemplate(template) => _ = self.remove_template(template),
            Call::ReloadTemplate {
                template,
                source,
                orphans,
                renames,
                var_renames,
                signal_renames,
                has_more,
            } => {
                let var_renames = var_renames.iter().cloned();
                let reload = Reload {
                    renames: renames.iter().cloned().collect(),
                    var_renames: var_renames.map(|(state, old, new)| ((state, old), new)).collect(),
                    signal_renames: signal_renames.iter().cloned().collect(),
                    ..Reload::new(orphans.into()).lenient()
                };
                let version = self.bind(&parse(template)?, source.parse()?, Keys::Any)?;
                _ = self.reload_version(template, version, &reload, *has_more, context);
            }
            Call::SetStorage { roots } => *self.storage_mut() = storage(roots)?,
            Call::Admit(add_machines) | Call::RestoreMachines(add_machines) => {
                self.add_machines(
                    add_machines.entity.as_ref().map(Datum::read).transpose()?,
                    &add_machines.machines,
                )?;
            }
            Call::Restore(snapshot) => self.restore(snapshot)?,
        }
        Ok(())
    }

    fn request(
        &self,
        Init { template: name, seed, in_states, with, vars, .. }: &Init,
    ) -> Result<StartRequest, Error<E>> {
        let data = match with {
            Some(with) => {
                let data = self
                    .resolve(name, &Source::default())?
                    .machines
                    .savable()
                    .restore_start_data(with);
                data.map_err(|error| error.in_template(name))?
            }
            None => None,
        };
        let states = in_states
            .as_ref()
            .map(|it| it.states.iter().map(|(name, ticks)| (name.into(), *ticks)));
        Ok(StartRequest {
            template: TemplateId(self.template_named(name)?),
            seed: seed.map(i64::cast_unsigned),
            states: states.map(Iterator::collect),
            vars: read_numbers(vars),
            data,
        })
    }
}

#[expect(clippy::missing_errors_doc, reason = "`step` describes them for all")]
impl<F: Context + ?Sized, E: EntityKey + Serialize + DeserializeOwned> Replay<'_, F, E> {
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
                let mut final_states = self.runtime.final_states(&journal)?;
                if !end.has_checksums() {
                    final_states.drop_checksums();
                }
                self.compare(&end.0, &final_states.0)?;
            }
            return Ok(false);
        };
        journal.add(Ok(Some(Call::Tick)));
        journal.is_by_first_lane = self.recording.by_first_lane.0;
        self.runtime.tick_state.observers.journal = Some(Box::new(journal));
        let played = self.runtime.play(entry, context);
        let journal = self.runtime.tick_state.observers.journal.take();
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
        if recorded == replayed {
            return Ok(());
        }
        // A format may reorder an entity's fields, so only the values themselves can be compared.
        let divergence =
            Divergence::between(&events_of(recorded)?, &events_of(replayed)?, self.runtime.now());
        divergence.map_or(Ok(()), |it| Err(Error::Diverged(Box::new(it))))
    }
}

/// For a call that found and bound its template the first time.
fn require_template<T, E>(result: Result<T, Error<E>>) -> Result<(), Error<E>> {
    match result {
        Err(error @ (Error::TemplateNotFound { .. } | Error::InvalidTemplate { .. })) => Err(error),
        _ => Ok(()),
    }
}

fn events_of<E: DeserializeOwned>(events: &[Event]) -> Result<Vec<MachineEvent<'_, E>>, SaveError> {
    events.iter().map(|it| Ok((read(&it.machine)?, it.event.as_str()))).collect()
}

fn read<E: DeserializeOwned>(
    SavedName { name, entity }: &SavedName,
) -> Result<MachineName<E>, SaveError> {
    Ok(MachineName { entity: entity.as_ref().map(Datum::read).transpose()?, name: name.clone() })
}

fn target<E: DeserializeOwned>(machine: &SavedName) -> Result<Target<'_, E>, SaveError> {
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

impl<F: Context + ?Sized, E: EntityKey> Debug for Replay<'_, F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("played", &self.played).finish_non_exhaustive()
    }
}
