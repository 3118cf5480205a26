//! Ticking one pool's blocks on several threads.

use fsm_machine::drive::RunsWith;
use fsm_machine::{Context, EntityKey, Lent};
use rayon::prelude::*;

use super::batch::Batch;
use super::order::Order;
use super::pool::tick_batch;
use super::pool_call::PoolCall;
use super::schedule::BLOCK;
use super::slots::Slots;
use super::tick_state::{Output, Roster, TickState};

/// Calls its argument with a context of the calling thread's own.
pub(crate) type Lender<'x, 'r, 'a, 'b, F> =
    dyn Fn(&mut dyn FnMut(&mut Lent<'r, 'a, 'b, F>)) + Sync + 'x;

/// What each block of a pool keeps from one parallel tick to the next.
pub(crate) type Workers<E, S> = Vec<(Output<E>, S)>;

pub(super) fn par_tick<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>>(
    engine: &G,
    machines: &mut [Option<G::Machine>],
    workers: &mut Workers<E, G::Scratch>,
    lend: &Lender<'_, '_, '_, '_, F>,
    mut call: PoolCall<'_, E>,
) {
    let (
        Slots { records, schedule, .. },
        &mut TickState { ref names, ref families, ref mut due_pages, now, .. },
    ) = (&mut *call.slots, &mut *call.tick_state);
    schedule.find_due(&call.header.numbers, now, due_pages);
    if due_pages.is_empty() {
        return schedule.finish_tick(due_pages, now);
    }
    let roster = Roster { header: call.header, names, families };
    workers.resize_with(machines.len().div_ceil(BLOCK as usize), || {
        (Output::default(), engine.scratch())
    });
    let blocks = machines.par_chunks_mut(BLOCK as usize).zip(&mut *workers);
    let blocks = blocks.zip(schedule.par_blocks(due_pages, now));
    let blocks = blocks.filter(|(_, schedule)| !schedule.due.is_empty());
    blocks.for_each_init(Order::default, |order, ((machines, (output, scratch)), schedule)| {
        let first = schedule.due[0].first_of_block();
        let records = &records[first as usize..];
        let batch = Batch { roster, now, first, records, output };
        let mut block = Some((batch, schedule));
        lend(&mut |context| {
            if let Some((batch, mut schedule)) = block.take() {
                tick_batch(machines, (order, &mut schedule), batch, context, (engine, scratch));
            }
        });
    });
    schedule.finish_tick(due_pages, now);
    for (Output { requests, reports, stopped }, _) in workers {
        call.tick_state.output.requests.append(requests);
        call.tick_state.output.reports.append(reports);
        call.tick_state.output.stopped.append(stopped);
    }
    call.take_reports();
}
