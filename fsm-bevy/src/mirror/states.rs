//! Driving Bevy's `States` from a chart.

use std::any::TypeId;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_state::state::FreelyMutableState;

use super::{Mirror, Target};
use crate::compat::set_if_different;
use crate::{Chart, MachinePlugin};

impl<C: Chart, P> MachinePlugin<C, P> {
    /// Makes one of Bevy's `States` follow the chart: it goes to `next` when `state` becomes active.
    /// Where several states give one type, the last of them that is listed wins.
    pub fn drives<S: FreelyMutableState>(self, state: impl Into<C::State>, next: S) -> Self {
        self.mirror(state, move |_, state| Mirror::state(state, next.clone()))
    }
}

impl Mirror {
    fn state<S: FreelyMutableState>(state: &str, next: S) -> Self {
        let write = move |world: &mut World, _, _| match world.get_resource_mut() {
            Some(mut pending) => set_if_different(&mut pending, next.clone()),
            None => log::error!("a machine cannot drive {next:?}: call `init_state` for it"),
        };
        let targets = vec![Target::State(TypeId::of::<S>())];
        Self { state: state.to_owned(), while_active: true, targets, write: Arc::new(write) }
    }
}
