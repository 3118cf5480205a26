//! What each request does to the world.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_runtime::Signal;
use fsm_runtime::drive::{Addressee, Queued, Request, Scope, StateId};

use super::charts::{Charts, ErasedChart, NewMachine};
use super::names::{find, is_global, machines_of};
use super::outbox::{Cut, Job, Outbox};
use crate::family::MachineId;
use crate::family::due::Due;
use crate::family::endings::edit_children;
use crate::family::start::start;
use crate::{Chart, StateMachine};

pub(crate) fn job_for<C: Chart>(
    request: Request<Entity>,
    holder: Entity,
    sender: &mut StateMachine<C>,
    due: &Due,
) -> Job {
    let (id, own) = (MachineId::of::<C>(holder), sender.host(holder));
    match request {
        Request::Start { scope, name, machine, owner } => {
            let state = owner.and_then(|state| note_child(sender, holder, state, due));
            let chain = sender.family().and_then(|it| it.chain.clone()).unwrap_or_default();
            let host = host_of(&scope, own);
            let shares_host = state.is_some() && host == Some(own);
            let new = NewMachine { host, shares_host, name, asker: id, state, chain };
            Box::new(move |world| start(world, *machine, new))
        }
        Request::Exit(exits) => Box::new(move |world| {
            edit_children(world, &id, |children, view| children.exit(&exits, view));
        }),
        Request::EmitOwner(signal) => {
            let (owner, due) = (sender.family().and_then(|it| it.owner.clone()), due.clone());
            Box::new(move |_| {
                if let Some(owner) = owner {
                    due.owe(owner, [signal]);
                }
            })
        }
        Request::Emit(to, signal) => counted(id, move |world| emit(world, &to, own, signal)),
        Request::Cancel(to) => counted(id, move |world| cancel(world, &to, own)),
        Request::Broadcast(template, signal) => counted(id, move |world| {
            let registered = world.resource::<Charts>().find(&template)?;
            (registered.broadcast)(world, signal);
            Ok(())
        }),
        Request::Suspend(entity) => Box::new(move |world| {
            _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(Disabled));
        }),
        Request::Resume(entity) => Box::new(move |world| {
            _ = world.get_entity_mut(entity).map(|mut it| _ = it.remove::<Disabled>());
        }),
        Request::Remove(entity) => Box::new(move |world| remove_silently(world, entity)),
    }
}

/// Notes that a state has asked for a child, and gives the state's name.
fn note_child<C: Chart>(
    sender: &mut StateMachine<C>,
    holder: Entity,
    state: StateId,
    due: &Due,
) -> Option<String> {
    let name = sender.started()?.view().by_name().state_by_id(state).to_owned();
    let family = sender.family_mut();
    (family.has_children, family.due, family.holder) = (true, Some(due.clone()), Some(holder));
    Some(name)
}

fn emit(
    world: &mut World,
    to: &Addressee<Entity>,
    own: Entity,
    signal: Queued,
) -> Result<(), String> {
    match resolve(world, to, own).and_then(|it| refuse_disabled(world, it, to)) {
        Ok((chart, holder)) => (chart.send)(world, holder, signal),
        Err(problem) if to.must_run => {
            return Err(format!("`{}` cannot be sent: {problem}", signal.name()));
        }
        Err(_) => {}
    }
    Ok(())
}

fn cancel(world: &mut World, to: &Addressee<Entity>, own: Entity) -> Result<(), String> {
    match resolve(world, to, own) {
        Ok((chart, holder)) => chart.remove(world, holder),
        Err(problem) if to.must_run => return Err(format!("cannot cancel: {problem}")),
        Err(_) => {}
    }
    Ok(())
}

fn remove_silently(world: &mut World, entity: Entity) {
    let machines = machines_of(world, Some(entity));
    for &(chart, holder) in &machines {
        (chart.silence)(world, holder);
    }
    for (chart, holder) in machines {
        chart.remove(world, holder);
    }
}

/// A job that can run hooks, and so be part of an endless chain. Its error is the sender's.
fn counted(
    sender: MachineId,
    job: impl FnOnce(&mut World) -> Result<(), String> + Send + 'static,
) -> Job {
    Box::new(move |world| {
        let result = match world.resource::<Outbox>().admit_request() {
            Ok(()) => job(world),
            Err(Cut { is_first: true }) => {
                Err("hooks kept making requests of each other, and the rest are dropped".to_owned())
            }
            Err(Cut { is_first: false }) => Ok(()),
        };
        result.unwrap_or_else(|problem| sender.fail(world, problem));
    })
}

fn host_of(scope: &Scope<Entity>, own: Entity) -> Option<Entity> {
    match *scope {
        Scope::Global => None,
        Scope::Own => Some(own),
        Scope::Entity(entity) => Some(entity),
    }
}

fn resolve(
    world: &mut World,
    to: &Addressee<Entity>,
    own: Entity,
) -> Result<(ErasedChart, Entity), String> {
    let name = to
        .name
        .as_ref()
        .ok_or("a handle means a machine of a `Runtime`; give an entity and a name")?;
    let host = host_of(&to.scope, own).filter(|&it| !is_global(world, it));
    find(world, host, name)
}

fn refuse_disabled(
    world: &World,
    machine: (ErasedChart, Entity),
    to: &Addressee<Entity>,
) -> Result<(ErasedChart, Entity), String> {
    match (world.get::<Disabled>(machine.1), &to.name) {
        (Some(_), Some(name)) => Err(format!("the entity of `{name}` is disabled")),
        _ => Ok(machine),
    }
}
