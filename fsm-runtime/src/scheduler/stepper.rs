//! Stepping a pool's machines.

use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Range;

use fsm_core::{CellKind, Grouping, Input, Seen};
use fsm_machine::drive::RunsWith;
use fsm_machine::{Context, EntityKey, Lent};

use super::batch::Batch;
use super::block;
use super::header::Header;
use super::observers::Subject;
use super::order::Order;
use super::schedule::{BLOCK, DuePage, DuePages};
use super::slots::Slots;
use super::tick_state::{Roster, TickState};

/// All of a pool but its machines, for the length of one call.
pub(crate) struct PoolCall<'a, E> {
    pub(crate) header: &'a Header,
    pub(crate) slots: &'a mut Slots<E>,
    pub(crate) tick_state: &'a mut TickState<E>,
}

impl<E: EntityKey> PoolCall<'_, E> {
    /// Acts on what the pool's machines have reported.
    #[inline]
    pub(crate) fn take_reports(&mut self) {
        if !self.tick_state.output.reports.is_empty() {
            self.tick_state.take_reports(self.header, &self.slots.records);
        }
    }
}

/// A whole pool, for the length of one call.
pub(crate) struct Stepper<'a, F: Context + ?Sized, E, G: RunsWith<F, E>> {
    pub(crate) types: PhantomData<fn(&F)>,
    pub(crate) engine: &'a G,
    pub(crate) machines: &'a mut [Option<G::Machine>],
    pub(crate) scratch: &'a mut G::Scratch,
    pub(crate) call: PoolCall<'a, E>,
}

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> Stepper<'_, F, E, G> {
    /// Serves the machines that are due, block by block.
    pub(crate) fn tick(mut self, order: &mut Order, context: &mut Lent<'_, '_, '_, F>) {
        let TickState { now, ref observers, ref mut due_pages, .. } = *self.call.tick_state;
        let (is_observed, mut due) = (observers.are_listening(), std::mem::take(due_pages));
        self.call.slots.schedule.find_due(&self.call.header.numbers, now, &mut due);
        self.fetch(&due);
        for pages in due.by_block() {
            if is_observed {
                self.tick_one_by_one(pages, order, context);
                continue;
            }
            let (Slots { records, schedule, .. }, TickState { names, families, output, .. }) =
                (&mut *self.call.slots, &mut *self.call.tick_state);
            let schedule = &mut schedule.block(pages, now);
            let first = schedule.first;
            let slots = first as usize..self.machines.len().min((first + BLOCK) as usize);
            let (machines, records) = (&mut self.machines[slots.clone()], &records[slots]);
            let (types, engine, scratch) = (self.types, self.engine, &mut *self.scratch);
            let roster = Roster { header: self.call.header, names, families };
            let batch =
                Batch { types, engine, scratch, roster, now, first, machines, records, output };
            block::tick(batch, schedule, order, context);
            self.call.take_reports();
        }
        self.call.slots.schedule.finish_tick(&due, now);
        self.call.tick_state.due_pages = due;
    }

    /// Where few machines are due, serving them would wait for memory at each in turn. This asks for them all at once.
    fn fetch(&self, due: &DuePages) {
        for slot in due.first_slots() {
            black_box(self.machines[slot as usize].is_some());
            if size_of::<G::Entity>() > 0 {
                black_box(self.call.slots.record(slot).entity().is_some());
            }
        }
    }

    fn tick_one_by_one(
        &mut self,
        due: &[DuePage],
        order: &mut Order,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        let TickState { now, ref observers, .. } = *self.call.tick_state;
        let is_by_first_lane = observers.replays_first_lane_order();
        let schedule = self.call.slots.schedule.block(due, now);
        let first = schedule.first;
        let group: &dyn Fn(u32) -> Option<u16> = &|place| {
            let Some(machine) = &self.machines[(first + place) as usize] else { return None };
            let lane = self.engine.cell(machine, CellKind::Lane, 0).to_le_bytes()[0];
            let by_first_lane = u16::from(lane.wrapping_sub(1) % 16);
            Some(if is_by_first_lane { by_first_lane } else { self.engine.group(machine) })
        };
        block::sort(&schedule, order, Grouping::MOST, group);
        for place in order.places() {
            self.serve(first + place, Input::Tick, context);
        }
    }

    /// Sends a signal to the machines in some slots, none of which is suspended. Tells how many took it.
    #[inline]
    pub(crate) fn emit(
        &mut self,
        slots: Range<u32>,
        signal: &G::Signal<'_>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> usize {
        let (input, mut taken) = (Input::Signal(signal), 0);
        if self.call.tick_state.observers.are_listening() {
            for slot in slots {
                taken += usize::from(self.serve(slot, input, context));
            }
            return taken;
        }
        let (
            Slots { records, schedule, .. },
            &mut TickState { ref names, ref families, ref mut output, now, .. },
        ) = (&mut *self.call.slots, &mut *self.call.tick_state);
        let (types, engine, scratch) = (self.types, self.engine, &mut *self.scratch);
        let machines = &mut self.machines[..slots.end as usize];
        let roster = Roster { header: self.call.header, names, families };
        let batch =
            Batch { types, engine, scratch, roster, now, first: 0, machines, records, output };
        batch.run(
            input,
            context,
            None,
            &(slots.start..),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |slot, acted, wake| {
                schedule.plan(slot, now, wake);
                taken += usize::from(acted);
            },
        );
        self.call.take_reports();
        taken
    }

    /// Gives one machine any input, observed or not. Tells whether it acted.
    #[inline(never)]
    pub(crate) fn serve(
        &mut self,
        slot: u32,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> bool {
        let PoolCall { header, ref mut slots, ref mut tick_state } = self.call;
        let (is_suspended, now) =
            (slots.suspended.contains(slot), slots.time(slot, tick_state.now));
        let Slots { records, schedule, .. } = slots;
        let &mut TickState {
            ref names,
            ref families,
            ref mut observers,
            ref mut output,
            now: tick,
            ..
        } = *tick_state;
        let (machine, record) = (&mut self.machines[slot as usize], &records[slot as usize]);
        // A machine that stops needs its record next, and memory fetches the two at once.
        black_box(record.is_in_use());
        let engine = self.engine;
        let subject =
            move || Subject { header, slot, record, names, labels: engine.labels(), tick };
        if let Some(machine) = machine
            && input.is_beginning()
        {
            observers.note_start(&subject());
            if schedule.has_turns() {
                G::life_mut(machine).leave_proof();
            }
        }
        let is_observed = observers.are_listening();
        let mut observe = |seen: Seen<'_>| observers.hear(&subject(), now, seen);
        let (machines, records) = (std::slice::from_mut(machine), std::slice::from_ref(record));
        let (types, scratch) = (self.types, &mut *self.scratch);
        let roster = Roster { header, names, families };
        let batch =
            Batch { types, engine, scratch, roster, now, first: slot, machines, records, output };
        let (mut waits_for, mut has_acted) = (None, false);
        batch.run(
            input,
            context,
            is_observed.then_some(&mut observe as _),
            &(0..),
            |_, acted, wake| {
                (waits_for, has_acted) = (Some(wake), acted);
            },
        );
        if let Some(wake) = waits_for
            && !is_suspended
        {
            schedule.plan(slot, now, wake);
        }
        self.call.take_reports();
        has_acted
    }
}
