//! Going back to an earlier frame.

pub(crate) mod counts;
pub(crate) mod under_way;

use bevy_ecs::prelude::*;

use self::under_way::RollingBack;
use crate::family::relink::relink;
use crate::request::charts::Charts;

/// The system to run before a rollback restores anything. Until [`end_rollback`], inserting, removing and despawning
/// machines runs no hooks and triggers no events.
pub fn begin_rollback(world: &mut World) {
    world.insert_resource(RollingBack { since: world.read_change_tick() });
}

/// The system to run once a rollback has restored everything. It puts state components and the links to children right.
pub fn end_rollback(world: &mut World) {
    if let Some(charts) = world.get_resource::<Charts>() {
        charts.due.roll_back();
        charts.all().for_each(|chart| (chart.roll_back_dropped)(world));
        for show in charts.show_restored.clone() {
            show(world);
        }
        relink(world);
    }
    world.remove_resource::<RollingBack>();
}
