//! Stepping a pool's machines.

use std::hint::black_box;

use fsm_core::{Input, Observer};

use super::bitmap::ones;
use super::desk::{Desk, Sender};
use super::engine::{Engine, Fits};
use super::groups::{Group, Groups};
use super::header::Header;
use super::schedule::BLOCK;
use super::slots::Slots;
use crate::caller::Link;
use crate::machine::Outcome;
use crate::{Context, Entity, Lent};

/// All of a pool but its machines, for the length of one call.
pub(super) struct Visit<'a, E> {
    pub(super) header: &'a Header,
    pub(super) slots: &'a mut Slots<E>,
    pub(super) desk: &'a mut Desk<E>,
}

/// A whole pool, for the length of one call.
pub(super) struct Stepper<'a, F: Context + ?Sized, E, G: Engine<F, E>> {
    pub(super) engine: &'a G,
    pub(super) machines: &'a mut [Option<G::Machine>],
    pub(super) scratch: &'a mut G::Scratch,
    pub(super) visit: Visit<'a, E>,
}

impl<F: Context + ?Sized, E: Entity, G: Engine<F, E>> Stepper<'_, F, E, G> {
    /// Serves the machines that are awake, block by block: by state, and then by slot.
    pub(super) fn tick(mut self, groups: &mut Groups, context: &mut Lent<'_, '_, '_, F>) {
        self.wake_sleepers();
        let is_observed = self.visit.desk.observers.are_listening();
        let mut from = 0;
        while let Some(block) = self.visit.slots.schedule.next_block(from) {
            self.sort(block, groups);
            groups.take(|group| {
                if is_observed {
                    let slots = group.drain().flat_map(|(word, places)| {
                        ones(places).map(move |place| block + 64 * word + place)
                    });
                    slots.for_each(|slot| _ = self.serve(slot, Input::Tick, context));
                } else {
                    self.tick_group(block, group, context);
                }
            });
            from = block + BLOCK;
        }
    }

    #[inline(never)]
    fn wake_sleepers(&mut self) {
        let Visit { slots: Slots { schedule, suspended, .. }, desk, .. } = &mut self.visit;
        let (expired, machine) =
            (schedule.expire(desk.now), |slot: u32| self.machines[slot as usize].as_ref());
        // They lie all over memory. Touching them first, with no branch between, fetches many at once.
        black_box(expired.iter().filter(|&&slot| machine(slot).is_some()).count());
        expired.retain(|&slot| {
            let machine = machine(slot).filter(|_| !suspended.contains(slot));
            machine
                .is_some_and(|machine| self.engine.wake(machine, desk.now - 1).ticks() == Some(1))
        });
        schedule.wake_expired();
    }

    #[inline]
    fn sort(&self, block: u32, groups: &mut Groups) {
        let state = |machine: &Option<G::Machine>| {
            machine.as_ref().map_or(0, |machine| self.engine.group(machine))
        };
        for (word, awake) in self.visit.slots.schedule.awake_in(block) {
            groups.add(word, awake, &self.machines[(block + 64 * word) as usize..], state);
        }
    }

    #[inline(never)]
    fn tick_group(&mut self, block: u32, group: &mut Group, context: &mut Lent<'_, '_, '_, F>) {
        let Visit { header, slots: Slots { records, schedule, .. }, desk } = &mut self.visit;
        let (engine, machines, scratch) = (self.engine, &mut *self.machines, &mut *self.scratch);
        let (records, now) = (&records[..machines.len()], desk.now);
        for (word, places) in group.drain() {
            for slot in ones(places).map(|place| block + 64 * word + place) {
                let (Some(machine), record) =
                    (&mut machines[slot as usize], &records[slot as usize])
                else {
                    continue;
                };
                let sender = Sender { requests: &mut desk.requests, names: &desk.names, record };
                let Outcome { acted, error } =
                    tick_one(engine, machine, scratch, sender, now, context);
                let status = G::status(machine);
                if acted
                    && let ticks = engine.wake(machine, now).ticks()
                    && ticks != Some(1)
                {
                    schedule.sleep(slot, now, ticks);
                }
                if error.is_some() || !status.is_running() {
                    desk.report(header.key(slot), record, status, error);
                }
            }
        }
    }

    /// Steps one machine, and tells whether it acted. A suspended one hears no tick or signal.
    #[inline(never)]
    pub(super) fn serve(
        &mut self,
        slot: u32,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> bool {
        let Visit { header, slots, desk } = &mut self.visit;
        let is_suspended = slots.suspended.contains(slot);
        let is_heard = !is_suspended || matches!(input, Input::Cancel | Input::Placed(_));
        let Some(machine) = self.machines[slot as usize].as_mut().filter(|_| is_heard) else {
            return false;
        };
        let (record, now, is_observed) =
            (slots.record(slot), slots.time(slot, desk.now), desk.observers.are_listening());
        let mut observe = |taken| {
            let transition = self.engine.labels().describe(taken);
            desk.observers.tell(&header.observation(
                slot,
                record,
                &desk.names,
                desk.now,
                transition,
            ));
        };
        let mut sender = Sender { requests: &mut desk.requests, names: &desk.names, record };
        let link = link(&mut sender, now, is_observed.then_some(&mut observe));
        let is_new = matches!(input, Input::Start | Input::Placed(_));
        let Outcome { acted, error } =
            self.engine.step(machine, self.scratch, input, context, link);
        if (acted || is_new) && !is_suspended {
            slots.schedule.plan(slot, now, self.engine.wake(machine, now));
        }
        desk.report(header.key(slot), slots.record(slot), G::status(machine), error);
        acted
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
) -> Outcome<crate::HookError> {
    engine.step(machine, scratch, Input::Tick, context, link(&mut sender, now, None))
}

#[inline]
fn link<'a, E: Entity, X: Fits<E>>(
    sender: &'a mut Sender<'_, E>,
    now: u64,
    observer: Observer<'a>,
) -> Link<'a, X> {
    Link {
        now,
        entity: sender.record.entity.as_ref().and_then(X::from_runtime),
        post: sender,
        observer,
    }
}
