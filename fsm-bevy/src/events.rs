//! What observers are told. Each is triggered after the call in which it happened, and after the
//! commands of that call's hooks.

use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use fsm_runtime::{HookError, Status};

use crate::Chart;

/// A state has been entered or resumed. Parents come before their children.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, fsm_bevy::prelude::*};
/// # fsm! { Door for () { initial: Closed, states: [{ name: Closed, transitions: [{ on: Push, to: Open }] }, { name: Open, final: true }] } }
/// # let mut app = App::new();
/// app.add_observer(|entered: On<Entered<Door>>| println!("{} is now {}", entered.entity, entered.state));
/// ```
#[derive(EntityEvent)]
#[non_exhaustive]
pub struct Entered<C: Chart> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// The state.
    pub state: C::State,
}

/// A state has been exited or paused. Children come before their parents.
#[derive(EntityEvent)]
#[non_exhaustive]
pub struct Exited<C: Chart> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// The state.
    pub state: C::State,
}

/// A machine has ended, been cancelled or faulted. Unless it was removed, its component stays.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, fsm_bevy::prelude::*};
/// # fsm! { Door for () { initial: Closed, states: [{ name: Closed, transitions: [{ on: Push, to: Open }] }, { name: Open, final: true }] } }
/// # let mut app = App::new();
/// app.add_observer(|finished: On<Finished<Door>>, mut commands: Commands| {
///     commands.entity(finished.entity).try_despawn();
/// });
/// ```
#[derive(EntityEvent)]
#[non_exhaustive]
pub struct Finished<C: Chart> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// Why it stopped.
    pub status: Status,
    /// The first leaf that it stopped in.
    pub state: C::State,
}

/// An action has returned an error, which is logged too. The machine carries on.
#[derive(EntityEvent)]
pub struct ActionFailed<C: Chart> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// The first error of the call.
    pub error: HookError,
    pub(crate) chart: PhantomData<fn() -> C>,
}

macro_rules! debug {
    ($($event:ident { $($field:ident),* }),*) => {$(
        impl<C: Chart> fmt::Debug for $event<C> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($event))$(.field(stringify!($field), &self.$field))*.finish()
            }
        }
    )*};
}

debug!(
    Entered { entity, state },
    Exited { entity, state },
    Finished { entity, status, state },
    ActionFailed { entity, error }
);
