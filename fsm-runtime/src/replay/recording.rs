//! A recording in progress.

use fsm_machine::{Context, EntityKey};
use fsm_save::{Call, Event, FinalStates, Problem, Recording, SaveError, Version};
use serde::Serialize;

use super::calls::CallRecorder;
use crate::error::Error;
use crate::registry::runtime::Runtime;
use crate::scheduler::journal::{Journal, Touched};

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Takes a snapshot, and from now on records each call and what the machines do in it. Any
    /// earlier recording is dropped. Ticks are slower meanwhile, as they are with an observer.
    ///
    /// # Errors
    ///
    /// As for [`snapshot`](Self::snapshot).
    pub fn start_recording(&mut self) -> Result<(), Error<E>>
    where
        E: Serialize,
    {
        self.tick_state.observers.journal = Some(Box::new(Journal::new(Some(self.snapshot()?))));
        Ok(())
    }

    /// Whether calls are being recorded.
    #[inline]
    #[must_use]
    pub fn is_recording(&self) -> bool {
        self.tick_state.observers.journal.as_ref().is_some_and(|journal| journal.start.is_some())
    }

    /// Stops recording, and gives the recording.
    ///
    /// # Errors
    ///
    /// If there was none, or a call could not be recorded: its payload is not
    /// [registered](Self::register_payload), its data cannot be saved, or it changed the bindings.
    pub fn stop_recording(&mut self) -> Result<Recording, Error<E>> {
        self.record(|_| Ok(None));
        let none = || SaveError::from(Problem::Recording("nothing is being recorded".to_owned()));
        let journal = self.tick_state.observers.journal.take().ok_or_else(none)?;
        let end = self.final_states(&journal);
        let Journal { start, calls, problem, .. } = *journal;
        problem.map_or(Ok(()), Err)?;
        Ok(Recording {
            version: Version::CURRENT,
            start: start.ok_or_else(none)?,
            calls,
            end: end?,
            by_first_lane: fsm_save::ByFirstLane(false),
        })
    }

    /// Every machine's checksum, as an event.
    pub(crate) fn final_states(&self, journal: &Journal<E>) -> Result<FinalStates, SaveError> {
        let events = self.machines().map(|machine| {
            let checksum = self.checksum_of(machine.key())?;
            let event =
                format!("is left in {}{}{checksum:016x}", machine.state(), FinalStates::CHECKSUM);
            Ok(Event { machine: journal.who(machine.entity(), machine.name())?, event })
        });
        events.collect::<Result<_, _>>().map(FinalStates)
    }

    /// `describe` gives nothing for a call that is certain to change nothing.
    #[cold]
    pub(crate) fn record(
        &mut self,
        describe: impl FnOnce(CallRecorder<'_, F, E>) -> Result<Option<Call>, SaveError>,
    ) {
        let Some(mut journal) = self.tick_state.observers.journal.take() else { return };
        let mut touched = std::mem::take(&mut journal.touched);
        // A snapshot has all data in it, and needs the storage to be there before it.
        if touched.contains(&Touched::Everything) {
            touched.retain(|it| matches!(it, Touched::Storage | Touched::Bindings));
            touched.push(Touched::Everything);
        }
        for touched in touched {
            let call = CallRecorder { runtime: self, journal: &journal }.touched(touched);
            journal.add(call);
        }
        let call = describe(CallRecorder { runtime: self, journal: &journal });
        journal.add(call);
        self.tick_state.observers.journal = Some(journal);
    }

    pub(crate) fn touch(&mut self, touched: Touched) {
        let Some(journal) = &mut self.tick_state.observers.journal else { return };
        if journal.touched.last() != Some(&touched) {
            journal.touched.push(touched);
        }
    }
}
