//! Ticking one block of a pool.

use std::hint::black_box;

use fsm_core::Input;
use fsm_machine::drive::RunsWith;
use fsm_machine::{Context, EntityKey, Lent};

use super::batch::Batch;
use super::order::Order;
use super::schedule::BlockSchedule;

/// Puts the machines that are due in order, given how many groups there are and the group of the one at each place.
#[inline]
pub(crate) fn sort(
    schedule: &BlockSchedule<'_>,
    order: &mut Order,
    groups: u16,
    group: impl Fn(u32) -> Option<u16>,
) {
    let mut sorter = order.sorter();
    for &page in schedule.due {
        schedule.find_delays(page, &mut sorter.order.may_be_due);
        for place in page.places() {
            if let Some(group) = group(place) {
                sorter.add(place, group);
            }
        }
    }
    sorter.finish(groups);
}

/// The batch holds the block's machines, and no others.
#[inline(never)]
pub(crate) fn tick<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>>(
    batch: Batch<'_, F, E, G>,
    schedule: &mut BlockSchedule<'_>,
    order: &mut Order,
    context: &mut Lent<'_, '_, '_, F>,
) {
    let (engine, machines) = (batch.engine, &*batch.machines);
    let records = &batch.records[..machines.len()];
    sort(schedule, order, engine.shape().grouping.count, |place| {
        let Some(machine) = &machines[place as usize] else { return None };
        if size_of::<G::Entity>() > 0 {
            // Its hooks will ask for its entity. In the order of the slots, memory delivers those far sooner.
            black_box(records[place as usize].entity().is_some());
        }
        Some(engine.group(machine))
    });
    batch.run(Input::Tick, context, None, order, |place, _, wake| schedule.plan(place, wake));
}
