//! Ticking one block of a pool.

use fsm_core::Input;
use fsm_machine::drive::RunsWith;
use fsm_machine::{Context, EntityKey, Lent};

use super::batch::Batch;
use super::order::Order;
use super::schedule::BlockSchedule;

/// Puts the machines that are due in order. `machines` begins with those of the block.
#[inline]
pub(crate) fn sort<M>(
    machines: &[Option<M>],
    schedule: &BlockSchedule<'_>,
    order: &mut Order,
    group: impl Fn(&M) -> usize,
) {
    let mut sorter = order.sorter();
    schedule.each_due(|place| {
        if let Some(machine) = &machines[place as usize] {
            sorter.add(place, group(machine));
        }
    });
    sorter.finish();
}

/// The batch holds the block's machines, and no others.
#[inline(never)]
pub(crate) fn tick<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>>(
    batch: Batch<'_, F, E, G>,
    mut schedule: BlockSchedule<'_>,
    order: &mut Order,
    context: &mut Lent<'_, '_, '_, F>,
) {
    sort(batch.machines, &schedule, order, |machine| batch.engine.group(machine));
    let places = (order.first(), |place| order.after(place));
    batch.run(Input::Tick, context, None, places, |place, wake| schedule.plan(place, wake));
    schedule.finish();
}
