//! Joining families again, after a rollback has respawned some of their entities.

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;

use crate::charts::Charts;
use crate::{Chart, GlobalHolder, GlobalMachine, GuestOf, StateMachine};

pub(crate) fn relink(world: &mut World) {
    let mut members = Vec::new();
    for chart in world.resource::<Charts>().all().collect::<Vec<_>>() {
        members.extend((chart.in_families)(world).into_iter().map(|it| chart.on(it)));
    }
    members.sort_by_cached_key(|it| it.rank(world));
    let mut holders = EntityHashMap::new();
    for member in &members {
        let former = member.with(world, |family, _| family.holder.replace(member.entity));
        holders.extend(former.flatten().map(|former| (former, member.entity)));
    }
    for member in members {
        let place = member.with(world, |family, _| {
            family.map_entities(&mut holders);
            family.is_guest.then_some(family.host)
        });
        // All guests are put back, so that each entity has them in the order in which they came.
        match place.flatten() {
            Some(Some(host)) => _ = world.entity_mut(member.entity).insert(GuestOf(host)),
            Some(None) => _ = world.entity_mut(member.entity).insert_if_new(GlobalHolder),
            None => {}
        }
    }
}

/// The entities whose machine of a chart has a family.
pub(crate) fn in_families<C: Chart>(world: &mut World) -> Vec<Entity> {
    let mut local = world.query_filtered::<(Entity, &StateMachine<C>), Allow<Disabled>>();
    let mut global = world.query::<(Entity, &GlobalMachine<C>)>();
    let all = local.iter(world).chain(global.iter(world).map(|(entity, it)| (entity, &it.0)));
    all.filter(|(_, machine)| machine.family().is_some()).map(|(entity, _)| entity).collect()
}
