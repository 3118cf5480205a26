//! Ticking one block of a pool. It changes nothing but its own machines and a tray, so blocks can
//! tick on different threads.

use fsm_core::{CellKind, Cells};

use super::bitmap::ones;
use super::desk::{Cursor, Letter, Sender};
use super::engine::{Engine, Fits};
use super::groups::{Group, Groups};
use super::names::Names;
use super::report::{Report, catch};
use super::slots::{Record, Slots};
use crate::machine::Outcome;
use crate::{Context, EntityKey, Lent};

/// What ticking a block leaves for the pool to carry out, each list in the order of service.
pub(super) struct Tray<E> {
    pub(super) requests: Vec<Letter<E>>,
    /// The slots that can sleep, and for how many ticks.
    pub(super) sleepers: Vec<(u32, Option<u64>)>,
    /// The slots whose machines have stopped, or whose actions failed.
    pub(super) reports: Vec<(u32, Report<E>)>,
}

impl<E> Default for Tray<E> {
    fn default() -> Self {
        Self { requests: Vec::new(), sleepers: Vec::new(), reports: Vec::new() }
    }
}

/// What a thread needs to tick blocks, which is kept from one tick to the next.
pub(super) struct Bench<E> {
    pub(super) groups: Groups,
    pub(super) tray: Tray<E>,
}

impl<E> Default for Bench<E> {
    fn default() -> Self {
        Self { groups: Groups::default(), tray: Tray::default() }
    }
}

pub(super) struct Block<'a, F: Context + ?Sized, E, G: Engine<F, E>> {
    pub(super) engine: &'a G,
    pub(super) slots: &'a Slots<E>,
    pub(super) names: &'a Names,
    pub(super) now: u64,
    pub(super) first: u32,
    /// The machines from the slot `first` on.
    pub(super) machines: &'a mut [Option<G::Machine>],
}

impl<F: Context + ?Sized, E: EntityKey, G: Engine<F, E>> Block<'_, F, E, G> {
    /// Groups the machines that are awake and whose turn it is. With a tray, those that can hop do.
    #[inline]
    pub(super) fn sort(&mut self, groups: &mut Groups, mut tray: Option<&mut Tray<E>>) {
        let Self { engine, slots, now, first, .. } = *self;
        let state = |machine: &Option<G::Machine>| {
            let lane = machine.as_ref().map_or(1, |it| engine.cells(it).get(CellKind::Lane, 0));
            lane.wrapping_sub(1).to_le_bytes()[0]
        };
        for (word, mut due) in slots.schedule.due_in(first, now) {
            if let Some(tray) = tray.as_mut().filter(|_| engine.has_hops()) {
                due = self.hop(64 * word, due, tray);
            }
            groups.add(word, due, &self.machines[64 * word as usize..], state);
        }
    }

    /// Moves on those of 64 machines that only waited, and tells which are left. Being awake, they
    /// are due.
    #[inline]
    fn hop(&mut self, from: u32, due: u64, tray: &mut Tray<E>) -> u64 {
        let Self { engine, now, first, .. } = *self;
        let (machines, mut left) = (&mut self.machines[from as usize..], 0);
        let mut hop = |place: u32, machine: &mut Option<G::Machine>| {
            let Some(machine) = machine else { return };
            if !engine.hop(machine, now) {
                return left |= 1 << place;
            }
            let ticks = engine.hop_wait(machine);
            if ticks != Some(1)
                && let ticks = ticks.or_else(|| engine.wake(machine, now).ticks())
                && ticks != Some(1)
            {
                tray.sleepers.push((first + from + place, ticks));
            }
        };
        match machines.first_chunk_mut::<64>().filter(|_| due == u64::MAX) {
            Some(all) => (0..).zip(all).for_each(|(place, machine)| hop(place, machine)),
            None => ones(due).for_each(|place| hop(place, &mut machines[place as usize])),
        }
        left
    }

    /// Panics are caught for a whole group, which costs nothing until there is one.
    pub(super) fn tick(
        &mut self,
        groups: &mut Groups,
        scratch: &mut G::Scratch,
        tray: &mut Tray<E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        self.sort(groups, Some(tray));
        let cursor = &Cursor::default();
        groups.take(|group| {
            while let Err(error) = catch(|| self.tick_group(group, cursor, scratch, tray, context))
            {
                tray.reports.push((self.first + cursor.place.get(), Report::fatal(error)));
                group.remove_through(cursor.place.get());
            }
        });
    }

    /// One copy serves both kinds of tick, so that the step has one caller and is inlined.
    #[inline(never)]
    fn tick_group(
        &mut self,
        group: &Group,
        cursor: &Cursor,
        scratch: &mut G::Scratch,
        tray: &mut Tray<E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        let Self { engine, names, now, first, .. } = *self;
        let machines = &mut *self.machines;
        let records = &self.slots.records[first as usize..][..machines.len()];
        let mut sender = Sender { requests: &mut tray.requests, names, records, cursor };
        let mut tick = engine.ticker(scratch, context, sender.link(now, None));
        for (word, places) in group.words() {
            for place in ones(places).map(|place| 64 * word + place) {
                let Some(machine) = &mut machines[place as usize] else { continue };
                let record: &Record<E> = &records[place as usize];
                cursor.place.set(place);
                let Outcome { acted, error } =
                    tick(machine, record.entity.as_ref().and_then(Fits::from_runtime));
                if acted
                    && let ticks = engine.wake(machine, now).ticks()
                    && ticks != Some(1)
                {
                    tray.sleepers.push((first + place, ticks));
                }
                if let Some(report) = Report::of((engine, machine), error, &cursor.trail) {
                    tray.reports.push((first + place, report));
                }
            }
        }
    }
}
