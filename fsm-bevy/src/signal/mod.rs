//! The two ways to address a signal. Each is both a message and an event.

pub(crate) mod ask;
pub(crate) mod delivery;
pub(crate) mod messages;
pub(crate) mod waiting;

use bevy_ecs::prelude::*;

/// A signal for the machine on one entity whose signals are `S`.
///
/// As a message it is handled in [`MachineSystems::Signals`](crate::plugin::sets::MachineSystems::Signals), and as
/// an event at once. If the entity has no such machine, it goes to the first of its [`Guests`](crate::Guests) that has, or
/// is ignored.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, fsm_bevy::prelude::*};
/// # fsm! { Door for () { initial: Closed, states: [{ name: Closed, transitions: [{ on: Push, to: Open }] }, { name: Open, final: true }] } }
/// fn push(doors: Query<Entity, With<StateMachine<Door>>>, mut signals: MessageWriter<Emit<DoorSignal>>) {
///     for door in &doors {
///         signals.write(Emit::new(door, DoorSignal::Push));
///     }
/// }
/// ```
#[derive(Message, EntityEvent, Clone, Debug)]
pub struct Emit<S: Send + Sync + 'static> {
    /// The entity.
    pub entity: Entity,
    /// The signal, with its payload.
    pub signal: S,
}

impl<S: Send + Sync + 'static> Emit<S> {
    /// A signal for this entity.
    pub fn new(entity: Entity, signal: S) -> Self {
        Self { entity, signal }
    }
}

/// A signal for every machine whose signals are `S`, a global one included.
#[derive(Message, Event, Clone, Debug)]
pub struct Broadcast<S: Send + Sync + 'static>(pub S);
