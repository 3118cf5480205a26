//! Machines that have left their entity and been dropped, until their `on_cancel` can run.

use std::sync::Arc;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_runtime::Status;

use super::runner::Runner;
use crate::component::notes::Removal;
use crate::plugin::settings::Settings;
use crate::rollback::resources::Uncancelled;
use crate::{Chart, MachineCounts, StateMachine, Takes, lock};

/// Clones of those that wait, each with the entity that held it.
type Clones<C> = Vec<(Entity, StateMachine<C>)>;

impl<C: Chart> Uncancelled for Clones<C> {
    fn mapped(&self, mut mapper: &mut dyn EntityMapper) -> Arc<dyn Uncancelled> {
        let map = |(holder, machine): &(Entity, StateMachine<C>)| {
            let mut machine = machine.try_clone()?;
            MapEntities::map_entities(&mut machine, &mut mapper);
            Some((mapper.get_mapped(*holder), machine))
        };
        Arc::new(self.iter().filter_map(map).collect::<Self>())
    }
}

impl<C: Takes<P>, P: SystemParam + 'static> Runner<'_, '_, C, P> {
    /// One whose hooks cannot run yet is said to have stopped all the same.
    pub(crate) fn cancel_dropped(&mut self) {
        let dropped = std::mem::take(&mut *lock(&self.settings.dropped));
        if dropped.is_empty() {
            return;
        }
        let mut clones = Clones::new();
        for mut machine in dropped {
            let Some(&mut Removal { holder, .. }) = machine.notes_mut().removal.as_mut() else {
                continue;
            };
            if C::is_being_restored(&machine.body) {
                self.leave_family(holder, &mut machine);
            } else if machine.status().is_none() || self.can_call(machine.host(holder)) {
                self.cancel(holder, &mut machine);
                continue;
            } else {
                self.announce_end(holder, &mut machine, Status::Cancelled);
            }
            clones.extend(machine.try_clone().map(|clone| (holder, clone)));
            lock(&self.settings.dropped).push(machine);
        }
        self.counts.set_uncancelled::<C>((!clones.is_empty()).then(|| Arc::new(clones) as _));
    }
}

/// Has those wait that did in the frame to which [`MachineCounts`] has gone back. One that is not `Clone` has no part in a rollback.
pub(crate) fn roll_back<C: Chart>(world: &World) {
    let mut dropped = lock(&world.resource::<Settings<C>>().dropped);
    dropped.retain(|machine| machine.try_clone().is_none());
    let clones = world.resource::<MachineCounts>().uncancelled::<C>();
    for (holder, machine) in
        clones.and_then(|it| it.downcast_ref::<Clones<C>>()).into_iter().flatten()
    {
        dropped.extend(machine.try_clone().map(|mut clone| {
            clone.notes_mut().removal = Some(Removal::silent(*holder));
            clone
        }));
    }
}
