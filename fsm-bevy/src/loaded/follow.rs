//! Starting machines when their templates have loaded, and moving them when those change.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::cell::RefCell;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use fsm_runtime::Reload;
use fsm_runtime::drive::{Driver, Input};

use super::Loaded;
use super::library::Templates;
use super::vocabulary::{Bound, Vocabulary};
use crate::compat::OnInsert;
use crate::component::global::MachineComponent;
use crate::family::MachineId;
use crate::family::endings::edit_children;
use crate::family::start::abandon;
use crate::mirror::Occasion;
use crate::run::runner::Runner;
use crate::run::systems::Machines;
use crate::signal::waiting::StartNow;
use crate::{Entered, Exited, GlobalMachine, StateMachine};

type RunnerOf<'w, 's, V> = Runner<'w, 's, Loaded<V>, <V as Vocabulary>::Param>;

/// It waits for the chart's other observers of the insertion, whose order is not known.
pub(super) fn on_insert<V: Vocabulary, O: MachineComponent<Loaded<V>>>(
    insert: OnInsert<'_, '_, O>,
    mut commands: Commands<'_, '_>,
) {
    commands.trigger(StartNow::<Loaded<V>>::new(insert.entity));
}

pub(super) fn start_now<V: Vocabulary>(
    start: On<'_, '_, StartNow<Loaded<V>>>,
    mut local: Query<'_, '_, &mut StateMachine<Loaded<V>>, Allow<Disabled>>,
    mut global: Query<'_, '_, &mut GlobalMachine<Loaded<V>>>,
    mut runner: RunnerOf<'_, '_, V>,
    mut templates: Templates<'_, V>,
) {
    if runner.is_rolling_back() {
        return;
    }
    runner.restore_dropped(&mut templates);
    let entity = start.entity;
    let global = global.get_mut(entity).map(|it| it.map_unchanged(MachineComponent::machine));
    let Some(component) =
        local.get_mut(entity).or(global).ok().filter(|it| it.body.machine.is_none())
    else {
        return;
    };
    runner.visit(entity, component, |runner, component| {
        let asset = component.body.template.load(&templates.server);
        let Some(template) = templates.get(asset) else {
            abandon_if_child(runner, entity, component, || templates.failure(asset));
            return false;
        };
        // Spawning a scene runs no hooks, so the signals in it wait for the next tick or signal.
        let may_hear =
            start.is_signalled || component.body.saved.is_none() && !component.is_from_scene();
        let has_started = follow(runner, entity, component, &template, &templates.library.reload);
        may_hear && runner.send_waiting(entity, component) || has_started
    });
}

pub(super) fn take_up<V: Vocabulary>(
    mut machines: Machines<'_, '_, Loaded<V>, V::Param>,
    mut templates: Templates<'_, V>,
) {
    machines.runner.restore_dropped(&mut templates);
    if machines.runner.is_held() {
        return;
    }
    templates.update(|asset, new, reload| {
        let global = machines.global.iter().map(|(entity, it)| (entity, &it.0));
        machines.local.iter().chain(global).find_map(|(entity, component)| {
            let machine = component
                .started()
                .filter(|_| component.body.template.is(asset) && component.is_running())?;
            let refusal = machine.clone().reload(new, reload, 0).err()?;
            Some(refusal.about(format_args!("machine of entity {entity:?}")).to_string())
        })
    });
    let (renaming, mut last) = (templates.library.renaming.take(), None);
    let templates = RefCell::new(templates);
    let is_behind = |component: &mut StateMachine<Loaded<V>>| {
        let mut templates = templates.borrow_mut();
        let asset = component.body.template.load(&templates.server);
        // Neighbours mostly share a template, which saves looking it up.
        if last.is_none_or(|(id, _)| id != asset) {
            last = Some((asset, templates.get(asset).map(|it| it.version_id())));
        }
        component
            .body
            .version
            .as_ref()
            .is_none_or(|it| last != Some((asset, Some(it.version_id()))))
    };
    machines.each(is_behind, |runner, entity, component| {
        let mut templates = templates.borrow_mut();
        let asset = component.body.template.load(&templates.server);
        let Some(template) = &templates.get(asset) else {
            abandon_if_child(runner, entity, component, || templates.failure(asset));
            return false;
        };
        let reload = renaming.as_ref().filter(|(id, _)| *id == asset);
        let reload = reload.map_or(&templates.library.reload, |(_, reload)| reload);
        follow(runner, entity, component, template, reload)
    });
}

/// A saved machine that was removed before its template had loaded is still owed its `on_cancel`.
pub(super) fn restore_removed<V: Vocabulary>(
    component: &mut StateMachine<Loaded<V>>,
    templates: &mut Templates<'_, V>,
) {
    if component.body.saved.is_none() {
        return;
    }
    let asset = component.body.template.load(&templates.server);
    let restored = match templates.get(asset) {
        Some(template) => Some(component.body.new_machine(&template)),
        None => templates.failure(asset).map(Err),
    };
    match restored {
        Some(Ok((machine, phase))) => {
            (component.body.machine, component.phase) = (Some(machine), phase);
        }
        Some(Err(problem)) => log::error!("a removed machine cannot be cancelled: {problem}"),
        None => return,
    }
    component.body.saved = None;
}

