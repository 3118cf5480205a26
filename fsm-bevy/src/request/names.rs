//! Finding the machine that a hook has named.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::resource::IsResource;

use super::charts::{Charts, ErasedChart, Identity};
use crate::Guests;
use crate::cached::run_cached;

/// Marks an entity that holds a global machine which a hook has started. It is despawned when that stops.
#[derive(Component, Clone, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component),
    type_path = "fsm_bevy::names"
)]
pub struct GlobalHolder;

pub(crate) fn is_global(world: &World, entity: Entity) -> bool {
    world
        .get_entity(entity)
        .is_ok_and(|it| it.contains::<IsResource>() || it.contains::<GlobalHolder>())
}

/// The machines of an entity or else the global ones, each with the entity that holds it.
pub(crate) fn machines_of(world: &mut World, host: Option<Entity>) -> Vec<(ErasedChart, Entity)> {
    let holders: Vec<_> = match host {
        Some(host) => std::iter::once(host)
            .chain(world.get::<Guests>(host).into_iter().flat_map(Guests::iter))
            .collect(),
        None => run_cached(world, global_holders, ()).expect("a query needs nothing"),
    };
    let (world, charts) = (&*world, world.resource::<Charts>().all());
    let resources = charts
        .clone()
        .filter(|_| host.is_none())
        .filter_map(|it| Some((it, world.resource_entities().get(it.global)?)));
    let components =
        holders.into_iter().flat_map(|holder| charts.clone().map(move |chart| (chart, holder)));
    resources
        .chain(components)
        .filter(|&(chart, holder)| (chart.identity)(world, holder).is_some())
        .collect()
}

fn global_holders(
    holders: Query<'_, '_, Entity, (With<GlobalHolder>, Allow<Disabled>)>,
) -> Vec<Entity> {
    holders.iter().collect()
}

/// The one that was given a name, or else one that answers to it. The error says which names there are.
pub(crate) fn find(
    world: &mut World,
    host: Option<Entity>,
    name: &str,
) -> Result<(ErasedChart, Entity), String> {
    let machines = machines_of(world, host);
    let identities = || {
        machines.iter().filter_map(|&(chart, holder)| {
            Some(((chart, holder), (chart.identity)(world, holder)?))
        })
    };
    let answers = |it: &Identity<'_>| {
        it.name.is_none()
            && it.default_name.is_some_and(|default| letters(default).eq(letters(name)))
    };
    let found = identities()
        .find(|(_, it)| it.name == Some(name))
        .or_else(|| identities().find(|(_, it)| answers(it)));
    found.map(|(machine, _)| machine).ok_or_else(|| {
        let names: Vec<_> = identities()
            .filter_map(|(_, it)| Some(format!("`{}`", it.name.or(it.default_name)?)))
            .collect();
        let place = host
            .map_or_else(|| "among the global machines".to_owned(), |host| format!("on {host}"));
        let others = if names.is_empty() {
            String::new()
        } else {
            format!(", only {}; `named` gives a name", names.join(", "))
        };
        format!("no machine `{name}` is running {place}{others}")
    })
}

/// `TrapDoor` and `trap_door` have the same.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&it| it != '_').flat_map(char::to_lowercase)
}
