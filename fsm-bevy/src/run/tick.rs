//! The system that ticks a chart's machines.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_runtime::drive::Driver;

use super::batches::Batches;
use super::picked::{Held, Picked};
use super::runner::Runner;
use super::systems::{Machines, change};
use crate::chart::takes::Takes;
use crate::component::Phase;
use crate::component::global::MachineComponent;
use crate::{StateMachine, lock};

/// Ticks the global machine, and then those others that are due, grouped by state.
pub(crate) fn tick<C: Takes<P>, P: SystemParam + 'static>(machines: Machines<'_, '_, C, P>) {
    let Machines { mut local, mut global, mut runner, .. } = machines;
    if local.is_empty() && global.is_empty() && lock(&runner.settings.dropped).is_empty() {
        return;
    }
    runner.cancel_dropped();
    if !runner.is_held() {
        tick_all(
            &mut runner,
            global
                .iter_mut()
                .map(|(entity, it)| (entity, it.map_unchanged(MachineComponent::machine))),
        );
        tick_all(&mut runner, local.iter_mut());
    }
}

#[inline(never)]
fn tick_all<'a, C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    machines: impl Iterator<Item = Held<'a, C>>,
) {
    let count_tick =
        |it: &mut StateMachine<C>| C::machine_mut(&mut it.body).is_some_and(Driver::count_tick);
    let Picked { mut machines, order } =
        Picked::new(machines, |it| !it.is_settled || count_tick(it));
    let mut due = Batches::new();
    // Reading the groups here, in the order of memory, brings each machine back into the cache for its batch.
    for place in order {
        let (entity, component) = &mut machines[place as usize];
        if !component.is_settled {
            change(component.reborrow(), |machine| {
                runner.catch_up(*entity, machine);
                false
            });
            if !(component.phase == Phase::Started
                && count_tick(component.bypass_change_detection()))
            {
                continue;
            }
        }
        let group = C::machine(&component.body).map_or(0, Driver::group);
        due.push(group, place, |batch| tick_batch(runner, &mut machines, batch));
    }
    due.flush(|batch| tick_batch(runner, &mut machines, batch));
}

/// One copy serves every tick, so that the step has one caller and is inlined.
#[inline(never)]
fn tick_batch<C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    machines: &mut [Held<'_, C>],
    batch: &[u32],
) {
    // Catching a panic for each machine would keep its step's values on the stack.
    let mut served = 0;
    while let Err(panic) = catch_unwind(AssertUnwindSafe(|| {
        for &place in &batch[served..] {
            let (entity, component) = &mut machines[place as usize];
            served += 1;
            if runner.tick(*entity, component.bypass_change_detection()) {
                component.set_changed();
            }
        }
    })) {
        let (entity, component) = &mut machines[batch[served - 1] as usize];
        runner.recover(*entity, component, &*panic);
    }
}
