//! Asking whether a machine would take a signal.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_runtime::Undeliverable;

use crate::chart::shared_param::SharedParam;
use crate::{Chart, GlobalMachine, Params, StateMachine, Takes};

/// A system parameter that tells whether a machine would take a signal, as for greying out a button.
///
/// `P` is the parameter of the chart's hooks, with `'static` for its lifetimes. Guards read it, so this holds it, and the
/// chart's machines too. Reach those through [`machine`](Self::machine).
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, fsm_bevy::prelude::*};
/// # fsm! { Door for () { initial: Closed, states: [{ name: Closed, transitions: [{ on: Push, to: Open }] }, { name: Open, final: true }] } }
/// fn prompt(door: Single<Entity, With<Name>>, mut ask: Ask<Door, ()>) -> Result {
///     if ask.can(*door, &DoorSignal::Push)? {
///         println!("Press E to open");
///     }
///     Ok(())
/// }
/// ```
#[derive(SystemParam)]
pub struct Ask<'w, 's, C: Chart, P: SystemParam + 'static> {
    local: Query<'w, 's, &'static mut StateMachine<C>>,
    global: Query<'w, 's, (Entity, &'static mut GlobalMachine<C>)>,
    context: SharedParam<'w, 's, C, P>,
}

impl<C: Takes<P>, P: SystemParam + 'static> Ask<'_, '_, C, P> {
    /// Whether a transition of an entity's machine would take a signal at once. It changes nothing, and is false
    /// for an entity with no such machine that runs.
    ///
    /// # Errors
    ///
    /// If the signal is private, or lacks a field.
    pub fn can(&mut self, entity: Entity, signal: &C::Signal) -> Result<bool, Undeliverable> {
        let Ok(mut component) = self.local.get_mut(entity) else { return Ok(false) };
        can::<C, P>(component.bypass_change_detection(), signal, &mut self.context, entity)
    }

    /// The same for the [`GlobalMachine`].
    ///
    /// # Errors
    ///
    /// As for [`can`](Self::can).
    pub fn global_can(&mut self, signal: &C::Signal) -> Result<bool, Undeliverable> {
        let Ok((entity, mut component)) = self.global.single_mut() else { return Ok(false) };
        can::<C, P>(&mut component.bypass_change_detection().0, signal, &mut self.context, entity)
    }

    /// An entity's machine, for other questions.
    #[must_use]
    pub fn machine(&self, entity: Entity) -> Option<&StateMachine<C>> {
        self.local.get(entity).ok()
    }
}

fn can<C: Takes<P>, P: SystemParam + 'static>(
    component: &mut StateMachine<C>,
    signal: &C::Signal,
    context: &mut SharedParam<'_, '_, C, P>,
    entity: Entity,
) -> Result<bool, Undeliverable> {
    let entity = component.host(entity);
    let (Some(machine), Ok(context)) = (C::machine_mut(&mut component.body), &mut context.item)
    else {
        return Ok(false);
    };
    machine.can_with::<Params<P>, _>(signal, context, &entity)
}

impl<C: Chart, P: SystemParam + 'static> fmt::Debug for Ask<'_, '_, C, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ask").finish_non_exhaustive()
    }
}
