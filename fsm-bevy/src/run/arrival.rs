//! What becomes of a machine that comes to an entity. Bevy tells of an insertion, but not of a write through `&mut`, so
//! that is noticed when the machine is next reached.

use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;

use super::runner::Runner;
use crate::component::global::MachineComponent;
use crate::family::MachineId;
use crate::family::moves::job_for_move;
use crate::family::review::check_children;
use crate::plugin::settings::Settings;
use crate::request::outbox::Sender;
use crate::{Chart, StateMachine, Takes};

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

    /// Takes on a machine that has been inserted. It goes last in the order of service.
    pub(crate) fn adopt(&mut self, entity: Entity, machine: &mut StateMachine<C>) {
        receive(&mut self.sender, entity, machine);
        let notes = machine.notes_mut();
        (notes.mirrored, notes.removal) = (None, None);
        machine.is_settled = false;
        self.renumber(entity, machine);
        self.start(entity, machine);
    }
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
#[expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]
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
