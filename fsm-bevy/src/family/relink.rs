//! Joining families again, after a rollback has respawned some of their entities.

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;

use super::guests::restore_guest;
use crate::GlobalHolder;
use crate::request::charts::Charts;

pub(crate) fn relink(world: &mut World) {
    let mut members = Vec::new();
    for chart in world.resource::<Charts>().all().collect::<Vec<_>>() {
        members.extend((chart.in_families)(world).into_iter().map(|it| chart.on(it)));
    }
    members.sort_by_cached_key(|it| it.rank(world));
    let (mut holders, due) = (EntityHashMap::new(), world.resource::<Charts>().due.clone());
    for member in &members {
        let former = member.with(world, |family, _| {
            family.due = Some(due.clone());
            family.holder.replace(member.entity)
        });
        holders.extend(former.flatten().map(|former| (former, member.entity)));
    }
    // The frame may have been saved between an owner's being written over and the review of its children.
    due.doubt_children(members.iter().cloned());
    for member in members {
        let place = member.with(world, |family, _| {
            family.map_entities(&mut holders);
            family.is_guest.then_some(family.host)
        });
        // All guests are put back, so that each entity has them in the order in which they came.
        match place.flatten() {
            Some(Some(host)) => restore_guest(world, member.entity, host),
            Some(None) => _ = world.entity_mut(member.entity).insert_if_new(GlobalHolder),
            None => {}
        }
    }
}
