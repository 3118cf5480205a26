//! Ticking one block of a pool. It changes nothing but its own machines and its output, so blocks can
//! tick on different threads.

use std::marker::PhantomData;

use fsm_core::CellKind;
use fsm_machine::drive::RunsWith;
use fsm_machine::{Context, EntityKey, Fits, Lent, Outcome};

use super::bitmap::ones;
use super::groups::{Group, Groups};
use super::names::Names;
use super::report::{Report, catch};
use super::slots::{Record, Slots};
use super::tick_state::{Cursor, QueuedRequest, RequestSender};

/// What ticking a block leaves for the pool to carry out, each list in the order of service.
pub(crate) struct BlockOutput<E> {
    pub(crate) requests: Vec<QueuedRequest<E>>,
    /// The slots that can sleep, and for how many ticks.
    pub(crate) sleepers: Vec<(u32, Option<u64>)>,
    /// The slots whose machines have stopped, or whose actions failed.
    pub(crate) reports: Vec<(u32, Report<E>)>,
}

impl<E> Default for BlockOutput<E> {
    fn default() -> Self {
        Self { requests: Vec::new(), sleepers: Vec::new(), reports: Vec::new() }
    }
}

/// What a thread needs to tick blocks, which is kept from one tick to the next.
pub(crate) struct TickScratch<E> {
    pub(crate) groups: Groups,
    pub(crate) output: BlockOutput<E>,
}

impl<E> Default for TickScratch<E> {
    fn default() -> Self {
        Self { groups: Groups::default(), output: BlockOutput::default() }
    }
}

pub(crate) struct Block<'a, F: Context + ?Sized, E, G: RunsWith<F, E>> {
    pub(crate) types: PhantomData<fn(&F, E)>,
    pub(crate) engine: &'a G,
    pub(crate) slots: &'a Slots<E>,
    pub(crate) names: &'a Names,
    pub(crate) now: u64,
    pub(crate) first: u32,
    /// The machines from the slot `first` on.
    pub(crate) machines: &'a mut [Option<G::Machine>],
}

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> Block<'_, F, E, G> {
    /// Groups the machines that are awake and whose turn it is.
    #[inline]
    pub(crate) fn sort(&self, groups: &mut Groups) {
        let Self { engine, slots, now, first, .. } = *self;
        let state = |machine: &Option<G::Machine>| {
            let lane = machine.as_ref().map_or(1, |it| engine.cell(it, CellKind::Lane, 0));
            lane.wrapping_sub(1).to_le_bytes()[0]
        };
        for (word, due) in slots.schedule.due_in(first, now) {
            groups.add(word, due, &self.machines[64 * word as usize..], state);
        }
    }

    /// Panics are caught for a whole group, which costs nothing until there is one.
    pub(crate) fn tick(
        &mut self,
        groups: &mut Groups,
        scratch: &mut G::Scratch,
        output: &mut BlockOutput<E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        self.sort(groups);
        let cursor = &Cursor::default();
        groups.take(|group| {
            while let Err(error) =
                catch(|| self.tick_group(group, cursor, scratch, output, context))
            {
                output.reports.push((self.first + cursor.place.get(), Report::fatal(error)));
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
        output: &mut BlockOutput<E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        let Self { engine, names, now, first, .. } = *self;
        let machines = &mut *self.machines;
        let records = &self.slots.records[first as usize..][..machines.len()];
        let mut sender = RequestSender { requests: &mut output.requests, names, records, cursor };
        let mut tick = engine.ticker(scratch, context, sender.env(now, None));
        for (word, places) in group.words() {
            for place in ones(places).map(|place| 64 * word + place) {
                let Some(machine) = &mut machines[place as usize] else { continue };
                let record: &Record<E> = &records[place as usize];
                cursor.place.set(place);
                let Outcome { acted, error } =
                    tick(machine, record.entity.as_ref().and_then(Fits::from_owner));
                if acted
                    && let ticks = engine.wake(machine, now).ticks()
                    && ticks != Some(1)
                {
                    output.sleepers.push((first + place, ticks));
                }
                if let Some(report) = Report::of((engine, machine), error, &cursor.trail) {
                    output.reports.push((first + place, report));
                }
            }
        }
    }
}
