//! Ticking a pool, batch by batch.

use fsm_core::{Grouping, Input};
use fsm_machine::{Context, EntityKey, Lent};

use super::machines::Machines;
use super::order::Order;
use super::pool_call::PoolCall;
use super::schedule::DuePage;

/// Serves the machines that are due.
pub(crate) fn tick<F: Context + ?Sized, E: EntityKey>(
    machines: &mut dyn Machines<F, E>,
    mut call: PoolCall<'_, E>,
    order: &mut Order,
    context: &mut Lent<'_, '_, '_, F>,
) {
    let (now, mut due) = (call.tick_state.now, std::mem::take(&mut call.tick_state.due_pages));
    let is_observed = call.tick_state.observers.are_listening();
    call.slots.schedule.find_due(&call.header.numbers, now, &mut due);
    machines.fetch(&due, &call.slots.records);
    let groups =
        if is_observed { Grouping::MOST } else { machines.labels().shape().grouping.count };
    for pages in due.batches(Order::blocks(groups)) {
        if is_observed {
            tick_one_by_one(machines, call.reborrow(), pages, order, context);
        } else {
            let (batch, schedule) = call.batch(pages[0].first_of_block());
            machines.tick_batch(batch, &mut schedule.batch(pages, now), order, context);
            call.take_reports();
        }
    }
    call.slots.schedule.finish_tick(&due, now);
    call.tick_state.due_pages = due;
}

fn tick_one_by_one<F: Context + ?Sized, E: EntityKey>(
    machines: &mut dyn Machines<F, E>,
    mut call: PoolCall<'_, E>,
    due: &[DuePage],
    order: &mut Order,
    context: &mut Lent<'_, '_, '_, F>,
) {
    let (now, first) = (call.tick_state.now, due[0].first_of_block());
    let is_by_first_lane = call.tick_state.observers.replays_first_lane_order();
    let group = |place| {
        let (group, first_lane) = machines.group(first + place)?;
        let by_first_lane = first_lane.to_le_bytes()[0].wrapping_sub(1) % 16;
        Some(if is_by_first_lane { by_first_lane.into() } else { group })
    };
    order.sort(&call.slots.schedule.batch(due, now), Grouping::MOST, group);
    for place in order.places() {
        machines.command(first + place, Input::Tick, context, call.reborrow());
    }
}
