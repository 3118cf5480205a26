//! What an app has once, however many charts it runs.

use bevy_app::{App, PostStartup};
use bevy_ecs::prelude::*;

use super::observers;
use crate::MachineCounts;
use crate::compat::OnInsert;
use crate::family::guests;
use crate::request::charts::Charts;
use crate::request::outbox::Outbox;
use crate::run::removal;

pub(super) fn install(app: &mut App) {
    if app.world().contains_resource::<Charts>() {
        return;
    }
    app.init_resource::<Charts>()
        .init_resource::<Outbox>()
        .init_resource::<MachineCounts>()
        .add_systems(PostStartup, check_rates.ambiguous_with_all());
    observers::install(app);
    observers::add(app, on_new_observer);
    observers::add(app, guests::on_disable);
    observers::add(app, guests::on_enable);
    observers::add(app, guests::on_despawn);
    observers::add(app, removal::on_enable);
}

fn check_rates(world: &World) {
    world.resource::<Charts>().all().for_each(|chart| (chart.check_rate)(world));
}

/// A new observer only registers its event once the commands that it queued have run.
fn on_new_observer(_: OnInsert<'_, '_, Observer>, mut commands: Commands<'_, '_>) {
    commands.queue(|world: &mut World| {
        let charts = world.get_resource::<Charts>().into_iter().flat_map(Charts::all);
        charts.for_each(|chart| (chart.look_for_observers)(world));
    });
}
