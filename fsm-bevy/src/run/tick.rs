//! The system that ticks a chart's machines.

use std::hint::cold_path;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_runtime::drive::Driver;

use super::groups::{BLOCK, Groups, Links};
use super::order::{Order, Ordered, Span, in_order};
use super::runner::Runner;
use super::systems::Machines;
use super::tables::{Table, with_tables};
use crate::chart::takes::Takes;
use crate::component::Phase;
use crate::component::global::MachineComponent;
use crate::{Chart, StateMachine};

/// A machine, and the entity that holds it.
type Held<'e, 'm, C> = (&'e Entity, &'m mut StateMachine<C>);

/// Those that have to catch up before their tick is counted, each with when it was last changed.
type Unsettled<'e, 'm, C> = Vec<(Held<'e, 'm, C>, Tick)>;

/// What one tick leaves for the next. None of it bears on the order.
#[derive(Default)]
pub(crate) struct TickScratch {
    groups: Groups,
    /// That of the machines that were due.
    span: Span,
}

/// Ticks the global machine, and then those others that are due, grouped by state.
pub(crate) fn tick<C: Takes<P>, P: SystemParam + 'static>(
    machines: Machines<'_, '_, C, P>,
    mut scratch: Local<'_, TickScratch>,
) {
    let Machines { mut local, mut global, mut runner, .. } = machines;
    runner.cancel_dropped();
    if local.is_empty() && global.is_empty() || runner.is_held() {
        return;
    }
    let TickScratch { groups, span } = &mut *scratch;
    if !global.is_empty() {
        tick_all(&mut runner, &mut global, groups, 0..0);
    }
    let expected = span.up_to(runner.last_number());
    *span = tick_all(&mut runner, &mut local, groups, expected);
}

fn tick_all<C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    query: &mut Query<'_, '_, (Entity, &mut impl MachineComponent<C>)>,
    groups: &mut Groups,
    expected: Range<u32>,
) -> Span {
    let mut span = Span::default();
    with_tables(query, |tables| {
        let mut due = count_ticks(runner, tables, expected);
        span = due.span;
        serve(runner, &mut due.items, groups)
    });
    span
}

/// Gives those that are due.
fn count_ticks<'e, 'm, C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    tables: Vec<Table<'e, 'm, C>>,
    expected: Range<u32>,
) -> Ordered<Held<'e, 'm, C>> {
    let (mut due, mut unsettled) = (Order::expecting(expected), Vec::new());
    for table in tables {
        count_settled(table, &mut due, &mut unsettled);
    }
    let unsettled =
        unsettled.into_iter().map(|((entity, machine), written_at): (Held<'e, 'm, C>, _)| {
            runner.confirm_number(*entity, machine);
            (machine.number, ((entity, machine), written_at))
        });
    for ((entity, machine), written_at) in
        in_order(unsettled.collect(), |it| runner.tie_break(*it.0.0))
    {
        runner.find(*entity, machine, written_at);
        runner.catch_up(*entity, machine);
        if machine.phase == Phase::Started && count_tick(machine) {
            due.add(machine.number, (entity, machine));
        }
    }
    due.finish(|it| runner.tie_break(*it.0))
}

#[inline(never)]
fn count_settled<'e, 'm, C: Chart>(
    Table { entities, machines, last_changed }: Table<'e, 'm, C>,
    due: &mut Order<Held<'e, 'm, C>>,
    unsettled: &mut Unsettled<'e, 'm, C>,
) {
    for ((machine, entity), written_at) in machines.iter_mut().zip(entities).zip(last_changed) {
        if !machine.is_settled {
            cold_path();
            unsettled.push(((entity, machine), *written_at));
        } else if count_tick(machine) {
            due.add(machine.number, (entity, machine));
        }
    }
}

#[inline]
fn count_tick<C: Chart>(component: &mut StateMachine<C>) -> bool {
    C::machine_mut(&mut component.body).is_some_and(Driver::count_tick)
}

/// Gives the entities whose machines have changed.
fn serve<'e, C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    due: &mut [Option<Held<'e, '_, C>>],
    groups: &mut Groups,
) -> Vec<&'e Entity> {
    let mut changed = Vec::new();
    for block in due.chunks_mut(BLOCK) {
        groups.link(block, |(_, machine)| C::machine(&machine.body).map_or(0, Driver::group));
        let (firsts, next) = groups.lists();
        for first in firsts {
            if runner.settings.is_observed() {
                tick_group::<C, P, true>(runner, block, (first, next), &mut changed);
            } else {
                tick_group::<C, P, false>(runner, block, (first, next), &mut changed);
            }
        }
    }
    changed
}

/// One copy serves every tick that nobody observes, so that the step has one caller and is inlined.
#[inline(never)]
fn tick_group<'e, C: Takes<P>, P: SystemParam + 'static, const IS_OBSERVED: bool>(
    runner: &mut Runner<'_, '_, C, P>,
    block: &mut [Option<Held<'e, '_, C>>],
    (first, next): (u16, &Links),
    changed: &mut Vec<&'e Entity>,
) {
    let (mut index, after) = (usize::from(first), |index: usize| usize::from(next[index % BLOCK]));
    // Catching a panic for each machine would keep its step's values on the stack.
    while let Err(panic) = catch_unwind(AssertUnwindSafe(|| {
        while let Some(&mut Some((entity, ref mut machine))) = block.get_mut(index) {
            if runner.tick(*entity, machine, IS_OBSERVED) {
                changed.push(entity);
            }
            index = after(index);
        }
    })) {
        if let Some((entity, machine)) = &mut block[index] {
            runner.recover(**entity, machine, &*panic);
            changed.push(*entity);
        }
        index = after(index);
    }
}
