//! Stepping a pool's machines.

use std::hint::black_box;

use fsm_core::{Cells, Input, Seen};

use super::bitmap::ones;
use super::block::{Bench, Block, Tray};
use super::desk::{Cursor, Desk, Sender};
use super::engine::Engine;
use super::groups::Group;
use super::header::Header;
use super::observers::Subject;
use super::report::{Report, catch};
use super::schedule::BLOCK;
use super::slots::Slots;
use crate::machine::Outcome;
use crate::{Context, EntityKey, Lent};

/// All of a pool but its machines, for the length of one call.
pub(super) struct Visit<'a, E> {
    pub(super) header: &'a Header,
    pub(super) slots: &'a mut Slots<E>,
    pub(super) desk: &'a mut Desk<E>,
}

impl<E: EntityKey> Visit<'_, E> {
    /// Carries out what ticking a block has left.
    #[inline]
    pub(super) fn clear_tray(&mut self, Tray { requests, sleepers, reports }: &mut Tray<E>) {
        let Self { header, slots, desk } = self;
        for &(slot, ticks) in &*sleepers {
            slots.schedule.sleep(slot, desk.now, ticks);
        }
        sleepers.clear();
        if !requests.is_empty() || !reports.is_empty() {
            desk.requests.append(requests);
            for (slot, report) in reports.drain(..) {
                desk.report(header.key(slot), slots.record(slot), report);
            }
        }
    }
}

/// A whole pool, for the length of one call.
pub(super) struct Stepper<'a, F: Context + ?Sized, E, G: Engine<F, E>> {
    pub(super) engine: &'a G,
    pub(super) machines: &'a mut [Option<G::Machine>],
    pub(super) scratch: &'a mut G::Scratch,
    pub(super) visit: Visit<'a, E>,
}

impl<F: Context + ?Sized, E: EntityKey, G: Engine<F, E>> Stepper<'_, F, E, G> {
    /// Serves the machines that are awake, block by block: by state, and then by slot.
    pub(super) fn tick(
        mut self,
        Bench { groups, tray }: &mut Bench<E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        self.wake_sleepers();
        let (is_observed, mut from) = (self.visit.desk.observers.are_listening(), 0);
        while let Some(first) = self.visit.slots.schedule.next_block(from) {
            let Visit { slots, desk: Desk { names, now, .. }, .. } = &self.visit;
            let machines = &mut self.machines[first as usize..];
            let mut block = Block { engine: self.engine, slots, names, now: *now, first, machines };
            if is_observed {
                block.sort(groups, None);
                groups.take(|group| self.serve_group(first, group, context));
            } else {
                block.tick(groups, self.scratch, tray, context);
                self.visit.clear_tray(tray);
            }
            from = first + BLOCK;
        }
    }

    /// Where nobody can tell the difference, a machine that only waited moves on here and now.
    #[inline(never)]
    pub(super) fn wake_sleepers(&mut self) {
        let Visit { slots: Slots { schedule, suspended, .. }, desk, .. } = &mut self.visit;
        let (engine, machines, now) = (self.engine, &mut *self.machines, desk.now);
        let may_hop = !schedule.has_turns() && !desk.observers.are_listening();
        let mut expired = schedule.expire(now);
        // They lie all over memory. Touching them first, with no branch between, fetches many at once.
        black_box(expired.iter().filter(|&&slot| machines[slot as usize].is_some()).count());
        let has_waited =
            |machine: &G::Machine, wait| engine.cells(machine).clock(0).elapsed(now) >= wait;
        expired.retain(|&slot| {
            let machine = machines[slot as usize].as_ref().filter(|_| !suspended.contains(slot));
            let Some(machine) = machine else { return false };
            let is_due = match engine.hop_wait(machine) {
                Some(2..) if may_hop => return true,
                Some(wait) => has_waited(machine, wait),
                None => engine.wake(machine, now - 1).ticks() == Some(1),
            };
            if is_due {
                schedule.wake(slot);
            }
            false
        });
        for &slot in &expired {
            if let Some(machine) = &mut machines[slot as usize]
                && engine.hop_wait(machine).is_some_and(|wait| has_waited(machine, wait))
            {
                engine.hop(machine, now);
                let ticks = engine.hop_wait(machine).or_else(|| engine.wake(machine, now).ticks());
                schedule.sleep(slot, now, ticks);
            }
        }
        schedule.recycle(expired);
    }

    fn serve_group(&mut self, first: u32, group: &Group, context: &mut Lent<'_, '_, '_, F>) {
        for (word, places) in group.words() {
            for place in ones(places) {
                self.serve(first + 64 * word + place, Input::Tick, context);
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
        let (labels, names, tick) = (self.engine.labels(), &desk.names, desk.now);
        let subject = Subject { header, slot, record, names, labels, tick };
        let is_new = matches!(input, Input::Start | Input::Placed(_));
        if is_new {
            desk.observers.hear_of_start(&subject);
            if slots.schedule.has_turns() {
                G::leave_proof(machine);
            }
        }
        let mut observe = |seen: Seen<'_>| desk.observers.hear(&subject, now, seen);
        let (cursor, records) = (&Cursor::default(), std::slice::from_ref(record));
        let mut sender =
            Sender { requests: &mut desk.requests, names: &desk.names, records, cursor };
        let link = sender.link(now, is_observed.then_some(&mut observe));
        let outcome = catch(|| self.engine.step(machine, self.scratch, input, context, link));
        let (acted, report) = match outcome {
            Ok(Outcome { acted, error }) => {
                (acted, Report::of((self.engine, machine), error, &cursor.trail))
            }
            Err(error) => (false, Some(Report::fatal(error))),
        };
        if (acted || is_new) && !is_suspended && !report.as_ref().is_some_and(|it| it.has_stopped) {
            slots.schedule.plan(slot, now, self.engine.wake(machine, now));
        }
        if let Some(report) = report {
            desk.report(header.key(slot), slots.record(slot), report);
        }
        acted
    }
}
