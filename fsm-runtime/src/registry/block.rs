//! Ticking one block of a pool. It changes nothing but its own machines and a tray, so blocks can
//! tick on different threads.

use fsm_core::{Input, Status};

use super::bitmap::ones;
use super::desk::{Letter, Sender};
use super::engine::Engine;
use super::groups::{Group, Groups};
use super::names::Names;
use super::slots::{Record, Slots};
use crate::machine::Outcome;
use crate::{Context, Entity, HookError, Lent};

/// What ticking a block leaves for the pool to carry out, each list in the order of service.
pub(super) struct Tray<E> {
    pub(super) requests: Vec<Letter<E>>,
    /// The slots that can sleep, and for how many ticks.
    pub(super) sleepers: Vec<(u32, Option<u64>)>,
    /// The slots whose machines have stopped, or whose actions failed.
    pub(super) reports: Vec<(u32, Status, Option<HookError>)>,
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

impl<F: Context + ?Sized, E: Entity, G: Engine<F, E>> Block<'_, F, E, G> {
    /// Groups the machines that are awake and whose turn it is.
    #[inline]
    pub(super) fn sort(&self, groups: &mut Groups) {
        let state = |machine: &Option<G::Machine>| {
            machine.as_ref().map_or(0, |machine| self.engine.group(machine))
        };
        for (word, due) in self.slots.schedule.due_in(self.first, self.now) {
            groups.add(word, due, &self.machines[64 * word as usize..], state);
        }
    }

    /// One copy serves both kinds of tick, so that the step has one caller and is inlined.
    #[inline(never)]
    pub(super) fn tick(
        &mut self,
        groups: &mut Groups,
        scratch: &mut G::Scratch,
        tray: &mut Tray<E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        self.sort(groups);
        groups.take(|group| self.tick_group(group, scratch, tray, context));
    }

    #[inline]
    fn tick_group(
        &mut self,
        group: &mut Group,
        scratch: &mut G::Scratch,
        tray: &mut Tray<E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        let Self { engine, names, now, first, .. } = *self;
        let machines = &mut *self.machines;
        let records = &self.slots.records[first as usize..][..machines.len()];
        for (word, places) in group.drain() {
            for place in ones(places).map(|place| 64 * word + place) {
                let Some(machine) = &mut machines[place as usize] else { continue };
                let record: &Record<E> = &records[place as usize];
                let sender = Sender { requests: &mut tray.requests, names, record };
                let Outcome { acted, error } =
                    tick_one(engine, machine, scratch, sender, now, context);
                let status = G::status(machine);
                if acted
                    && let ticks = engine.wake(machine, now).ticks()
                    && ticks != Some(1)
                {
                    tray.sleepers.push((first + place, ticks));
                }
                if error.is_some() || !status.is_running() {
                    tray.reports.push((first + place, status, error));
                }
            }
        }
    }
}

/// This is a function of its own so that it is optimised before it is inlined into a loop. Only
/// there can the compiler see that hooks which raise nothing need no frame in memory.
#[inline]
fn tick_one<F: Context + ?Sized, E: Entity, G: Engine<F, E>>(
    engine: &G,
    machine: &mut G::Machine,
    scratch: &mut G::Scratch,
    mut sender: Sender<'_, E>,
    now: u64,
    context: &mut Lent<'_, '_, '_, F>,
) -> Outcome<HookError> {
    engine.step(machine, scratch, Input::Tick, context, sender.link(now, None))
}
