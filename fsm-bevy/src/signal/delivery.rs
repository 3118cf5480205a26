//! Signals from hooks, which the plugin owns.

use std::sync::{Arc, Mutex};

use bevy_ecs::prelude::*;
use fsm_runtime::drive::Queued;

use crate::{Chart, StateMachine};

/// Picks some of a chart's machines.
pub(crate) type Filter<C> = Arc<dyn Fn(&StateMachine<C>) -> bool + Send + Sync>;

/// Whom a signal is for.
pub(crate) enum Audience<C: Chart> {
    /// The machine that this entity holds.
    One(Entity),
    All(Option<Filter<C>>),
}

pub(crate) struct Delivery<C: Chart> {
    pub(crate) audience: Audience<C>,
    pub(crate) signal: Queued,
}

/// Its observer takes the delivery. The lock is for a payload that is not `Sync`.
#[derive(Event)]
pub(crate) struct Deliver<C: Chart>(pub(crate) Mutex<Option<Delivery<C>>>);

pub(crate) fn deliver<C: Chart>(world: &mut World, audience: Audience<C>, signal: Queued) {
    world.trigger(Deliver(Some(Delivery { audience, signal }).into()));
    world.flush();
}
