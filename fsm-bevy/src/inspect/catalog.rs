//! The templates of one chart, for the inspector.

use std::any::TypeId;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bevy_ecs::prelude::*;
use fsm_inspector::Saved;
use fsm_runtime::drive::{Driver, Engine};
use fsm_runtime::template::Value;
use fsm_runtime::{CompiledMachine, TemplateOf};

/// What the inspector needs that differs between compiled and loaded charts, by their engine.
pub trait Catalog<E: Engine> {
    /// That of the version of a template that a machine runs. No other chart has it, and a later
    /// version has a greater one.
    fn id(machine: &Driver<E>) -> u64;

    /// Nothing, if the template is another chart's.
    fn name(world: &World, id: u64) -> Option<String>;

    fn source(world: &World, id: u64) -> Option<Value>;

    /// Tells whether a new version of a template could be bound, and changes nothing.
    fn vet(_: &World, _name: &str, _: &Value) -> Result<(), String> {
        Ok(())
    }

    /// Moves the machines of a template onto a new version.
    fn reload(_: &mut World, _: &Saved) -> Result<(), String> {
        Ok(())
    }
}

/// That of a compiled chart, which is its only template.
#[derive(Debug)]
pub struct OneTemplate;

/// What the inspector calls the machine of a chart that an entity holds.
pub(crate) fn machine_id<C: 'static>(holder: Entity) -> u128 {
    u128::from(id_of::<C>()) << 64 | u128::from(holder.to_bits())
}

fn id_of<M: 'static>() -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(TypeId::of::<M>())
}

impl<M: CompiledMachine + 'static> Catalog<TemplateOf<M>> for OneTemplate {
    fn id(_: &Driver<TemplateOf<M>>) -> u64 {
        id_of::<M>()
    }

    fn name(_: &World, id: u64) -> Option<String> {
        (id == id_of::<M>()).then(|| M::NAME.to_owned())
    }

    fn source(_: &World, id: u64) -> Option<Value> {
        (id == id_of::<M>()).then(|| TemplateOf::<M>::default().to_sketch())
    }
}
