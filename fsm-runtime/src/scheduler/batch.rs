//! Giving one input to one machine after another. Every step in a runtime is taken here.

use std::marker::PhantomData;
use std::ops::RangeFrom;

use fsm_core::{Input, Observer, Time, Wake};
use fsm_machine::drive::RunsWith;
use fsm_machine::{CallEnv, Context, EntityKey, Lent, Outcome};

use super::record::Record;
use super::report::catch_erased;
use super::tick_state::{Cursor, Output, RequestSender, Roster};

/// The order in which a batch goes through its machines.
pub(crate) trait Sequence {
    /// The first place, if there is one, and otherwise a number that is no place.
    fn first(&self) -> u32;

    /// The same, for the place that follows one.
    fn after(&self, place: u32) -> u32;

    /// As [`Time::may_be_due`], for the machine at a place.
    fn may_be_due(&self, place: u32) -> bool;
}

impl Sequence for RangeFrom<u32> {
    #[inline]
    fn first(&self) -> u32 {
        self.start
    }

    #[inline]
    fn after(&self, place: u32) -> u32 {
        place + 1
    }

    #[inline]
    fn may_be_due(&self, _: u32) -> bool {
        true
    }
}

/// Some of a pool's machines. A batch changes nothing but those and its output, so several can run at once.
pub(crate) struct Batch<'a, F: Context + ?Sized, E, G: RunsWith<F, E>> {
    pub(crate) types: PhantomData<fn(&F)>,
    pub(crate) engine: &'a G,
    pub(crate) scratch: &'a mut G::Scratch,
    pub(crate) roster: Roster<'a>,
    pub(crate) now: u64,
    /// The slot of the first of `machines` and of `records`. A place is an index into those.
    pub(crate) first: u32,
    pub(crate) machines: &'a mut [Option<G::Machine>],
    pub(crate) records: &'a [Record<E>],
    pub(crate) output: &'a mut Output<E>,
}

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> Batch<'_, F, E, G> {
    /// Steps the machines in turn. `plan` is told of each that has changed or is new, of whether it has acted, and of what it waits for.
    ///
    /// Panics are caught for all together, which costs nothing until there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn run(
        self,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        mut observer: Observer<'_>,
        sequence: &impl Sequence,
        mut plan: impl FnMut(u32, bool, Wake),
    ) {
        let Self { engine, scratch, roster, now, first, machines, records, output, .. } = self;
        let cursor = &Cursor::default();
        cursor.has_children.set(roster.families.has_owner_in(roster.header.id));
        let (count, mut start) = (machines.len(), sequence.first());
        while let Err(error) = catch_erased(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || {
                // With one length, one comparison checks an index into both.
                let (machines, records) = (&mut machines[..count], &records[..count]);
                let sink = &mut RequestSender { output, roster, first, records, cursor };
                let mut place = start;
                while (place as usize) < machines.len() {
                    if let Some(machine) = &mut machines[place as usize] {
                        cursor.place.set(place);
                        let entity = records[place as usize].entity_as();
                        let listeners = cursor.listeners(&mut observer);
                        let time = Time { now, may_be_due: sequence.may_be_due(place) };
                        let has_children = &cursor.has_children;
                        let env = CallEnv { time, entity, sink, has_children, listeners };
                        let Outcome { acted, has_changed, error } =
                            engine.step(machine, scratch, input, context, env);
                        if has_changed || input.is_beginning() {
                            plan(place, acted, engine.wake(machine, now));
                        }
                        if error.is_some() || !G::life_mut(machine).is_running() {
                            let end = (
                                engine.life(machine).status(),
                                engine.broken_invariant(machine),
                                engine.labels(),
                            );
                            let key = roster.header.key(first + place);
                            sink.output.report(key, end, error, &cursor.trail);
                        }
                    }
                    place = sequence.after(place);
                }
            },
        ) {
            output.report_panic(roster.header.key(first + cursor.place.get()), error);
            start = sequence.after(cursor.place.get());
        }
    }
}
