//! Giving one input to one machine after another. Every step in a runtime is taken here.
//!
//! All of this is compiled again for each of a game's machines. Where it takes a trait object, a debug build has one copy
//! for all callers, and an optimized one sees through it.

use std::hint::black_box;
use std::ops::Range;

use fsm_core::{Input, Observer, Time};
use fsm_machine::drive::{Engine, RunsWith};
use fsm_machine::{CallEnv, Context, EntityKey, Lent, Outcome};

use super::batch::{Batch, Sequence};
use super::order::Order;
use super::plan::{Counting, Plan};
use super::pool_call::PoolCall;
use super::report::catch_erased;
use super::schedule::BlockSchedule;
use super::tick_state::{Cursor, RequestSender};

/// Some of a pool's machines, and what runs them.
pub(crate) struct Stepper<'a, G: Engine> {
    pub(crate) engine: &'a G,
    pub(crate) scratch: &'a mut G::Scratch,
    pub(crate) machines: &'a mut [Option<G::Machine>],
}

impl<G: Engine> Stepper<'_, G> {
    /// The same, for some of those.
    #[inline]
    pub(crate) fn only(&mut self, start: usize, end: usize) -> Stepper<'_, G> {
        let Self { engine, scratch, machines } = self;
        Stepper { engine, scratch, machines: &mut machines[start..end] }
    }

    /// Ticks those that are due. It holds a block's machines, and no others.
    #[inline(never)]
    pub(crate) fn tick<F: Context + ?Sized, E: EntityKey>(
        self,
        batch: Batch<'_, E>,
        schedule: &mut BlockSchedule<'_>,
        order: &mut Order,
        context: &mut Lent<'_, '_, '_, F>,
    ) where
        G: RunsWith<F, E>,
    {
        let (engine, machines) = (self.engine, &*self.machines);
        let records = &batch.records[..machines.len()];
        order.sort(schedule, engine.shape().grouping.count, &|place| {
            let Some(machine) = &machines[place as usize] else { return None };
            if size_of::<G::Entity>() > 0 {
                // Its hooks will ask for its entity. In the order of the slots, memory delivers those far sooner.
                black_box(records[place as usize].entity().is_some());
            }
            Some(engine.group(machine))
        });
        self.run(batch, Input::Tick, context, None, order, schedule);
    }

    /// Sends a signal to the machines in some slots, none of which is suspended. Tells how many took it.
    #[inline]
    pub(crate) fn emit<F: Context + ?Sized, E: EntityKey>(
        mut self,
        slots: Range<u32>,
        signal: &G::Signal<'_>,
        context: &mut Lent<'_, '_, '_, F>,
        mut call: PoolCall<'_, E>,
    ) -> usize
    where
        G: RunsWith<F, E>,
    {
        if !call.tick_state.observers.are_listening() {
            return self.serve_unobserved(slots, Input::Signal(signal), context, call);
        }
        let mut taken = 0;
        for slot in slots {
            taken += usize::from(self.serve(slot, Input::Signal(signal), context, &mut call));
        }
        taken
    }

    /// Gives an input to the machines in some slots, none of which is suspended. Tells how many acted.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn serve_unobserved<F: Context + ?Sized, E: EntityKey>(
        mut self,
        Range { start, end }: Range<u32>,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        mut call: PoolCall<'_, E>,
    ) -> usize
    where
        G: RunsWith<F, E>,
    {
        let (batch, schedule) = call.batch(0);
        let mut plan = Counting { schedule, now: batch.now, count: 0 };
        self.only(0, end as usize).run(batch, input, context, None, &(start..), &mut plan);
        let count = plan.count;
        call.take_reports();
        count
    }

    /// Gives one machine any input, observed or not. Tells whether it acted.
    #[inline(never)]
    pub(crate) fn serve<F: Context + ?Sized, E: EntityKey>(
        &mut self,
        slot: u32,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        call: &mut PoolCall<'_, E>,
    ) -> bool
    where
        G: RunsWith<F, E>,
    {
        let (labels, is_beginning) = (self.engine.labels(), input.is_beginning());
        if let Some(machine) = &mut self.machines[slot as usize]
            && is_beginning
            && call.slots.schedule.has_turns()
        {
            G::life_mut(machine).leave_proof();
        }
        call.serve(slot, labels, is_beginning, &mut |batch, observer| {
            let mut stepped = None;
            let one = self.only(slot as usize, slot as usize + 1);
            one.run(batch, input, context, observer, &(0..), &mut stepped);
            stepped
        })
    }

    /// Steps the machines in turn.
    ///
    /// Panics are caught for all together, which costs nothing until there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<F: Context + ?Sized, E: EntityKey>(
        self,
        Batch { roster, now, first, records, output }: Batch<'_, E>,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        mut observer: Observer<'_>,
        sequence: &dyn Sequence,
        plan: &mut dyn Plan,
    ) where
        G: RunsWith<F, E>,
    {
        let Self { engine, scratch, machines } = self;
        let cursor = &Cursor::default();
        cursor.has_children.set(roster.families.has_owner_in(roster.header.id));
        let (count, mut start) = (machines.len(), sequence.first());
        while let Err(error) = catch_erased(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || {
                // With one length, one comparison checks an index into both.
                let (machines, records) = (&mut machines[..count], &records[..count]);
                let sink = &mut RequestSender { output, roster, first, records, cursor };
                let mut place = start;
                while (place as usize) < machines.len() {
                    if let Some(machine) = &mut machines[place as usize] {
                        cursor.place.set(place);
                        let entity = records[place as usize].entity_as();
                        let listeners = cursor.listeners(&mut observer);
                        let time = Time { now, may_be_due: sequence.may_be_due(place) };
                        let has_children = &cursor.has_children;
                        let env = CallEnv { time, entity, sink, has_children, listeners };
                        let Outcome { acted, has_changed, error } =
                            engine.step(machine, scratch, input, context, env);
                        if has_changed || input.is_beginning() {
                            plan.note(place, acted, engine.wake(machine, now));
                        }
                        if error.is_some() || !G::life_mut(machine).is_running() {
                            let end = (
                                engine.life(machine).status(),
                                engine.broken_invariant(machine),
                                engine.labels(),
                            );
                            let key = roster.header.key(first + place);
                            sink.output.report(key, end, error, &cursor.trail);
                        }
                    }
                    place = sequence.after(place);
                }
            },
        ) {
            output.report_panic(roster.header.key(first + cursor.place.get()), error);
            start = sequence.after(cursor.place.get());
        }
    }
}
