//! The plugin's observers. They are entities, so a game that despawns all of a level would take them along.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::observer::IntoObserver;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

/// Keeps an observer out of every query.
#[derive(Component)]
struct Hidden;

/// Makes the next observer, if this one is despawned all the same.
///
/// That has to wait until Bevy has forgotten this one, or it could be told of its successor. So this hook has to follow that of
/// `Observer`, which it does as a sparse component that is registered later.
#[derive(Component, Clone)]
#[component(storage = "SparseSet", on_remove = replace)]
struct Successor(Arc<dyn Fn() -> Observer + Send + Sync>);

pub(super) fn install(app: &mut App) {
    app.register_disabling_component::<Hidden>();
}

/// Adds an observer that lasts as long as the app.
pub(crate) fn add<M>(app: &mut App, system: impl IntoObserver<M> + Copy + Sync) {
    spawn(app.world_mut(), Successor(Arc::new(move || system.into_observer())));
}

fn spawn(world: &mut World, successor: Successor) {
    world.spawn((successor.0(), Hidden, successor));
}

fn replace(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(successor) = world.get::<Successor>(entity).cloned() {
        world.commands().queue(|world: &mut World| spawn(world, successor));
    }
}
