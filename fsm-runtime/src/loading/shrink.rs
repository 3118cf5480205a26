//! Giving back the room that an old version's machines have left.
//!
//! New machines go to the new version's pool, so a retired pool's vacant slots would stay vacant until its last machine stops.

use fsm_machine::{Context, EntityKey};

use crate::registry::directory::Directory;
use crate::registry::entry::Entry;
use crate::scheduler::record::Record;
use crate::scheduler::slot_numbers::SlotNumbers;
use crate::scheduler::slots::Slots;
use crate::scheduler::tick_state::TickState;

/// A retired pool shrinks when it has this many slots for each machine, so each slot's share of the work is constant.
const SLOTS_PER_MACHINE: usize = 4;

impl<F: Context + ?Sized, E: EntityKey> Entry<F, E> {
    /// Drops a retired pool's vacant slots, if they are most of it. No `Key` to it may be held, except by the directory.
    #[inline]
    pub(crate) fn shrink_if_sparse(
        &mut self,
        directory: &mut Directory<E>,
        tick_state: &TickState<E>,
        last_tick: u64,
    ) {
        // Blocks have a say in the order of service, and version 1 recorded with those that a pool began with.
        if self.header.is_retired
            && self.slots.records.len() >= SLOTS_PER_MACHINE * self.slots.len()
            && !tick_state.observers.replays_first_lane_order()
        {
            self.shrink(directory, last_tick);
        }
    }

    #[cold]
    fn shrink(&mut self, directory: &mut Directory<E>, last_tick: u64) {
        let Some(pool) = self.loaded_mut() else { return };
        pool.drop_vacant();
        let Self { header, slots, .. } = self;
        for (to, from) in (0..).zip(slots.occupied()) {
            directory.remove(header.key(from), slots.record(from));
            directory.insert(header.key(to), slots.record(from));
        }
        let vacant = u32::try_from(slots.records.len() - slots.len()).unwrap_or(u32::MAX);
        let dropped = header.numbers.dropped().saturating_add(vacant);
        let numbers =
            SlotNumbers::new(&mut slots.occupied().map(|it| header.numbers.of(it)), dropped);
        header.numbers = numbers;
        slots.drop_vacant();
        self.reschedule(last_tick);
    }
}

impl<E> Slots<E> {
    /// The others move up. Every machine has to be planned again.
    fn drop_vacant(&mut self) {
        let mut kept = Self { len: self.len, schedule: self.schedule.emptied(), ..Self::default() };
        for (to, from) in (0..).zip(self.occupied()) {
            kept.suspended.set(to, self.suspended.contains(from));
            kept.schedule.make_room(to);
        }
        self.records.retain(Record::is_in_use);
        self.records.shrink_to_fit();
        *self = Self { records: std::mem::take(&mut self.records), ..kept };
    }
}
