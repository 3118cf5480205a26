//! Carrying out what machines ask about their children, and what follows when they stop.

use std::ops::Range;

use bevy_ecs::prelude::*;
use fsm_runtime::HookError;
use fsm_runtime::StateView;
use fsm_runtime::drive::{Children, FamilyRequest, StartRequest, StateId};

use super::charts::{Charts, NewChild};
use super::{Family, Guests, MachineId};

/// The most children that start between two ticks. More can only be a loop.
const MOST_STARTS: u32 = 1 << 18;

/// Something to do to the world, once the commands of a call's hooks have been applied.
pub(crate) type Job = Box<dyn FnOnce(&mut World) + Send>;

/// `host` is the entity that the machine acts for.
pub(crate) fn job_for(
    request: FamilyRequest<Entity>,
    (id, host): (MachineId, Entity),
    family: &mut Family,
    view: StateView<'_>,
) -> Job {
    match request {
        FamilyRequest::Start { state, entity, name, machine } => {
            family.has_children = true;
            let (state, own) = (view.state_by_id(state).to_owned(), host);
            let child = NewChild { host: entity.unwrap_or(own), name, owner: id, state };
            Box::new(move |world| start(world, *machine, child, own))
        }
        FamilyRequest::Exit(states) => Box::new(move |world| exit(world, &id, &states)),
        FamilyRequest::EmitOwner(signal) => {
            let owner = family.owner.clone();
            Box::new(move |world| {
                if let Some(owner) = owner {
                    world.resource::<Charts>().due.owe(owner, [signal]);
                }
            })
        }
    }
}

/// Its children are cancelled, and its owner is told.
pub(crate) fn job_for_stop(id: MachineId, family: &mut Family) -> Job {
    let (owner, is_guest) = (family.owner.take(), family.is_guest);
    let children = std::mem::take(&mut family.children);
    Box::new(move |world| {
        children.running().for_each(|child| cancel(world, child, &id));
        if let Some(owner) = owner {
            owner.with(world, |family, _| family.children.end(&id));
            world.resource::<Charts>().due.owe(owner, None);
        }
        if is_guest {
            _ = world.try_despawn(id.entity);
        }
    })
}

/// `own` is the entity that the owner acts for.
fn start(world: &mut World, request: StartRequest, child: NewChild, own: Entity) {
    let (owner, name) = (child.owner.clone(), child.name.clone());
    if let Err(error) = try_start(world, request, child)
        && let Some(chart) = owner.erased(world)
    {
        let error = HookError::displayed(format!("the child `{name}` cannot start: {error}"));
        (chart.fail)(world, own, error);
    }
}

fn try_start(world: &mut World, request: StartRequest, child: NewChild) -> Result<(), HookError> {
    let (charts, template) = (world.resource::<Charts>(), request.template());
    let starts = {
        let mut lists = charts.due.lists();
        lists.starts = lists.starts.saturating_add(1);
        lists.starts
    };
    let problem = match charts.starters.get(template).cloned() {
        None => {
            format!("no plugin has `{template}`; add that of its machine, or use `register_at`")
        }
        Some(_) if starts > MOST_STARTS => "children keep starting children".into(),
        Some(_) if world.get_entity(child.host).is_err() => format!("{} is not there", child.host),
        Some(_) if is_in_use(world, &child) => format!("{} has a child of that name", child.host),
        Some(starter) => return starter(world, request, child),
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

fn exit(world: &mut World, owner: &MachineId, states: &Range<StateId>) {
    edit_children(world, owner, |children, view| children.exit(states, view));
}

/// Cancels the children that `edit` gives back. The owner may then be owed a signal.
pub(crate) fn edit_children(
    world: &mut World,
    owner: &MachineId,
    edit: impl FnOnce(&mut Children<MachineId>, StateView<'_>) -> Vec<MachineId>,
) {
    let dismissed = owner.with(world, |family, view| Some(edit(&mut family.children, view?)));
    dismissed.flatten().iter().flatten().for_each(|child| cancel(world, child, owner));
    world.resource::<Charts>().due.owe(owner.clone(), None);
}

pub(super) fn is_claimed(world: &mut World, child: &MachineId, owner: &MachineId) -> bool {
    owner.with(world, |family, _| family.children.contains(child)) == Some(true)
}

/// Tells whether it did.
pub(super) fn cancel_if_unclaimed(world: &mut World, child: &MachineId) -> bool {
    let owner = child.with(world, |family, _| family.owner.clone()).flatten();
    let owner = owner.filter(|owner| !is_claimed(world, child, owner));
    owner.inspect(|owner| cancel(world, child, owner)).is_some()
}

/// The clone of an owner lists children that are not its own, and leaves those alone.
fn cancel(world: &mut World, child: &MachineId, owner: &MachineId) {
    let is_guest =
        child.with(world, |it, _| (it.owner.as_ref() == Some(owner)).then_some(it.is_guest));
    match is_guest.flatten().zip(child.erased(world)) {
        Some((true, _)) => _ = world.despawn(child.entity),
        Some((false, chart)) => (chart.remove)(&mut world.entity_mut(child.entity)),
        None => {}
    }
}
