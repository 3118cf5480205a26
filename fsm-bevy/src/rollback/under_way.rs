//! Telling that a rollback is under way.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;

/// It is there from `begin_rollback` to `end_rollback`.
#[derive(Resource)]
pub(crate) struct RollingBack {
    pub(crate) since: Tick,
}
