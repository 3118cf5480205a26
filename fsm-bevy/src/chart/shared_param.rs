//! One state of a chart's system parameter, for all the systems and observers that run its hooks.
//!
//! Bevy gives each system a state of its own, so a `Local` or a `MessageReader` would be a different one in `on_enter`, in
//! `on_tick` and in `on_cancel`. It has no safe way to share one: an observer of a despawn must run hooks at once, and
//! cannot call another system. So this is the only `unsafe` in the workspace.

#![expect(unsafe_code, reason = "`SystemParam` is an unsafe trait")]

use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemMeta, SystemParam, SystemParamValidationError};
use bevy_ecs::world::DeferredWorld;
use bevy_ecs::world::unsafe_world_cell::UnsafeWorldCell;
use bevy_platform::cell::SyncUnsafeCell;

use crate::compat::SystemAccess;

/// The parameter `P` of the chart `C`, or why it is not to be had just now.
pub(crate) struct SharedParam<'w, 's, C, P: SystemParam + 'static> {
    pub(crate) item: Result<P::Item<'w, 's>, SystemParamValidationError>,
    chart: PhantomData<fn() -> C>,
}

/// The state may only be touched by whoever has this resource mutably, or all of its world.
#[derive(Resource)]
struct Shared<C: 'static, P: SystemParam + 'static>(
    Arc<SyncUnsafeCell<P::State>>,
    PhantomData<fn() -> C>,
);

type Lock<C, P> = ResMut<'static, Shared<C, P>>;

/// What one system keeps.
pub(crate) struct State<C: 'static, P: SystemParam + 'static> {
    shared: Arc<SyncUnsafeCell<P::State>>,
    lock: <Lock<C, P> as SystemParam>::State,
}

// SAFETY: `init_access` registers all of `P`'s access, and nothing else of the world is touched.
unsafe impl<C: 'static, P: SystemParam + 'static> SystemParam for SharedParam<'_, '_, C, P> {
    type State = State<C, P>;
    type Item<'w, 's> = SharedParam<'w, 's, C, P>;

    fn init_state(world: &mut World) -> State<C, P> {
        if !world.contains_resource::<Shared<C, P>>() {
            let state = Arc::new(SyncUnsafeCell::new(P::init_state(world)));
            world.insert_resource(Shared::<C, P>(state, PhantomData));
        }
        State {
            shared: Arc::clone(&world.resource::<Shared<C, P>>().0),
            lock: Lock::<C, P>::init_state(world),
        }
    }

    fn init_access(
        state: &State<C, P>,
        meta: &mut SystemMeta,
        access: &mut SystemAccess,
        world: &mut World,
    ) {
        Lock::<C, P>::init_access(&state.lock, meta, access, world);
        // SAFETY: No system runs while the world is borrowed mutably, so none holds an item.
        P::init_access(unsafe { &*state.shared.get() }, meta, access, world);
    }

    /// Applying commands sets off observers that need the state, so they are moved out of it first.
    fn apply(state: &mut State<C, P>, meta: &SystemMeta, world: &mut World) {
        Self::queue(state, meta, world.into());
        world.flush();
    }

    fn queue(state: &mut State<C, P>, meta: &SystemMeta, world: DeferredWorld<'_>) {
        // SAFETY: No system holds an item while the world is borrowed mutably, and queueing runs none.
        P::queue(unsafe { &mut *state.shared.get() }, meta, world);
    }

    unsafe fn get_param<'w, 's>(
        state: &'s mut State<C, P>,
        meta: &SystemMeta,
        world: UnsafeWorldCell<'w>,
        tick: Tick,
    ) -> Result<Self::Item<'w, 's>, SystemParamValidationError> {
        // SAFETY: The caller has the access that was registered. That includes the lock, so for `'w` no other system can
        // have an item, nor can this one have a second.
        let item = unsafe { P::get_param(&mut *state.shared.get(), meta, world, tick) };
        Ok(SharedParam { item, chart: PhantomData })
    }
}
