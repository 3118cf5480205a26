//! Cancelling children, and what follows when a machine stops.

use bevy_ecs::prelude::*;
use fsm_runtime::StateView;
use fsm_runtime::drive::Children;

use super::{Family, MachineId};
use crate::request::charts::Charts;
use crate::request::outbox::Job;

/// Its children are cancelled, and its owner is told.
pub(crate) fn job_for_stop(id: MachineId, family: &mut Family) -> Job {
    let (owner, is_guest) = (family.owner.take(), family.is_guest);
    let children = std::mem::take(&mut family.children);
    Box::new(move |world| {
        world.resource::<Charts>().due.lists().kept.remove(&id);
        cancel_all(world, children.running().cloned().collect(), &id);
        // The owner may have put a new child in its place by now.
        let is_replaced = id.with(world, |family, _| family.owner == owner) == Some(true);
        if let Some(owner) = owner.filter(|_| !is_replaced) {
            owner.with(world, |family, _| family.children.end(&id));
            world.resource::<Charts>().due.owe(owner, None);
        }
        if is_guest {
            _ = world.try_despawn(id.entity);
        }
    })
}

/// Cancels the children that `edit` gives back. The owner may then be owed a signal.
pub(crate) fn edit_children(
    world: &mut World,
    owner: &MachineId,
    edit: impl FnOnce(&mut Children<MachineId>, StateView<'_>) -> Vec<MachineId>,
) {
    let dismissed = owner.with(world, |family, view| Some(edit(&mut family.children, view?)));
    cancel_all(world, dismissed.flatten().unwrap_or_default(), owner);
    world.resource::<Charts>().due.owe(owner.clone(), None);
}

pub(super) fn is_claimed(world: &World, child: &MachineId, owner: &MachineId) -> bool {
    owner.family(world).is_some_and(|family| family.children.contains(child))
}

/// Tells whether it did.
pub(super) fn cancel_if_unclaimed(world: &mut World, child: &MachineId) -> bool {
    let owner = child.with(world, |family, _| family.owner.clone()).flatten();
    let owner = owner.filter(|owner| !is_claimed(world, child, owner));
    owner.inspect(|owner| cancel(world, child, owner)).is_some()
}

/// The order does not depend on their entities, which a scene or a rollback may change.
fn cancel_all(world: &mut World, mut children: Vec<MachineId>, owner: &MachineId) {
    children.sort_by_cached_key(|child| child.rank(world));
    for child in children {
        cancel(world, &child, owner);
    }
}

/// The clone of an owner lists children that are not its own, and leaves those alone.
pub(super) fn cancel(world: &mut World, child: &MachineId, owner: &MachineId) {
    let is_own = child.with(world, |it, _| it.owner.as_ref() == Some(owner)) == Some(true);
    if let Some(chart) = child.erased(world).filter(|_| is_own) {
        chart.remove(world, child.entity);
    }
}
