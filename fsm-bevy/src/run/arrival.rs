//! What becomes of a machine that comes to an entity. Bevy tells of an insertion, but not of a write through `&mut`, so
//! that is noticed when the machine is next reached.

use std::any::type_name;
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
use crate::plugin::settings::Settings;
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
        receive(&self.settings, &mut self.commands, entity, machine);
        if !machine.is_settled {
            machine.notes_mut().written_at.get_or_insert(written_at);
        }
    }

    /// Takes on a machine that has been inserted. It goes last in the order of service.
    pub(crate) fn adopt(&mut self, entity: Entity, machine: &mut StateMachine<C>) {
        receive(&self.settings, &mut self.commands, entity, machine);
        let notes = machine.notes_mut();
        (notes.mirrored, notes.removal) = (None, None);
        (machine.number, machine.is_settled) = (0, false);
        self.start(entity, machine);
    }

    /// A machine that has one keeps it, so that a clone can be put back in its original's place.
    pub(super) fn give_number(&mut self, entity: Entity, machine: &mut StateMachine<C>) {
        if machine.removal().is_none() {
            let count = self.counts.of::<C>();
            if machine.number == 0 {
                machine.number = count.next_number();
            }
            count.first_numbers.entry(entity).or_insert(machine.number);
        }
    }

    /// Orders machines that have one number.
    pub(super) fn tie_break(&self, entity: Entity) -> impl Ord + use<C, P> {
        self.counts.tie_break(type_name::<C>(), entity)
    }
}

/// If a machine has been moved to this entity, it belongs there from now on, and its relatives are told.
#[inline]
pub(crate) fn receive<C: Chart>(
    settings: &Settings<C>,
    commands: &mut Commands<'_, '_>,
    entity: Entity,
    machine: &mut StateMachine<C>,
) {
    let Some(former) = machine.former_holder(entity) else { return };
    machine.is_settled = false;
    let notes = machine.notes_mut();
    (notes.mirrored, notes.removal) = (None, None);
    if let Some(family) = notes.family.as_mut().filter(|_| former != entity) {
        let job = job_for_move([former, entity].map(MachineId::of::<C>), family);
        settings.outbox.post(commands, job);
    }
}

type Written<C> = (Changed<StateMachine<C>>, Allow<Disabled>);

/// A machine's relatives have to find it even if it sleeps, is paused or is disabled.
#[expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]
pub(crate) fn receive_written<C: Chart>(
    mut written: Query<'_, '_, (Entity, &mut StateMachine<C>), Written<C>>,
    settings: Res<'_, Settings<C>>,
    mut commands: Commands<'_, '_>,
) {
    if settings.has_families.load(Relaxed) {
        for (entity, mut machine) in &mut written {
            receive(&settings, &mut commands, entity, machine.bypass_change_detection());
        }
    }
}
