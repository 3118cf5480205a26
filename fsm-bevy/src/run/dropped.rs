//! Machines that have left their entity and been dropped, until their `on_cancel` can run.

use std::any::Any;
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

struct Waiting<C: Chart> {
    holder: Entity,
    machine: StateMachine<C>,
}

impl<C: Chart> Uncancelled for Waiting<C> {
    fn mapped(&self, mut mapper: &mut dyn EntityMapper) -> Option<Arc<dyn Uncancelled>> {
        let mut machine = self.machine.try_clone()?;
        MapEntities::map_entities(&mut machine, &mut mapper);
        Some(Arc::new(Self { holder: mapper.get_mapped(self.holder), machine }))
    }
}

impl<C: Takes<P>, P: SystemParam + 'static> Runner<'_, '_, C, P> {
    /// One whose hooks cannot run yet is said to have stopped all the same.
    pub(crate) fn cancel_dropped(&mut self) {
        let dropped = std::mem::take(&mut *lock(&self.settings.dropped));
        if dropped.is_empty() {
            return;
        }
        let mut clones = Vec::new();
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
            clones.extend(shared_clone(&mut machine));
            lock(&self.settings.dropped).push(machine);
        }
        self.counts.set_uncancelled::<C>(clones);
    }
}

/// It is only made once, however long the machine waits.
fn shared_clone<C: Chart>(machine: &mut StateMachine<C>) -> Option<Arc<dyn Uncancelled>> {
    let removal = machine.notes_mut().removal.as_ref()?;
    let (holder, clone) = (removal.holder, removal.clone.clone());
    let clone = clone.or_else(|| Some(Arc::new(Waiting { holder, machine: machine.try_clone()? })));
    machine.notes_mut().removal.as_mut()?.clone.clone_from(&clone);
    clone
}

/// Has those wait that did in the frame to which [`MachineCounts`] has gone back. One that is not `Clone` has no part in a rollback.
pub(crate) fn roll_back<C: Chart>(world: &World) {
    let mut dropped = lock(&world.resource::<Settings<C>>().dropped);
    dropped.retain(|machine| machine.try_clone().is_none());
    let clones = world.resource::<MachineCounts>().uncancelled::<C>().iter();
    dropped.extend(clones.filter_map(|clone| {
        let waiting: &Waiting<C> = (&**clone as &dyn Any).downcast_ref()?;
        let mut machine = waiting.machine.try_clone()?;
        machine.notes_mut().removal = Some(Removal::silent(waiting.holder));
        Some(machine)
    }));
}