/// Any other machine waits for a version that it can start on. A child does not, since its owner may be waiting for it.
fn abandon_if_child<V: Vocabulary>(
    runner: &mut RunnerOf<'_, '_, V>,
    entity: Entity,
    component: &StateMachine<Loaded<V>>,
    problem: impl FnOnce() -> Option<String>,
) {
    if component.owner().is_some()
        && component.body.machine.is_none()
        && let Some(problem) = problem()
    {
        runner.post(move |world| abandon(world, &MachineId::of::<Loaded<V>>(entity), &problem));
    }
}

/// Offers a machine a version of its template, and tells whether that is new to it.
fn follow<V: Vocabulary>(
    runner: &mut RunnerOf<'_, '_, V>,
    entity: Entity,
    component: &mut StateMachine<Loaded<V>>,
    template: &Bound<V>,
    reload: &Reload,
) -> bool {
    let is_to_start = component.body.machine.is_none() && component.body.saved.is_none();
    // The `on_cancel` of the machine that it replaces could otherwise undo its `on_enter`.
    if is_to_start && runner.is_restoring_dropped(entity) {
        return false;
    }
    let is_new =
        component.body.version.as_ref().is_none_or(|it| it.version_id() != template.version_id());
    if is_new {
        component.body.version = Some(template.clone());
        match component.body.machine {
            None => {
                if let Err(problem) = begin(runner, entity, component, template) {
                    log::error!("the machine of {entity} cannot start: {problem}");
                    abandon_if_child(runner, entity, component, || Some(problem));
                }
            }
            Some(_) => carry_over(runner, entity, component, template, reload),
        }
    }
    is_new
}

fn begin<V: Vocabulary>(
    runner: &mut RunnerOf<'_, '_, V>,
    entity: Entity,
    component: &mut StateMachine<Loaded<V>>,
    template: &Bound<V>,
) -> Result<(), String> {
    let (mut machine, phase) = component.body.new_machine(template)?;
    let was_running = machine.view().is_running();
    for (name, value) in &component.body.vars {
        machine.set_var(name, *value).map_err(|it| format!("cannot set `{name}`: {it}"))?;
    }
    if was_running && !machine.view().is_running() {
        component.owe_end();
    }
    (component.body.machine, component.phase) = (Some(machine), phase);
    (component.body.vars, component.body.saved) = (Vec::new(), None);
    runner.start(entity, component);
    Ok(())
}

/// A machine that has stopped stays as it is.
fn carry_over<V: Vocabulary>(
    runner: &mut RunnerOf<'_, '_, V>,
    entity: Entity,
    component: &mut StateMachine<Loaded<V>>,
    template: &Bound<V>,
    reload: &Reload,
) {
    runner.catch_up(entity, component);
    let seed = runner.settings.seed_of(component);
    let Some(machine) = component.body.machine.as_mut().filter(|it| it.view().is_running()) else {
        return;
    };
    if let Some(family) = component.notes.as_mut().and_then(|notes| notes.family.as_mut()) {
        family.children.hand_up(machine.view().by_name());
    }
    let names = |it: &Driver<Bound<V>>| it.view().active().map(str::to_owned).collect();
    let before: Vec<String> = names(machine);
    for loss in machine.lost_by_reload(template, reload) {
        log::warn!("in reloading the machine of {entity}: {loss}");
    }
    let entered = match machine.reload(template, reload, seed) {
        Ok(Some(entered)) => entered,
        Ok(None) => {
            runner.call(entity, component, Input::Cancel);
            return;
        }
        Err(refusal) => {
            let machine =
                format_args!("machine `{}` of entity {entity:?}", std::any::type_name::<V>());
            return log::error!("{}", refusal.about(machine));
        }
    };
    let after: Vec<String> = names(machine);
    runner.mirror(entity, component, Some(Occasion::Move));
    if component.family().is_some_and(|family| family.has_children) {
        let (id, reload, entered) =
            (MachineId::of::<Loaded<V>>(entity), reload.clone(), entered.clone());
        runner.post(move |world| {
            edit_children(world, &id, |all, view| all.reload(&reload, &entered, view));
        });
    }
    if runner.settings.is_observed() {
        for state in before.iter().rev().filter(|state| !after.contains(state)).cloned() {
            runner.trigger(Exited::<Loaded<V>> { entity, state });
        }
        for state in after.into_iter().filter(|state| !before.contains(state)) {
            runner.trigger(Entered::<Loaded<V>> { entity, state });
        }
    }
    runner.call(entity, component, Input::Placed(&entered));
}
