//! What differs between the versions of Bevy. The package for 0.19 sets `bevy_0_19`.

use bevy_ecs::prelude::*;
#[cfg(bevy_0_19)]
pub(crate) use bevy_ecs::query::FilteredAccessSet as SystemAccess;
#[cfg(not(bevy_0_19))]
pub(crate) use bevy_ecs::system::SystemAccess;

macro_rules! life_cycle_events {
    ($($alias:ident: $event:ident),*) => {$(
        #[cfg(bevy_0_19)]
        pub(crate) type $alias<'w, 't, C> = On<'w, 't, $event, C>;
        #[cfg(not(bevy_0_19))]
        pub(crate) type $alias<'w, 't, C> = On<'w, 't, $event<C>>;
    )*};
}

life_cycle_events!(OnInsert: Insert, OnDiscard: Discard, OnRemove: Remove, OnDespawn: Despawn);

#[cfg(feature = "state")]
pub(crate) fn set_if_different<S: bevy_state::state::FreelyMutableState>(
    next: &mut bevy_state::state::NextState<S>,
    state: S,
) {
    #[cfg(bevy_0_19)]
    next.set_if_neq(state);
    #[cfg(not(bevy_0_19))]
    next.set_if_different(state);
}
