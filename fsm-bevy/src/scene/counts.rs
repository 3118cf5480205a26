//! Serializing [`MachineCounts`]: a list of the counts, and then of each machine that waits for its `on_cancel`.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_reflect::serde::{
    DeserializeWithRegistry, ReflectDeserializer, ReflectSerializer, SerializeWithRegistry,
};
use bevy_reflect::{GetTypeRegistration, PartialReflect, TypeRegistry};
use serde::de::{self, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::rollback::counts::ChartCount;
use crate::run::dropped::Uncancelled;
use crate::{MachineCounts, Reflected};

/// The type data of an [`Uncancelled`].
#[derive(Clone)]
struct ReflectUncancelled {
    reflect: fn(&dyn Any) -> Option<&dyn PartialReflect>,
    add: fn(&mut MachineCounts, Box<dyn PartialReflect>),
}

pub(super) fn register<C: Reflected>(registry: &mut TypeRegistry) {
    let mut registration = Uncancelled::<C>::get_type_registration();
    registration.insert(ReflectUncancelled {
        reflect: |machine| Some(machine.downcast_ref::<Uncancelled<C>>()?),
        add: |counts, machine| {
            if let Ok(machine) = machine.try_take::<Uncancelled<C>>() {
                counts.of::<C>().uncancelled.push(Arc::new(machine));
            }
        },
    });
    registry.add_registration(registration);
}

/// As with all machines, it leaves out those of a chart that is not reflected.
impl SerializeWithRegistry for MachineCounts {
    fn serialize<S: Serializer>(&self, out: S, registry: &TypeRegistry) -> Result<S::Ok, S::Error> {
        let all = self.0.values().flat_map(|it| &it.uncancelled).map(|it| &**it as &dyn Any);
        let machines: Vec<_> = all
            .filter_map(|it| {
                (registry.get_type_data::<ReflectUncancelled>(it.type_id())?.reflect)(it)
            })
            .collect();
        let mut list = out.serialize_seq(Some(1 + machines.len()))?;
        let used = self.0.iter().filter(|(_, it)| it.last_number != 0);
        let counts: BTreeMap<_, SavedCount> = used.map(|(chart, it)| (chart, it.into())).collect();
        list.serialize_element(&counts)?;
        for machine in machines {
            list.serialize_element(&ReflectSerializer::new(machine, registry))?;
        }
        list.end()
    }
}

impl<'de> DeserializeWithRegistry<'de> for MachineCounts {
    fn deserialize<D: Deserializer<'de>>(
        input: D,
        registry: &TypeRegistry,
    ) -> Result<Self, D::Error> {
        input.deserialize_seq(CountsVisitor(registry))
    }
}

struct CountsVisitor<'a>(&'a TypeRegistry);

impl<'de> Visitor<'de> for CountsVisitor<'_> {
    type Value = MachineCounts;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of the counts, and of the machines that wait for their `on_cancel`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<MachineCounts, A::Error> {
        let saved: BTreeMap<String, SavedCount> =
            list.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let mut counts =
            MachineCounts(saved.into_iter().map(|(chart, it)| (chart, it.into())).collect());
        while let Some(machine) = list.next_element_seed(ReflectDeserializer::new(self.0))? {
            let info = machine.get_represented_type_info();
            let data = info.and_then(|it| self.0.get_type_data::<ReflectUncancelled>(it.type_id()));
            let other = de::Unexpected::Other(machine.reflect_type_path());
            (data.ok_or_else(|| de::Error::invalid_type(other, &self))?.add)(&mut counts, machine);
        }
        Ok(counts)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedCount {
    last_number: u32,
    first_numbers: Vec<(Entity, u32)>,
}

impl From<&ChartCount> for SavedCount {
    fn from(count: &ChartCount) -> Self {
        let mut first_numbers: Vec<_> =
            count.first_numbers.iter().map(|(&entity, &it)| (entity, it)).collect();
        first_numbers.sort_unstable_by_key(|&(entity, number)| (number, entity));
        Self { last_number: count.last_number, first_numbers }
    }
}

impl From<SavedCount> for ChartCount {
    fn from(SavedCount { last_number, first_numbers }: SavedCount) -> Self {
        let first_numbers = first_numbers.into_iter().collect();
        Self { last_number, first_numbers, may_have_strays: true, ..Self::default() }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedUncancelled<M> {
    holder: Entity,
    is_told: bool,
    machine: M,
}

impl<C: Reflected> Serialize for Uncancelled<C> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let &Self { holder, is_told, ref machine } = self;
        SavedUncancelled { holder, is_told, machine }.serialize(out)
    }
}

impl<'de, C: Reflected> Deserialize<'de> for Uncancelled<C> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let SavedUncancelled { holder, is_told, machine } = Deserialize::deserialize(input)?;
        Ok(Self { holder, is_told, machine })
    }
}
