//! Ticking one pool's blocks on several threads.

use fsm_machine::drive::RunsWith;
use fsm_machine::{Context, EntityKey, Lent};
use rayon::prelude::*;

use super::batch::Batch;
use super::block;
use super::order::Order;
use super::schedule::BLOCK;
use super::slots::Slots;
use super::stepper::Stepper;
use super::tick_state::{Output, Roster, TickState};

/// Calls its argument with a context of the calling thread's own.
pub(crate) type Lender<'x, 'r, 'a, 'b, F> =
    dyn Fn(&mut dyn FnMut(&mut Lent<'r, 'a, 'b, F>)) + Sync + 'x;

/// What each block of a pool keeps from one parallel tick to the next.
pub(crate) type Workers<E, S> = Vec<(Output<E>, S)>;

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> Stepper<'_, F, E, G> {
    pub(crate) fn par_tick(
        mut self,
        workers: &mut Workers<E, G::Scratch>,
        lend: &Lender<'_, '_, '_, '_, F>,
    ) {
        let (
            Slots { records, schedule, .. },
            &mut TickState { ref names, ref families, ref mut due_pages, now, .. },
        ) = (&mut *self.call.slots, &mut *self.call.tick_state);
        schedule.find_due(&self.call.header.numbers, now, due_pages);
        if due_pages.by_block().next().is_none() {
            return schedule.finish_tick(due_pages, now);
        }
        let (types, engine) = (self.types, self.engine);
        let roster = Roster { header: self.call.header, names, families };
        workers.resize_with(self.machines.len().div_ceil(BLOCK as usize), || {
            (Output::default(), engine.scratch())
        });
        let blocks = self.machines.par_chunks_mut(BLOCK as usize).zip(&mut *workers);
        let blocks = blocks.zip(schedule.par_blocks(due_pages, now));
        blocks.for_each_init(Order::default, |order, ((machines, (output, scratch)), schedule)| {
            let (first, records) = (schedule.first, &records[schedule.first as usize..]);
            let batch =
                Batch { types, engine, scratch, roster, now, first, machines, records, output };
            let mut block = Some((batch, schedule));
            lend(&mut |context| {
                if let Some((batch, mut schedule)) = block.take() {
                    block::tick(batch, &mut schedule, order, context);
                }
            });
        });
        schedule.finish_tick(due_pages, now);
        for (Output { requests, reports, stopped }, _) in workers {
            self.call.tick_state.output.requests.append(requests);
            self.call.tick_state.output.reports.append(reports);
            self.call.tick_state.output.stopped.append(stopped);
        }
        self.call.take_reports();
    }
}
