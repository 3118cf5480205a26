//! What hooks are given.

use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::entity::Entity;
use bevy_ecs::system::{SystemParam, SystemParamItem};
use fsm_runtime::{Caller, Cx, Lend, LoadedCx, Machine, VocabularyCx};

/// Stands for the system parameter `P`, whatever its lifetimes, as the context of hooks.
#[expect(dead_code, reason = "the field only makes the type unsized, as a marker must be")]
pub struct Params<P>([PhantomData<fn() -> P>]);

impl<'w, 's, P: SystemParam> Lend<'_, 'w, 's> for Params<P> {
    type Context = SystemParamItem<'w, 's, P>;
}

impl<P> fmt::Debug for Params<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Params")
    }
}

/// Gives a hook its entity. The template needs `entity: Entity`.
pub trait Me {
    /// The entity that the machine is on. For a [`GlobalMachine`](crate::GlobalMachine) it is the one
    /// that Bevy keeps the resource on, and for a machine on its own, as in a unit test, it is
    /// [`Entity::PLACEHOLDER`].
    fn me(&self) -> Entity;
}

impl Me for Caller<'_, Entity> {
    #[inline]
    fn me(&self) -> Entity {
        self.entity().unwrap_or(Entity::PLACEHOLDER)
    }
}

impl<M: Machine<Entity = Entity>, C: ?Sized, S, G> Me for Cx<'_, M, C, S, G> {
    #[inline]
    fn me(&self) -> Entity {
        self.fsm.me()
    }
}

impl<C: ?Sized> Me for LoadedCx<'_, C, Entity> {
    #[inline]
    fn me(&self) -> Entity {
        self.fsm.me()
    }
}

impl<C: ?Sized> Me for VocabularyCx<'_, C, Entity> {
    #[inline]
    fn me(&self) -> Entity {
        self.fsm.me()
    }
}
