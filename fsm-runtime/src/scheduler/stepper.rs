//! Stepping a pool's machines.

use std::marker::PhantomData;

use std::hint::black_box;

use fsm_core::{Input, Seen};
use fsm_machine::drive::RunsWith;
use fsm_machine::{Context, EntityKey, Lent, Outcome};

use super::bitmap::ones;
use super::block::{Block, BlockOutput, TickScratch};
use super::groups::Group;
use super::header::Header;
use super::observers::Subject;
use super::report::{Report, catch};
use super::schedule::BLOCK;
use super::slots::Slots;
use super::tick_state::{Cursor, RequestSender, TickState};

/// All of a pool but its machines, for the length of one call.
pub(crate) struct PoolCall<'a, E> {
    pub(crate) header: &'a Header,
    pub(crate) slots: &'a mut Slots<E>,
    pub(crate) tick_state: &'a mut TickState<E>,
}

impl<E: EntityKey> PoolCall<'_, E> {
    /// Carries out what ticking a block has left.
    #[inline]
    pub(crate) fn apply(
        &mut self,
        BlockOutput { requests, sleepers, reports }: &mut BlockOutput<E>,
    ) {
        let Self { header, slots, tick_state } = self;
        for &(slot, ticks) in &*sleepers {
            slots.schedule.sleep(slot, tick_state.now, ticks);
        }
        sleepers.clear();
        if !requests.is_empty() || !reports.is_empty() {
            tick_state.requests.append(requests);
            for (slot, report) in reports.drain(..) {
                tick_state.report(header.key(slot), slots.record(slot), report);
            }
        }
    }
}

/// A whole pool, for the length of one call.
pub(crate) struct Stepper<'a, F: Context + ?Sized, E, G: RunsWith<F, E>> {
    pub(crate) types: PhantomData<fn(&F, E)>,
    pub(crate) engine: &'a G,
    pub(crate) machines: &'a mut [Option<G::Machine>],
    pub(crate) scratch: &'a mut G::Scratch,
    pub(crate) call: PoolCall<'a, E>,
}

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> Stepper<'_, F, E, G> {
    /// Serves the machines that are awake, block by block: by state, and then by slot.
    pub(crate) fn tick(
        mut self,
        TickScratch { groups, output }: &mut TickScratch<E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        self.wake_sleepers();
        let (is_observed, mut from) = (self.call.tick_state.observers.are_listening(), 0);
        while let Some(first) = self.call.slots.schedule.next_block(from) {
            let PoolCall { slots, tick_state: TickState { names, now, .. }, .. } = &self.call;
            let machines = &mut self.machines[first as usize..];
            let mut block = Block {
                engine: self.engine,
                slots,
                names,
                now: *now,
                first,
                machines,
                types: PhantomData,
            };
            if is_observed {
                block.sort(groups);
                groups.take(|group| self.serve_group(first, group, context));
            } else {
                block.tick(groups, self.scratch, output, context);
                self.call.apply(output);
            }
            from = first + BLOCK;
        }
    }

    /// Wakes the machines whose timers have expired, unless they no longer want them.
    #[inline(never)]
    pub(crate) fn wake_sleepers(&mut self) {
        let PoolCall { slots: Slots { schedule, suspended, .. }, tick_state, .. } = &mut self.call;
        let (engine, machines, now) = (self.engine, &*self.machines, tick_state.now);
        let expired = schedule.expire(now);
        // They lie all over memory. Touching them first, with no branch between, fetches many at once.
        black_box(expired.iter().filter(|&&slot| machines[slot as usize].is_some()).count());
        for &slot in expired.iter().filter(|&&slot| !suspended.contains(slot)) {
            let is_due = |machine| engine.wake(machine, now - 1).ticks() == Some(1);
            if machines[slot as usize].as_ref().is_some_and(is_due) {
                schedule.wake(slot);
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
    pub(crate) fn serve(
        &mut self,
        slot: u32,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> bool {
        let PoolCall { header, slots, tick_state } = &mut self.call;
        let is_suspended = slots.suspended.contains(slot);
        let is_heard = !is_suspended || matches!(input, Input::Cancel | Input::Placed(_));
        let Some(machine) = self.machines[slot as usize].as_mut().filter(|_| is_heard) else {
            return false;
        };
        let (record, now, is_observed) = (
            slots.record(slot),
            slots.time(slot, tick_state.now),
            tick_state.observers.are_listening(),
        );
        let (labels, names, tick) = (self.engine.labels(), &tick_state.names, tick_state.now);
        let subject = Subject { header, slot, record, names, labels, tick };
        let is_new = matches!(input, Input::Start | Input::Placed(_));
        if is_new {
            tick_state.observers.note_start(&subject);
            if slots.schedule.has_turns() {
                G::life_mut(machine).leave_proof();
            }
        }
        let mut observe = |seen: Seen<'_>| tick_state.observers.hear(&subject, now, seen);
        let (cursor, records) = (&Cursor::default(), std::slice::from_ref(record));
        let mut sender = RequestSender {
            requests: &mut tick_state.requests,
            names: &tick_state.names,
            records,
            cursor,
        };
        let env = sender.env(now, is_observed.then_some(&mut observe));
        let outcome = catch(|| self.engine.step(machine, self.scratch, input, context, env));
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
            tick_state.report(header.key(slot), slots.record(slot), report);
        }
        acted
    }
}
