//! Machines that have left their entity and been dropped, until their `on_cancel` can run.
//!
//! [`MachineCounts`] has a clone of each that has to wait, which is how rollbacks and scenes bring them back.

use std::any::{Any, type_name};
use std::collections::HashMap;
use std::sync::Arc;

use bevy_ecs::entity::{Entities, MapEntities};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use fsm_runtime::Status;

use super::runner::Runner;
use crate::chart::TemplatesOf;
use crate::component::notes::{Inbox, Removal};
use crate::plugin::settings::Settings;
use crate::rollback::counts::AnyUncancelled;
use crate::{Chart, MachineCounts, StateMachine, Takes, lock};

/// The clone of a machine that waits.
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Clone, Serialize, Deserialize, type_path = false),
    reflect(where C: crate::Reflected)
)]
pub(crate) struct Uncancelled<C: Chart> {
    pub(crate) holder: Entity,
    /// Whether the world has been told that it has stopped.
    pub(crate) is_told: bool,
    pub(crate) machine: StateMachine<C>,
}

impl<C: Chart<Body: Clone>> Clone for Uncancelled<C> {
    fn clone(&self) -> Self {
        Self { machine: self.machine.clone(), ..*self }
    }
}

impl<C: Chart> AnyUncancelled for Uncancelled<C> {
    fn mapped(&self, mut mapper: &mut dyn EntityMapper) -> Option<Arc<dyn AnyUncancelled>> {
        let mut machine = self.machine.try_clone()?;
        MapEntities::map_entities(&mut machine, &mut mapper);
        Some(Arc::new(Self { holder: mapper.get_mapped(self.holder), machine, ..*self }))
    }
}

impl<C: Takes<P>, P: SystemParam + 'static> Runner<'_, '_, C, P> {
    /// Readies those from a scene for [`cancel_dropped`](Self::cancel_dropped), which cannot reach their templates.
    pub(crate) fn restore_dropped(&mut self, templates: &mut TemplatesOf<'_, '_, C>) {
        let mut dropped = self.take_dropped();
        for machine in &mut dropped {
            C::restore_removed(machine, templates);
        }
        lock(&self.settings.dropped).splice(..0, dropped);
    }

    /// Whether a machine that has left an entity still waits for its template.
    #[cfg(feature = "asset")]
    pub(crate) fn is_restoring_dropped(&self, holder: Entity) -> bool {
        lock(&self.settings.dropped).iter().any(|machine| {
            C::is_being_restored(&machine.body)
                && machine.removal().is_some_and(|it| it.holder == holder)
        })
    }

    /// One whose hooks cannot run yet is said to have stopped all the same.
    pub(crate) fn cancel_dropped(&mut self) {
        let dropped = self.take_dropped();
        if dropped.is_empty() {
            return;
        }
        let mut clones = Vec::new();
        for mut machine in dropped {
            let Some(&Removal { holder, .. }) = machine.removal() else { continue };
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
        self.counts.of::<C>().uncancelled = clones;
    }

    fn take_dropped(&mut self) -> Vec<StateMachine<C>> {
        let mut dropped = std::mem::take(&mut *lock(&self.settings.dropped));
        let clones = &mut self.counts.bypass_change_detection().of::<C>().uncancelled;
        add_restored(&mut dropped, clones, self.entities);
        dropped
    }
}

/// Adds those whose clones a rollback or a scene has brought. They come first, and take the place of their originals.
fn add_restored<C: Chart>(
    dropped: &mut Vec<StateMachine<C>>,
    clones: &mut Vec<Arc<dyn AnyUncancelled>>,
    entities: &Entities,
) {
    if clones.is_empty() || clones_of(dropped).map(address).eq(clones.iter().map(address)) {
        return;
    }
    let restored: Vec<_> = clones.iter().filter_map(original).collect();
    let holders: HashMap<_, _> =
        restored.iter().filter_map(|it| Some((it.number, it.removal()?.holder))).collect();
    // A scene maps an entity that is gone to another that is gone.
    let is_same = |old: Entity, new: &Entity| old == *new || !entities.contains_spawned(old);
    dropped.retain(|machine| {
        let old = machine.removal().filter(|it| it.clone.is_some()).map(|it| it.holder);
        old.zip(holders.get(&machine.number)).is_none_or(|(old, new)| !is_same(old, new))
    });
    dropped.splice(..0, restored);
    *clones = clones_of(dropped).cloned().collect();
}

fn clones_of<C: Chart>(
    dropped: &[StateMachine<C>],
) -> impl Iterator<Item = &Arc<dyn AnyUncancelled>> {
    dropped.iter().filter_map(|it| it.removal()?.clone.as_ref())
}

fn address(clone: &Arc<dyn AnyUncancelled>) -> *const () {
    Arc::as_ptr(clone).cast()
}

fn original<C: Chart>(clone: &Arc<dyn AnyUncancelled>) -> Option<StateMachine<C>> {
    let &Uncancelled { holder, is_told, ref machine } = (&**clone as &dyn Any).downcast_ref()?;
    let mut machine = machine.try_clone()?;
    let clone = Some(Arc::clone(clone));
    machine.notes_mut().removal = Some(Removal { is_told, clone, ..Removal::silent(holder) });
    Some(machine)
}

/// It is only made once, however long the machine waits.
fn shared_clone<C: Chart>(machine: &mut StateMachine<C>) -> Option<Arc<dyn AnyUncancelled>> {
    let &Removal { holder, is_told, ref clone, .. } = machine.removal()?;
    if clone.is_some() {
        return clone.clone();
    }
    machine.notes_mut().inbox = Inbox::default();
    let clone = Arc::new(Uncancelled { holder, is_told, machine: machine.try_clone()? });
    Some(Arc::clone(machine.notes_mut().removal.as_mut()?.clone.insert(clone)))
}

/// Whether any waits, even one that a scene or a rollback has just brought.
pub(crate) fn any<C: Chart>(world: &World) -> bool {
    let count = world.resource::<MachineCounts>().0.get(type_name::<C>());
    count.is_some_and(|it| !it.uncancelled.is_empty())
        || !lock(&world.resource::<Settings<C>>().dropped).is_empty()
}

/// Only those wait that did in the frame to which a rollback has gone. One that is not `Clone` has no part in that.
pub(crate) fn roll_back<C: Chart>(world: &World) {
    lock(&world.resource::<Settings<C>>().dropped).retain(|machine| machine.try_clone().is_none());
}
