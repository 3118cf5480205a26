//! What becomes of a machine that comes to an entity. Bevy tells of an insertion, but not of a write through `&mut`, so
//! that is noticed when the machine is next reached.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentIdFor;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;

use super::runner::Runner;
use crate::compat::OnInsert;
use crate::component::Phase;
use crate::component::global::MachineComponent;
use crate::family::MachineId;
use crate::family::moves::job_for_move;
use crate::family::review::check_children;
use crate::plugin::settings::Settings;
use crate::request::outbox::Sender;
use crate::{Chart, GlobalMachine, StateMachine, Takes};

impl<C: Takes<P>, P: SystemParam + 'static> Runner<'_, '_, C, P> {
    /// Makes a call to an entity's machine. The call tells whether the machine has changed.
    #[inline]
    pub(crate) fn visit(
        &mut self,
        entity: Entity,
        mut component: Mut<'_, impl MachineComponent<C>>,
        call: impl FnOnce(&mut Self, &mut StateMachine<C>) -> bool,
    ) {
        let written_at = component.last_changed();
        let machine = component.bypass_change_detection().machine();
        self.find(entity, machine, written_at);
        if call(self, machine) {
            component.set_changed();
        }
    }

    /// Notes where a machine is, and if it is new there, since when.
    #[inline]
    pub(super) fn find(&mut self, entity: Entity, machine: &mut StateMachine<C>, written_at: Tick) {
        receive(&mut self.sender, entity, machine);
        if !machine.is_settled {
            machine.notes_mut().written_at.get_or_insert(written_at);
        }
    }
}

/// An entity's machine was inserted over another, and the world has now heard of that one's end.
#[derive(Event)]
pub(crate) struct Replaced<C: Chart>(Entity, PhantomData<fn() -> C>);

/// An inserted machine goes last in the order of service.
pub(crate) fn on_insert<C: Takes<P>, P: SystemParam + 'static, O: MachineComponent<C>>(
    insert: OnInsert<'_, '_, O>,
    id: ComponentIdFor<'_, O>,
    mut components: Query<'_, '_, &mut O, Allow<Disabled>>,
    mut runner: Runner<'_, '_, C, P>,
) {
    let entity = insert.entity;
    let Some(mut component) = components.get_mut(entity).ok().filter(|_| !runner.is_rolling_back())
    else {
        return;
    };
    component.machine().notes_mut().written_at = Some(component.last_changed());
    let machine = component.machine();
    receive(&mut runner.sender, entity, machine);
    let notes = machine.notes_mut();
    (notes.mirrored, notes.removal) = (None, None);
    machine.is_settled = false;
    runner.renumber(entity, machine);
    let replaces = insert.trigger().old_archetype.is_some_and(|old| old.contains(*id));
    // Bevy applies no commands between the two, so the old machine's children would outlive the new one's `on_enter`.
    if replaces && is_ready_to_start(machine) {
        runner.commands.trigger(Replaced::<C>(entity, PhantomData));
    } else {
        runner.start(entity, machine);
    }
}

pub(crate) fn on_replaced<C: Takes<P>, P: SystemParam + 'static>(
    replaced: On<'_, '_, Replaced<C>>,
    mut local: Query<'_, '_, &mut StateMachine<C>, Allow<Disabled>>,
    mut global: Query<'_, '_, &mut GlobalMachine<C>>,
    mut runner: Runner<'_, '_, C, P>,
) {
    let entity = replaced.0;
    let global = global.get_mut(entity).map(|it| it.map_unchanged(MachineComponent::machine));
    if let Some(mut machine) =
        local.get_mut(entity).or(global).ok().filter(|it| is_ready_to_start(it))
    {
        runner.start(entity, &mut machine);
    }
}

fn is_ready_to_start<C: Chart>(machine: &StateMachine<C>) -> bool {
    machine.phase != Phase::Started && C::machine(&machine.body).is_some()
}

/// If a machine has been moved to this entity, it belongs there from now on, and its relatives are told.
#[inline]
pub(crate) fn receive<C: Chart>(
    sender: &mut Sender,
    entity: Entity,
    machine: &mut StateMachine<C>,
) {
    let Some(former) = machine.former_holder(entity) else { return };
    machine.is_settled = false;
    let notes = machine.notes_mut();
    (notes.mirrored, notes.removal) = (None, None);
    if let Some(family) = &mut notes.family {
        let job = job_for_move([former, entity].map(MachineId::of::<C>), family);
        sender.post(job);
    }
}

type Written<C> = (Changed<StateMachine<C>>, Allow<Disabled>);

/// A machine's relatives have to find it even if it sleeps, is paused or is disabled.
pub(crate) fn receive_written<C: Chart>(
    mut written: Query<'_, '_, (Entity, &mut StateMachine<C>), Written<C>>,
    settings: Res<'_, Settings<C>>,
    mut sender: Deferred<'_, Sender>,
) {
    if settings.has_families.load(Relaxed) {
        for (entity, mut machine) in &mut written {
            let machine = machine.bypass_change_detection();
            receive(&mut sender, entity, machine);
            // A scene or the game has written it over another.
            if machine.family().is_some_and(|it| it.due.is_none()) {
                machine.family_mut().settle_on(entity, &settings.due);
                sender.post(move |world| check_children(world, &MachineId::of::<C>(entity)));
            }
        }
    }
}
