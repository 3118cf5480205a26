//! What a call into a pool does whatever its engine. It stands apart so that it is not compiled again for each machine.

use std::ops::Range;

use fsm_core::Seen;
use fsm_machine::{EntityKey, Fits, Labels};

use super::batch::Batch;
use super::header::Header;
use super::observers::Subject;
use super::plan::Counting;
use super::schedule::Schedule;
use super::sequence::Only;
use super::slots::Slots;
use super::stepper::Step;
use super::tick_state::{Roster, TickState};

/// All of a pool but its machines, for the length of one call.
pub(crate) struct PoolCall<'a, E> {
    pub(crate) header: &'a Header,
    pub(crate) slots: &'a mut Slots<E>,
    pub(crate) tick_state: &'a mut TickState<E>,
}

impl<E: EntityKey> PoolCall<'_, E> {
    #[inline]
    pub(crate) fn reborrow(&mut self) -> PoolCall<'_, E> {
        PoolCall { header: self.header, slots: self.slots, tick_state: self.tick_state }
    }

    /// A batch of the slots from `first` on, none of which is suspended.
    #[inline]
    pub(crate) fn batch(&mut self, first: u32) -> (Batch<'_, E>, &mut Schedule) {
        let Slots { records, schedule, .. } = self.slots;
        let &mut TickState { ref names, ref families, ref mut output, now, .. } = self.tick_state;
        let (roster, records) =
            (Roster { header: self.header, names, families }, &records[first as usize..]);
        (Batch { roster, now, first, records, output }, schedule)
    }

    /// Whether a machine is neither observed nor suspended.
    #[inline]
    pub(crate) fn is_plain(&self, slot: u32) -> bool {
        !(self.tick_state.observers.are_listening() || self.slots.suspended.contains(slot))
    }

    /// Steps the machines from a slot on, all of which are [plain](Self::is_plain). Tells how many acted.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn serve_plain(
        mut self,
        stepper: &mut (impl Step<Entity: Fits<E>> + ?Sized),
        start: u32,
    ) -> usize {
        let (batch, schedule) = self.batch(0);
        let mut plan = Counting { schedule, now: batch.now, count: 0 };
        batch.run(stepper, None, &(start..), &mut plan);
        let count = plan.count;
        self.take_reports();
        count
    }

    /// The same for any machines, one at a time.
    #[inline(never)]
    pub(crate) fn serve<X: Fits<E>>(
        mut self,
        stepper: &mut dyn Step<Entity = X>,
        slots: Range<u32>,
        labels: &dyn Labels,
        is_beginning: bool,
    ) -> usize {
        let mut count = 0;
        for slot in slots {
            count += usize::from(self.serve_one(stepper, slot, labels, is_beginning));
        }
        count
    }

    fn serve_one<X: Fits<E>>(
        &mut self,
        stepper: &mut dyn Step<Entity = X>,
        slot: u32,
        labels: &dyn Labels,
        is_beginning: bool,
    ) -> bool {
        let (header, tick) = (self.header, self.tick_state.now);
        let (is_suspended, now) =
            (self.slots.suspended.contains(slot), self.slots.time(slot, tick));
        let TickState { names, families, observers, output, .. } = &mut *self.tick_state;
        let (record, names) = (self.slots.record(slot), &*names);
        let subject = move || Subject { header, slot, record, names, labels, tick };
        if is_beginning {
            observers.note_start(&subject());
        }
        let is_observed = observers.are_listening();
        let mut observe = |seen: Seen<'_>| observers.hear(&subject(), now, seen);
        let (roster, mut change) = (Roster { header, names, families }, None);
        let batch = Batch { roster, now, first: 0, records: &self.slots.records, output };
        let observer = is_observed.then_some(&mut observe as _);
        batch.run(stepper, observer, &Only(slot), &mut change);
        if let Some((_, wake)) = change.filter(|_| !is_suspended) {
            self.slots.schedule.plan(slot, now, wake);
        }
        self.take_reports();
        change.is_some_and(|(acted, _)| acted)
    }

    /// Acts on what the pool's machines have reported.
    #[inline]
    pub(crate) fn take_reports(&mut self) {
        if !self.tick_state.output.reports.is_empty() {
            self.tick_state.take_reports(self.header, &self.slots.records);
        }
    }
}
