//! Giving one input to one machine after another. Every step in a runtime is taken here.

use std::marker::PhantomData;

use fsm_core::{Input, Observer};
use fsm_machine::drive::RunsWith;
use fsm_machine::{CallEnv, Context, EntityKey, Lent, Outcome};

use super::names::Names;
use super::report::{Report, catch_erased, report};
use super::slots::Record;
use super::tick_state::{Cursor, Output, RequestSender};

/// Some of a pool's machines. A batch changes nothing but those and its output, so several can run at once.
pub(crate) struct Batch<'a, F: Context + ?Sized, E, G: RunsWith<F, E>> {
    pub(crate) types: PhantomData<fn(&F)>,
    pub(crate) engine: &'a G,
    pub(crate) scratch: &'a mut G::Scratch,
    pub(crate) names: &'a Names,
    pub(crate) now: u64,
    /// The slot of the first of `machines` and of `records`. A place is an index into those.
    pub(crate) first: u32,
    pub(crate) machines: &'a mut [Option<G::Machine>],
    pub(crate) records: &'a [Record<E>],
    pub(crate) output: &'a mut Output<E>,
}

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> Batch<'_, F, E, G> {
    /// Steps the machine at the place `start`, then the one `after` that, and so on until there is no such place.
    /// `plan` is told of each that has changed or is new, of whether it has acted, and of the ticks until it has work.
    ///
    /// Panics are caught for all together, which costs nothing until there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn run(
        self,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        mut observer: Observer<'_>,
        (mut start, after): (u32, impl Fn(u32) -> u32),
        mut plan: impl FnMut(u32, bool, Option<u64>),
    ) {
        let Self { engine, scratch, names, now, first, machines, records, output, .. } = self;
        let (Output { requests, reports }, cursor) = (output, &Cursor::default());
        let records = &records[..machines.len()];
        while let Err(error) = catch_erased(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || {
                let sink = &mut RequestSender { requests, names, records, cursor };
                let mut place = start;
                while (place as usize) < machines.len() {
                    if let Some(machine) = &mut machines[place as usize] {
                        cursor.place.set(place);
                        let entity = records[place as usize].entity_as();
                        let listeners = cursor.listeners(&mut observer);
                        let env = CallEnv { now, entity, sink, listeners };
                        let Outcome { acted, has_changed, error } =
                            engine.step(machine, scratch, input, context, env);
                        if has_changed || input.is_beginning() {
                            plan(place, acted, engine.ticks_until_work(machine, now));
                        }
                        if error.is_some() || !G::life_mut(machine).is_running() {
                            let end = (
                                engine.status(machine),
                                engine.broken_invariant(machine),
                                engine.labels(),
                            );
                            report(reports, first + place, end, error, &cursor.trail);
                        }
                    }
                    place = after(place);
                }
            },
        ) {
            let slot = first + cursor.place.get();
            reports.extend([Report::Failed(slot, error), Report::Stopped(slot)]);
            start = after(cursor.place.get());
        }
    }
}
