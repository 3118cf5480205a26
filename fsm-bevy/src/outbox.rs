//! Keeping what the world is told in the order in which it happened.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_ecs::prelude::*;
use bevy_ecs::world::CommandQueue;

/// A chart's events and changes of state components, until they are applied.
///
/// Bevy applies commands depth first. If these were plain commands, then a call that a hook or an
/// observer sets off would be reported before the rest of the call that led to it.
#[derive(Default)]
pub(crate) struct Outbox(Arc<Mutex<CommandQueue>>);

impl Outbox {
    pub(crate) fn post(
        &self,
        commands: &mut Commands<'_, '_>,
        news: impl FnOnce(&mut World) + Send + 'static,
    ) {
        self.queue().push(news);
        // The other owner is a delivery that is queued or under way. A flag would outlive one that
        // panics or is dropped.
        if Arc::strong_count(&self.0) == 1 {
            let outbox = Self(Arc::clone(&self.0));
            commands.queue(move |world: &mut World| outbox.deliver(world));
        }
    }

    pub(crate) fn trigger(
        &self,
        commands: &mut Commands<'_, '_>,
        event: impl for<'a> Event<Trigger<'a>: Default>,
    ) {
        self.post(commands, move |world| world.trigger(event));
    }

    fn deliver(&self, world: &mut World) {
        while let Some(mut batch) = self.take() {
            batch.apply(world);
        }
    }

    fn take(&self) -> Option<CommandQueue> {
        Some(std::mem::take(&mut *self.queue())).filter(|batch| !batch.is_empty())
    }

    fn queue(&self) -> MutexGuard<'_, CommandQueue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
