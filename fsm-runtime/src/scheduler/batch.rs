//! A batch: machines of one pool that are given the same input, one after another. Every step in a runtime is taken here.

use std::hint::black_box;
use std::ops::Range;

use fsm_core::{Observer, Time};
use fsm_machine::{CallEnv, EntityKey, Fits};

use super::order::Order;
use super::plan::Plan;
use super::record::Record;
use super::report::catch_inlined;
use super::schedule::BatchSchedule;
use super::sequence::Sequence;
use super::stepper::Step;
use super::tick_state::{Cursor, Output, RequestSender, Roster};

/// All that some of a pool's machines need for a step. They change nothing else but themselves, so several batches can run at once.
pub(crate) struct Batch<'a, E> {
    pub(crate) roster: Roster<'a>,
    pub(crate) now: u64,
    /// The slot of the first machine, and of the first of `records`. A place is an index from there.
    pub(crate) first: u32,
    pub(crate) records: &'a [Record<E>],
    pub(crate) output: &'a mut Output<E>,
}

impl<E: EntityKey> Batch<'_, E> {
    /// The slots that a tick's batch can reach, in a pool that has `count`.
    #[inline]
    pub(crate) fn span(&self, count: usize) -> Range<usize> {
        self.first as usize..count.min(self.first as usize + Order::PLACES)
    }

    /// Steps the machines that are due. They fall into that many `groups`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn tick<S: Step<Entity: Fits<E>> + ?Sized>(
        self,
        stepper: &mut S,
        groups: u16,
        schedule: &mut BatchSchedule<'_>,
        order: &mut Order,
    ) {
        let records = &self.records[..stepper.places()];
        order.sort(schedule, groups, |place| {
            let group = stepper.group(place)?;
            if size_of::<S::Entity>() > 0 {
                // Its hooks will ask for its entity. In the order of the slots, memory delivers those far sooner.
                black_box(records[place as usize].entity().is_some());
            }
            Some(group)
        });
        self.run(stepper, None, order, schedule);
    }

    /// Steps the machines in turn.
    ///
    /// Panics are caught for all together, which costs nothing until there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn run<S: Step<Entity: Fits<E>> + ?Sized>(
        self,
        stepper: &mut S,
        mut observer: Observer<'_>,
        sequence: &dyn Sequence,
        plan: &mut dyn Plan,
    ) {
        let (Self { roster, now, first, records, output }, cursor) = (self, &Cursor::default());
        cursor.has_children.set(roster.families.has_owner_in(roster.header.id));
        let mut start = sequence.first();
        while let Err(error) = catch_inlined(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || {
                let records = &records[..stepper.places()];
                let sink = &mut RequestSender { output, roster, first, records, cursor };
                let mut place = start;
                while let Some(record) = records.get(place as usize) {
                    cursor.place.set(place);
                    let env = CallEnv {
                        time: Time { now, may_be_due: sequence.may_be_due(place) },
                        entity: record.entity_as(),
                        sink,
                        has_children: &cursor.has_children,
                        listeners: cursor.listeners(&mut observer),
                    };
                    if let Some(incident) = stepper.step(place, env, plan) {
                        let key = roster.header.key(first + place);
                        sink.output.report(key, incident, &cursor.trail);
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
