//! Telling a machine's relatives that it has gone to another entity.
//!
//! They may be on the move themselves: taken and not yet inserted, or assigned and not yet noticed. So a move is left at the
//! place by which each relative is known, and one that arrives first reads what was left at its old place.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use bevy_ecs::prelude::*;

use super::due::Due;
use super::guests::make_guest;
use super::{Family, MachineId};
use crate::request::charts::Charts;
use crate::request::outbox::Job;

/// A machine's old place, and its new one.
pub(super) type Move = [MachineId; 2];

/// For a machine that has gone from one entity to another. It acts for that now, and its guests follow it.
pub(crate) fn job_for_move([old, new]: Move, family: &mut Family) -> Job {
    if old == new {
        return Box::new(move |world| world.resource::<Charts>().due.forward_signals(&old, &new));
    }
    family.holder = Some(new.entity);
    let (old_host, was_guest) =
        (family.host.take().unwrap_or(old.entity), take(&mut family.is_guest));
    family.shares_host = false;
    let relatives: Vec<_> = family.relatives().cloned().collect();
    Box::new(move |world| {
        let due = world.resource::<Charts>().due.clone();
        let mut unread = due.take_moves(&old);
        let (relatives, missed) = follow(&relatives, &mut unread);
        due.leave_moves(&old, unread);
        due.leave_moves(&new, missed);
        for relative in &relatives {
            due.leave_moves(relative, vec![[old.clone(), new.clone()]]);
        }
        for reader in [&new].into_iter().chain(&relatives) {
            read_moves(world, &due, reader, Collisions::Wait);
        }
        if !due.lists().moves.is_empty() {
            notice_assigned(world);
        }
        due.forward_signals(&old, &new);
        move_guests(world, &new, old_host);
        // Bevy may still be moving other components off it.
        if was_guest {
            due.lists().vacated_guests.push(old);
        }
    })
}

/// Looks for machines that have been moved through `&mut`, of which Bevy tells nobody.
pub(super) fn notice_assigned(world: &mut World) {
    for chart in world.resource::<Charts>().all().collect::<Vec<_>>() {
        (chart.notice_assigned)(world);
    }
}

/// What an owner does when one child has moved to the place of another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Collisions {
    /// The other may be about to move too.
    Wait,
    /// The other was written over.
    End,
}

/// Has a machine learn of the moves that were left for it, if it is there.
pub(super) fn read_moves(world: &mut World, due: &Due, reader: &MachineId, collisions: Collisions) {
    let mut unread = due.take_moves(reader);
    if unread.is_empty() {
        return;
    }
    let has_read = reader.with(world, |family, _| {
        let before: Vec<_> = family.relatives().cloned().collect();
        let (after, read) = follow(&before, &mut unread);
        let moved: BTreeMap<_, _> =
            before.iter().zip(&after).filter(|(old, new)| old != new).collect();
        let stayed: BTreeSet<_> = before.iter().filter(|it| !moved.contains_key(it)).collect();
        let displaced: Vec<_> = moved.values().filter(|&it| stayed.contains(it)).collect();
        if !displaced.is_empty() && collisions == Collisions::Wait {
            unread.extend(read);
            return false;
        }
        for child in displaced {
            family.children.end(child);
        }
        family.map_relatives(|it| (*moved.get(it).unwrap_or(&it)).clone());
        true
    });
    if has_read == Some(false) {
        due.doubt_owner(reader.clone());
    }
    due.leave_moves(reader, unread);
}

/// Where some machines are after those of the moves that are theirs, which it takes. If two are at one place, then the one
/// that has been there longer leaves first.
fn follow(machines: &[MachineId], moves: &mut Vec<Move>) -> (Vec<MachineId>, Vec<Move>) {
    let mut places = machines.to_vec();
    let theirs = moves.extract_if(.., |[old, new]| {
        let there = (0..places.len()).filter(|&it| places[it] == *old);
        let first = there.min_by_key(|&it| places[it] != machines[it]);
        first.inspect(|&it| places[it] = new.clone()).is_some()
    });
    let theirs = theirs.collect();
    (places, theirs)
}

/// The children that acted for the same entity as their owner go on doing so, and so do theirs.
pub(super) fn move_guests(world: &mut World, owner: &MachineId, old_host: Entity) {
    let new_host = owner.entity;
    let mut owners = Vec::from_iter((new_host != old_host).then(|| owner.clone()));
    while let Some(owner) = owners.pop() {
        let Some(family) = owner.family(world) else { continue };
        let mut children: Vec<_> = family.children.running().cloned().collect();
        children.sort_by_cached_key(|child| child.rank(world));
        for child in children {
            let follows = child.with(world, |family, _| {
                let follows =
                    family.owner.as_ref() == Some(&owner) && family.host == Some(old_host);
                family.host = if follows { Some(new_host) } else { family.host };
                follows
            });
            if follows == Some(true) {
                make_guest(world, child.entity, new_host);
                owners.push(child);
            }
        }
    }
}
