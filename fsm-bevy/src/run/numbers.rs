//! The numbers by which machines are seeded and served.

use std::any::type_name;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::runner::Runner;
use crate::rollback::counts::ChartCount;
use crate::{StateMachine, Takes};

impl<C: Takes<P>, P: SystemParam + 'static> Runner<'_, '_, C, P> {
    /// An inserted machine goes last. One from a scene keeps its number for now, since the scene may bring its counts too.
    pub(super) fn renumber(&mut self, entity: Entity, machine: &mut StateMachine<C>) {
        let count = self.counts.of::<C>();
        let number = count.next_number();
        count.first_numbers.insert(entity, number);
        if machine.is_from_scene() {
            count.added_by_scenes.insert(entity);
        } else {
            machine.number = number;
        }
    }

    /// If a scene has left the counts as they were, its machine has the number of its insertion after all.
    pub(super) fn confirm_number(&mut self, entity: Entity, machine: &mut StateMachine<C>) {
        if machine.is_from_scene() {
            let ChartCount { first_numbers, added_by_scenes, .. } = self.counts.of::<C>();
            let inserted = added_by_scenes.take(&entity).and_then(|it| first_numbers.get(&it));
            machine.number = inserted.copied().unwrap_or(machine.number);
        }
    }

    /// For one that was assigned. If it has a number it keeps that, so that a clone can be put back in its original's place.
    pub(super) fn give_number(&mut self, entity: Entity, machine: &mut StateMachine<C>) {
        if machine.removal().is_none() && !machine.is_from_scene() {
            let count = self.counts.of::<C>();
            if machine.number == 0 {
                machine.number = count.next_number();
            }
            count.first_numbers.entry(entity).or_insert(machine.number);
        }
    }

    /// The number that was last given out. It forgets the entities that a scene has left out.
    pub(super) fn last_number(&mut self) -> u32 {
        let count = self.counts.bypass_change_detection().of::<C>();
        if std::mem::take(&mut count.may_have_strays) {
            count.first_numbers.retain(|&entity, _| self.entities.contains_spawned(entity));
        }
        count.last_number
    }

    /// Orders machines that have one number.
    pub(super) fn tie_break(&self, entity: Entity) -> impl Ord + use<C, P> {
        self.counts.tie_break(type_name::<C>(), entity)
    }
}
