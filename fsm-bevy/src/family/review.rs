//! The end of a tick: checking who still owns whom, and sending owners their signals.

use std::collections::{BTreeSet, VecDeque};
use std::mem::take;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_runtime::drive::Queued;
use fsm_runtime::{CHAIN_LIMIT, HookError, Signal};

use super::MachineId;
use super::due::Due;
use super::endings::{cancel_if_unclaimed, is_claimed};
use super::moves::{Collisions, move_guests, read_moves};
use crate::request::charts::Charts;
use crate::request::outbox::Outbox;

/// As a command it runs after those of the tick, and needs no sync point of its own.
pub(crate) fn queue(mut commands: Commands<'_, '_>) {
    commands.queue(review);
}

/// The books are not right while a chart's requests are pending. That chart's own review follows those.
fn review(world: &mut World) {
    if world.resource::<Outbox>().is_busy() {
        return;
    }
    let due = world.resource::<Charts>().due.clone();
    let (owners, children, guests) = {
        let mut lists = due.lists();
        lists.starts = 0;
        (
            take(&mut lists.doubted_owners),
            take(&mut lists.doubted_children),
            take(&mut lists.vacated_guests),
        )
    };
    for guest in guests {
        if guest.rank(world).is_none() {
            _ = world.try_despawn(guest.entity);
        }
    }
    for owner in owners {
        read_moves(world, &due, &owner, Collisions::End);
        check_children(world, &owner);
    }
    let mut children = Vec::from_iter(children);
    children.sort_by_cached_key(|child| child.rank(world));
    for child in children {
        cancel_if_unclaimed(world, &child);
    }
    let mut disabled = Vec::new();
    // What is left after that many rounds waits for the next tick.
    for _ in 0..CHAIN_LIMIT {
        let mut owners = Vec::from_iter(take(&mut due.lists().owners));
        owners.sort_by_cached_key(|(owner, _)| owner.rank(world));
        if owners.is_empty() {
            break;
        }
        for (owner, signals) in owners {
            if owner.rank(world).is_none() {
                due.lists().kept.entry(owner).and_modify(|kept| kept.extend(signals));
            } else if world.get::<Disabled>(owner.entity).is_some() {
                disabled.push(owner);
            } else {
                tell(world, &due, &owner, signals);
            }
        }
    }
    for owner in disabled {
        due.owe(owner, None);
    }
}

/// A child that is gone, or is another's, counts as ended. One that nobody else claims is this owner's, wherever a scene has put that.
pub(crate) fn check_children(world: &mut World, owner: &MachineId) {
    let due = world.resource::<Charts>().due.clone();
    due.owe(owner.clone(), None);
    let Some(family) = owner.family(world) else { return };
    let host = family.host.unwrap_or(owner.entity);
    let mut former_hosts = BTreeSet::new();
    for child in family.children.running().cloned().collect::<Vec<_>>() {
        let named = child.family(world).and_then(|it| it.owner.clone());
        let Some(named) = named.filter(|it| it == owner || !is_claimed(world, &child, it)) else {
            owner.with(world, |family, _| family.children.end(&child));
            due.take_moves(&child);
            continue;
        };
        child.with(world, |family, _| {
            let was_left = named != *owner && family.host == Some(named.entity);
            former_hosts.extend(was_left.then_some(named.entity));
            (family.owner, family.shares_host) =
                (Some(owner.clone()), was_left || family.host == Some(host));
        });
    }
    for former in former_hosts {
        move_guests(world, owner, former);
    }
}

/// Sends what its children have sent, and then what has become of them.
fn tell(world: &mut World, due: &Due, owner: &MachineId, mut signals: VecDeque<Queued>) {
    let Some(chart) = owner.erased(world) else { return };
    let untold = owner.with(world, |family, _| {
        family.children.groups().iter().map(|it| it.untold as usize).sum::<usize>()
    });
    for _ in 0..CHAIN_LIMIT as usize + 2 * (signals.len() + untold.unwrap_or(0)) {
        signals.extend(due.lists().owners.remove(owner).into_iter().flatten());
        let signal = signals.pop_front().or_else(|| {
            owner.with(world, |it, view| it.children.next_signal(view?))?.map(Signal::into_queued)
        });
        let Some(signal) = signal else { return };
        (chart.send)(world, owner.entity, signal);
    }
    due.lists().owners.remove(owner);
    let error = HookError::displayed("it keeps starting children that end or signal it at once");
    (chart.fail)(world, owner.entity, error);
}
