//! Stepping a pool's machines.

use fsm_core::{CellKind, Input, Observer};

use super::bitmap::ones;
use super::desk::{Desk, Sender};
use super::engine::{Engine, Fits};
use super::groups::Groups;
use super::header::Header;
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
        for block in self.visit.slots.schedule.blocks() {
            let mut words = self.visit.slots.schedule.words(block).peekable();
            if words.peek().is_none() {
                continue;
            }
            self.sort(words, groups);
            for places in groups.iter() {
                self.tick_each(
                    places.iter().map(|&place| block + u32::from(place)),
                    is_observed,
                    context,
                );
            }
        }
    }

    fn wake_sleepers(&mut self) {
        let Visit { slots: Slots { schedule, suspended, .. }, desk, .. } = &mut self.visit;
        schedule.advance(desk.now, |slot| {
            let machine =
                self.machines[slot as usize].as_ref().filter(|_| !suspended.contains(slot));
            machine
                .is_some_and(|machine| self.engine.wake(machine, desk.now - 1).ticks() == Some(1))
        });
    }

    fn sort(&self, words: impl Iterator<Item = u32>, groups: &mut Groups) {
        groups.sort(self.machines.len(), |sorter| {
            for first in words {
                for slot in ones(self.visit.slots.schedule.awake(first)).map(|place| first + place)
                {
                    if let Some(machine) = &self.machines[slot as usize] {
                        sorter.add(slot, self.engine.cell(machine, CellKind::Lane, 0));
                    }
                }
            }
        });
    }

    #[inline]
    fn tick_each(
        &mut self,
        slots: impl Iterator<Item = u32>,
        is_observed: bool,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        if is_observed {
            return slots.for_each(|slot| _ = self.serve(slot, Input::Tick, context));
        }
        let Visit { header, slots: own, desk } = &mut self.visit;
        let now = desk.now;
        for slot in slots {
            let Some(machine) = &mut self.machines[slot as usize] else { continue };
            let sender = Sender {
                requests: &mut desk.requests,
                names: &desk.names,
                record: own.record(slot),
            };
            let outcome = tick_one(self.engine, machine, self.scratch, sender, now, context);
            conclude::<F, E, G>(
                self.engine,
                machine,
                slot,
                now,
                outcome,
                &mut Visit { header, slots: own, desk },
            );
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
        let outcome = Outcome { acted: (acted || is_new) && !is_suspended, error };
        conclude::<F, E, G>(self.engine, machine, slot, now, outcome, &mut self.visit);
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

/// Reports what went wrong in a step, and plans the next if the machine has changed.
#[inline]
fn conclude<F: Context + ?Sized, E: Entity, G: Engine<F, E>>(
    engine: &G,
    machine: &G::Machine,
    slot: u32,
    now: u64,
    Outcome { acted, error }: Outcome<crate::HookError>,
    Visit { header, slots, desk }: &mut Visit<'_, E>,
) {
    let status = G::status(machine);
    if acted {
        slots.schedule.plan(slot, now, engine.wake(machine, now));
    }
    if error.is_some() || !status.is_running() {
        desk.report(header.key(slot), slots.record(slot), status, error);
    }
}
