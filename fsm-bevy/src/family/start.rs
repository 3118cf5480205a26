//! Starting a machine that a hook has asked for, and telling the one that asked if that fails.

use bevy_ecs::prelude::*;
use fsm_runtime::drive::StartRequest;

use super::MachineId;
use super::chain::Cut;
use super::endings::cancel_if_unclaimed;
use super::guests::spawn_guest;
use crate::request::charts::{Charts, NewMachine};
use crate::request::names::{GlobalHolder, is_global, machines_of};
use crate::{Chart, StateMachine};

/// The most machines that hooks start between two ticks. More can only be a loop.
const MOST_STARTS: u32 = 1 << 18;

/// A child that cannot start counts as ended, unless it is part of a loop, which that could set off again.
pub(crate) fn start(world: &mut World, request: StartRequest, mut new: NewMachine) {
    const ENDLESS: &str = "children kept starting children";
    let due = world.resource::<Charts>().due.clone();
    let starts = {
        let mut lists = due.lists();
        lists.starts = lists.starts.saturating_add(1);
        lists.starts
    };
    new.host = new.host.filter(|&it| !is_global(world, it));
    let problem = match new.chain.extend(request.template()) {
        Err(Cut { is_first: false, .. }) => return,
        Err(Cut { depth, .. }) => format!("{ENDLESS}, and were cut at depth {depth}"),
        Ok(()) if starts > MOST_STARTS => ENDLESS.to_owned(),
        Ok(()) => {
            let Err(problem) = try_start(world, request, &new) else { return };
            if let Some(state) = &new.state {
                new.asker.with(world, |family, _| family.children.add_failed(state));
                due.owe(new.asker.clone(), None);
            }
            problem
        }
    };
    let noun = if new.state.is_some() { "child" } else { "machine" };
    new.asker.fail(world, format!("the {noun} `{}` cannot start: {problem}", new.name));
}

/// Removes a child that has waited for its template in vain.
#[cfg(feature = "asset")]
pub(crate) fn abandon(world: &mut World, child: &MachineId, problem: &str) {
    let names = child.with(world, |family, _| family.owner.clone().zip(family.name.clone()));
    if let Some((owner, name)) = names.flatten() {
        super::endings::cancel(world, child, &owner);
        owner.fail(world, format!("the child `{name}` cannot start: {problem}"));
    }
}

fn try_start(world: &mut World, request: StartRequest, new: &NewMachine) -> Result<(), String> {
    let registered = world.resource::<Charts>().find(request.template())?;
    match new.host {
        Some(host) if world.get_entity(host).is_err() => Err(format!("{host} is not there")),
        Some(host) if is_in_use(world, new) => Err(format!("{host} has a machine of that name")),
        None if is_in_use(world, new) => Err("a global machine has that name".to_owned()),
        _ => (registered.start)(world, request, new.clone()).map_err(|problem| problem.to_string()),
    }
}

/// A child whose owner no longer claims it gives up its name.
fn is_in_use(world: &mut World, new: &NewMachine) -> bool {
    machines_of(world, new.host).into_iter().any(|(chart, holder)| {
        (chart.identity)(world, holder).is_some_and(|it| it.name == Some(&new.name))
            && !cancel_if_unclaimed(world, &chart.on(holder))
    })
}

impl NewMachine {
    /// Inserts the machine on its entity, or on a guest of that if its owner or another machine of the chart is there. A
    /// child starts even if its owner has stopped, so that its `on_cancel` can clean up what was made for it.
    pub(crate) fn place<C: Chart>(self, world: &mut World, mut machine: StateMachine<C>) {
        let Self { host, shares_host, name, asker, state, chain } = self;
        let has_made_way =
            |it: &StateMachine<C>| it.status().is_some() && !it.is_running() && it.name().is_some();
        let entity = match host {
            None => world.spawn(GlobalHolder).id(),
            Some(host)
                if !shares_host && world.get::<StateMachine<C>>(host).is_none_or(has_made_way) =>
            {
                host
            }
            Some(host) => spawn_guest(world, host),
        };
        let (family, due) = (machine.family_mut(), world.resource::<Charts>().due.clone());
        if let Some(state) = state {
            let child = MachineId::of::<C>(entity);
            if asker.with(world, |family, _| family.children.add(&state, child.clone())).is_none() {
                due.doubt_children([child].into_iter());
            }
            due.owe(asker.clone(), None);
            family.owner = Some(asker);
        }
        (family.name, family.due, family.chain) = (Some(name), Some(due), Some(chain));
        (family.is_guest, family.host) = (Some(entity) != host, host.filter(|&it| it != entity));
        (family.holder, family.shares_host) = (Some(entity), shares_host && family.host.is_some());
        world.entity_mut(entity).insert(machine);
    }
}
