//! Starting a child, and telling its owner if that fails.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;
use fsm_runtime::HookError;
use fsm_runtime::drive::StartRequest;

use super::MachineId;
use super::chain::{Chain, Cut};
use super::charts::Charts;
use super::guests::{Guests, spawn_guest};
use super::requests::cancel_if_unclaimed;
use crate::{Chart, StateMachine};

/// The most children that start between two ticks. More can only be a loop.
const MOST_STARTS: u32 = 1 << 18;

/// Puts a child on an entity, or on a guest of it.
pub(crate) type Starter =
    Arc<dyn Fn(&mut World, StartRequest, NewChild) -> Result<(), HookError> + Send + Sync>;

/// Where a child goes, and whose it is.
#[derive(Clone)]
pub(crate) struct NewChild {
    pub(super) host: Entity,
    /// Whether its owner acts for that entity too.
    pub(super) shares_host: bool,
    pub(super) name: String,
    pub(super) owner: MachineId,
    pub(super) state: String,
    pub(super) chain: Chain,
}

/// One that cannot start counts as ended, unless it is part of a loop, which that could set off again.
pub(super) fn start(world: &mut World, request: StartRequest, mut child: NewChild) {
    const ENDLESS: &str = "children kept starting children";
    let due = world.resource::<Charts>().due.clone();
    let starts = {
        let mut lists = due.lists();
        lists.starts = lists.starts.saturating_add(1);
        lists.starts
    };
    let problem = match child.chain.extend(request.template()) {
        Err(Cut { is_first: false, .. }) => return,
        Err(Cut { depth, .. }) => format!("{ENDLESS}, and were cut at depth {depth}"),
        Ok(()) if starts > MOST_STARTS => ENDLESS.to_owned(),
        Ok(()) => {
            let Err(problem) = try_start(world, request, &child) else { return };
            child.owner.with(world, |family, _| family.children.add_failed(&child.state));
            due.owe(child.owner.clone(), None);
            problem.to_string()
        }
    };
    report(world, &child.owner, &child.name, &problem);
}

/// Removes a child that has waited for its template in vain.
#[cfg(feature = "asset")]
pub(crate) fn abandon(world: &mut World, child: &MachineId, problem: &str) {
    let names = child.with(world, |family, _| family.owner.clone().zip(family.name.clone()));
    if let Some((owner, name)) = names.flatten() {
        super::requests::cancel(world, child, &owner);
        report(world, &owner, &name, problem);
    }
}

fn report(world: &mut World, owner: &MachineId, name: &str, problem: &str) {
    if let Some(chart) = owner.erased(world) {
        let error = HookError::displayed(format!("the child `{name}` cannot start: {problem}"));
        (chart.fail)(world, owner.entity, error);
    }
}

fn try_start(world: &mut World, request: StartRequest, child: &NewChild) -> Result<(), HookError> {
    let template = request.template();
    let problem = match world.resource::<Charts>().starters.get(template).cloned() {
        None => {
            format!("no plugin has `{template}`; add that of its machine, or use `register_at`")
        }
        Some(_) if world.get_entity(child.host).is_err() => format!("{} is not there", child.host),
        Some(_) if is_in_use(world, child) => format!("{} has a child of that name", child.host),
        Some(starter) => return starter(world, request, child.clone()),
    };
    Err(HookError::displayed(problem))
}

/// A child whose owner no longer claims it gives up its name.
fn is_in_use(world: &mut World, child: &NewChild) -> bool {
    let guests = world.get::<Guests>(child.host).into_iter().flat_map(Guests::iter);
    let charts = world.resource::<Charts>();
    let ids: Vec<_> = guests.chain([child.host]).flat_map(|it| charts.ids(it)).collect();
    ids.iter().any(|id| {
        id.with(world, |family, _| family.name.as_ref() == Some(&child.name)) == Some(true)
            && !cancel_if_unclaimed(world, id)
    })
}

impl NewChild {
    /// Inserts the machine on its entity, or on a guest of that if its owner or another machine of the chart is there. It
    /// starts even if its owner has stopped, so that its `on_cancel` can clean up what was made for it.
    pub(crate) fn place<C: Chart>(self, world: &mut World, mut machine: StateMachine<C>) {
        let Self { host, shares_host, name, owner, state, chain } = self;
        let is_former_child =
            |it: &StateMachine<C>| it.status().is_some() && !it.is_running() && it.name().is_some();
        let is_global = world.get::<IsResource>(host).is_some();
        let is_taken =
            shares_host || !world.get::<StateMachine<C>>(host).is_none_or(is_former_child);
        let entity = match (is_global, is_taken) {
            (true, _) => world.spawn_empty().id(),
            (false, true) => spawn_guest(world, host),
            (false, false) => host,
        };
        let (child, due) = (MachineId::of::<C>(entity), world.resource::<Charts>().due.clone());
        if owner.with(world, |family, _| family.children.add(&state, child.clone())).is_none() {
            due.doubt_children([child].into_iter());
        }
        due.owe(owner.clone(), None);
        let family = machine.family_mut();
        (family.name, family.owner, family.due) = (Some(name), Some(owner), Some(due));
        (family.is_guest, family.host) = (entity != host, (is_taken && !is_global).then_some(host));
        family.chain = Some(chain);
        world.entity_mut(entity).insert(machine);
    }
}
