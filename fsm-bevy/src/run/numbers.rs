//! The numbers by which machines are seeded and served.

use std::any::type_name;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::runner::Runner;
use crate::{StateMachine, Takes};

impl<C: Takes<P>, P: SystemParam + 'static> Runner<'_, '_, C, P> {
    /// A machine that has one keeps it, so that a clone can be put back in its original's place.
    pub(super) fn give_number(&mut self, entity: Entity, machine: &mut StateMachine<C>) {
        self.restore_number(entity, machine);
        if machine.removal().is_none() {
            let count = self.counts.of::<C>();
            if machine.number == 0 {
                machine.number = count.next_number();
            }
            count.first_numbers.entry(entity).or_insert(machine.number);
        }
    }

    /// A machine from a scene is inserted as any other. If the scene has since replaced the counts, its old number holds.
    pub(super) fn restore_number(&mut self, entity: Entity, machine: &mut StateMachine<C>) {
        if let Some(saved) = machine.notes.as_ref().and_then(|it| it.number_in_scene)
            && saved != 0
            && machine.number != 0
            && self.counts.of::<C>().first_numbers.get(&entity) != Some(&machine.number)
        {
            machine.number = saved;
        }
    }

    /// Orders machines that have one number.
    pub(super) fn tie_break(&self, entity: Entity) -> impl Ord + use<C, P> {
        self.counts.tie_break(type_name::<C>(), entity)
    }
}
