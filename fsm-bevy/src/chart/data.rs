//! Finding the entities in a machine's data. The code of [`fsm!`](crate::fsm) calls this for each type of `data`.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;

type Map<'a> = &'a mut dyn FnMut(u64) -> u64;

/// Some data. Where that is not `MapEntities`, the name of its method falls to [`Unmapped`].
#[derive(Debug)]
pub struct Data<'a, T>(pub &'a mut T);

impl<T: MapEntities> Data<'_, T> {
    /// Replaces the bits of each entity.
    pub fn map_bits(self, map: Map<'_>) {
        self.0.map_entities(&mut Bits(map));
    }
}

/// What is found for any other data.
pub trait Unmapped: Sized {
    /// Does nothing.
    fn map_bits(self, _: Map<'_>) {}
}

impl<T> Unmapped for Data<'_, T> {}

struct Bits<'a>(Map<'a>);

impl EntityMapper for Bits<'_> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        Entity::from_bits(self.0(source.to_bits()))
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

#[doc(hidden)]
#[macro_export]
macro_rules! __map_entities {
    ($data:expr, $map:expr) => {{
        #[allow(unused_imports)]
        use $crate::__data::Unmapped as _;
        $crate::__data::Data($data).map_bits($map)
    }};
}
