//! What becomes of a machine that comes to an entity. Bevy tells of an insertion, but not of a write through `&mut`, so
//! that is noticed when the machine is next reached.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::runner::Runner;
use crate::component::global::MachineComponent;
use crate::family::MachineId;
use crate::family::relink::job_for_move;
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
        self.receive(entity, machine);
        if !machine.is_settled {
            machine.notes_mut().written_at.get_or_insert(written_at);
        }
        if call(self, machine) {
            component.set_changed();
        }
    }

    /// Takes on a machine that has been inserted. It goes last in the order of service.
    pub(crate) fn adopt(&mut self, entity: Entity, machine: &mut StateMachine<C>) {
        self.receive(entity, machine);
        let notes = machine.notes_mut();
        (notes.mirrored, notes.removal) = (None, None);
        (machine.number, machine.is_settled) = (0, false);
        self.start(entity, machine);
    }

    /// If a machine has been moved to this entity, it belongs there from now on, and its relatives are told.
    #[inline]
    pub(crate) fn receive(&mut self, entity: Entity, machine: &mut StateMachine<C>) {
        let Some(former) = machine.former_holder(entity) else { return };
        machine.is_settled = false;
        let notes = machine.notes_mut();
        (notes.mirrored, notes.removal) = (None, None);
        if let Some(family) = notes.family.as_mut().filter(|_| former != entity) {
            self.post(job_for_move([former, entity].map(MachineId::of::<C>), family));
        }
    }
}

/// Has the tick reach those that were swapped between entities, even if they sleep.
pub(crate) fn unsettle_moved<C: Chart>(
    query: &mut Query<'_, '_, (Entity, &mut impl MachineComponent<C>)>,
) {
    for (entity, mut component) in query.iter_mut().filter(|(_, it)| it.is_changed()) {
        let machine = component.bypass_change_detection().machine();
        machine.is_settled &= machine.former_holder(entity).is_none();
    }
}
