//! What becomes of a machine that leaves its entity.
//!
//! Bevy does not tell a `take` from a `remove`. So a machine that may have been taken is only cancelled once it is dropped, which
//! after a `remove` is at once. That also lets `on_cancel` wait while hooks cannot run.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::bundle::Bundles;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use fsm_runtime::drive::Input;

use super::arrival::receive;
use super::dropped;
use super::runner::Runner;
use crate::compat::{OnDiscard, OnRemove};
use crate::component::global::MachineComponent;
use crate::component::notes::Removal;
use crate::family::MachineId;
use crate::mirror::show::{claim, clear};
use crate::request::charts::Charts;
use crate::rollback::under_way::RollingBack;
use crate::{Chart, StateMachine, Takes};

/// An entity's machine has gone and may have been dropped, or an `on_cancel` need wait no longer for it.
#[derive(Event)]
pub(crate) struct Removed<C: Chart>(Entity, PhantomData<fn() -> C>);

pub(crate) fn on_discard<C: Takes<P>, P: SystemParam + 'static, O: MachineComponent<C>>(
    discard: OnDiscard<'_, '_, O>,
    mut components: Query<'_, '_, &mut O, Allow<Disabled>>,
    bundles: &Bundles,
    mut runner: Runner<'_, '_, C, P>,
    mut templates: StaticSystemParam<'_, '_, C::Templates>,
) {
    let holder = discard.entity;
    let Some(mut component) = components.get_mut(holder).ok().filter(|_| !runner.is_rolling_back())
    else {
        return;
    };
    let machine = component.machine();
    receive(&mut runner.sender, holder, machine);
    let archetypes = discard.trigger().old_archetype.zip(discard.trigger().new_archetype);
    let may_be_taken =
        !O::IS_GLOBAL && archetypes.is_some_and(|(old, new)| may_be_take(old, new, bundles));
    if C::is_being_restored(&machine.body) && !runner.settings.mirrors.is_empty() {
        runner.post(move |world| claim::<C>(world, holder));
    }
    C::restore_removed(machine, &mut templates);
    // An entity that is being despawned will never be enabled, and its guests are about to follow it.
    let is_going = discard.trigger().new_archetype.is_none() && machine.host(holder) == holder;
    let can_call = if is_going { runner.can_run_hooks() } else { runner.can_call(holder) };
    let has_to_wait = C::is_being_restored(&machine.body) || machine.is_running() && !can_call;
    if machine.is_told() {
        runner.leave_family(holder, machine);
    } else if has_to_wait || may_be_taken && machine.is_alive() {
        let list = Arc::downgrade(&runner.settings.dropped);
        machine.notes_mut().removal = Some(Removal { holder, list, is_told: false, clone: None });
        if machine.family().is_some_and(|it| it.has_children) {
            runner.settings.due.keep_signals_for(MachineId::of::<C>(holder));
        }
    } else {
        machine.notes_mut().removal = Some(Removal { is_told: false, ..Removal::silent(holder) });
        runner.cancel(holder, machine);
    }
    let count = runner.counts.of::<C>();
    count.first_numbers.remove(&holder);
    count.added_by_scenes.remove(&holder);
    // It may be written over another entity's machine, where the tick has to notice it.
    (machine.is_settled, machine.notes_mut().is_from_scene) = (false, false);
    runner.commands.trigger(Removed::<C>(holder, PhantomData));
}

/// Waiting for the drop costs nothing if the machine goes alone. In a bundle, its `on_cancel` would miss the rest of that. So
/// it only waits if a `take` has led from the one archetype to the other, which Bevy notes before it tells observers.
fn may_be_take(old: &Archetype, new: &Archetype, bundles: &Bundles) -> bool {
    match old.component_count().saturating_sub(new.component_count()) {
        0 => false,
        1 => true,
        _ => bundles.iter().any(|bundle| {
            old.edges().get_archetype_after_bundle_take(bundle.id()) == Some(Some(new.id()))
        }),
    }
}

pub(crate) fn on_removed<C: Takes<P>, P: SystemParam + 'static>(
    removed: On<'_, '_, Removed<C>>,
    mut runner: Runner<'_, '_, C, P>,
    mut templates: StaticSystemParam<'_, '_, C::Templates>,
) {
    let holder = removed.0;
    runner.restore_dropped(&mut templates);
    runner.cancel_dropped();
    if !runner.settings.mirrors.is_empty() {
        runner.post(move |world| clear::<C>(world, holder));
    }
}

/// The entity may be despawned before the next tick, and an `on_cancel` that has waited for it is to see it.
pub(crate) fn on_enable(
    enable: OnRemove<'_, '_, Disabled>,
    world: &World,
    mut commands: Commands<'_, '_>,
) {
    if !world.contains_resource::<RollingBack>() {
        for chart in world.resource::<Charts>().all() {
            (chart.retry_dropped)(world, &mut commands, enable.entity);
        }
    }
}

pub(crate) fn retry_dropped<C: Chart>(
    world: &World,
    commands: &mut Commands<'_, '_>,
    enabled: Entity,
) {
    if dropped::any::<C>(world) {
        commands.trigger(Removed::<C>(enabled, PhantomData));
    }
}

impl<C: Takes<P>, P: SystemParam + 'static> Runner<'_, '_, C, P> {
    pub(super) fn cancel(&mut self, holder: Entity, machine: &mut StateMachine<C>) {
        if machine.status().is_some() {
            self.call(holder, machine, Input::Cancel);
        } else {
            self.leave_family(holder, machine);
        }
    }
}
