//! Joining families again, after a machine has moved or a rollback has respawned some of their entities.

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;

use super::guests::make_guest;
use super::{Family, MachineId};
use crate::request::charts::Charts;
use crate::request::outbox::Job;
use crate::{GlobalHolder, GuestOf};

/// For a machine that has gone from one entity to another. It acts for that now, and its guests follow it.
pub(crate) fn job_for_move([old, new]: [MachineId; 2], family: &mut Family) -> Job {
    family.holder = Some(new.entity);
    let (old_host, was_guest) =
        (family.host.take().unwrap_or(old.entity), std::mem::take(&mut family.is_guest));
    let (owner, children) =
        (family.owner.clone(), family.children.running().cloned().collect::<Vec<_>>());
    Box::new(move |world| {
        for relative in owner.iter().chain(&children) {
            let follows = relative.with(world, |family, _| {
                // Two of its children have changed places, or one was written over the other and so has ended it.
                if family.children.contains(&new) {
                    family.due.iter().for_each(|due| due.doubt_owner(relative.clone()));
                    return false;
                }
                family.map_relatives(|it| if *it == old { &new } else { it }.clone());
                let follows = family.owner.as_ref() == Some(&new) && family.host == Some(old_host);
                family.host = if follows { Some(new.entity) } else { family.host };
                follows
            });
            if follows == Some(true) {
                make_guest(world, relative.entity, new.entity);
            }
        }
        // Bevy may still be moving other components off it.
        if was_guest {
            world.resource::<Charts>().due.lists().vacated_guests.push(old);
        }
    })
}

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
    // The frame may have been saved between an owner's being written over and the review of its children.
    world.resource::<Charts>().due.doubt_children(members.iter().cloned());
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
