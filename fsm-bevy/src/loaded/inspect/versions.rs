//! The name and source of each version of a template, for the inspector.

use std::collections::HashMap;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use fsm_runtime::template::Value;

use crate::MachineTemplate;
use crate::loaded::vocabulary::{Bound, Vocabulary};

/// Every version that has been bound while there was an inspector.
#[derive(Resource)]
pub struct TemplateVersions<V: Vocabulary>(HashMap<u64, TemplateVersion>, PhantomData<fn() -> V>);

pub(super) struct TemplateVersion {
    pub(super) name: String,
    pub(super) source: Option<Value>,
}

impl<V: Vocabulary> Default for TemplateVersions<V> {
    fn default() -> Self {
        Self(HashMap::new(), PhantomData)
    }
}

impl<V: Vocabulary> std::fmt::Debug for TemplateVersions<V> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TemplateVersions").finish_non_exhaustive()
    }
}

impl<V: Vocabulary> TemplateVersions<V> {
    pub(crate) fn add(&mut self, template: &Bound<V>, name: String, asset: &MachineTemplate) {
        self.0.insert(
            template.version_id(),
            TemplateVersion { name, source: asset.value.clone().ok() },
        );
    }

    pub(super) fn find(world: &World, id: u64) -> Option<&TemplateVersion> {
        world.get_resource::<Self>()?.0.get(&id)
    }
}
