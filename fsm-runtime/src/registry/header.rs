//! Who a pool is.

use super::Handle;
use super::handle::{Key, PoolId};
use super::slots::Record;
use super::source::Template;

#[derive(Clone, Debug)]
pub(super) struct Header {
    pub(super) id: PoolId,
    pub(super) generation: u32,
    pub(super) template: Template,
    /// What a loaded template was made from.
    #[cfg(feature = "load")]
    pub(super) source: Option<std::sync::Arc<fsm_template::Value>>,
    /// That of a loaded template, and otherwise zero.
    #[cfg(feature = "inspect")]
    pub(super) edition: u64,
    /// Its template has been replaced, so the pool goes when its last machine does.
    pub(super) is_retired: bool,
}

impl Header {
    pub(super) fn new(id: PoolId, generation: u32, template: Template, is_retired: bool) -> Self {
        Self {
            id,
            generation,
            template,
            #[cfg(feature = "load")]
            source: None,
            #[cfg(feature = "inspect")]
            edition: 0,
            is_retired,
        }
    }

    /// Notes which version of a loaded template the pool runs.
    #[cfg(feature = "load")]
    pub(super) fn follow<F: crate::Context + ?Sized, E: crate::EntityKey>(
        &mut self,
        version: &super::store::Version<F, E>,
    ) {
        self.source = Some(version.source.clone());
        #[cfg(feature = "inspect")]
        {
            self.edition = version.template.edition();
        }
    }

    pub(super) fn key(&self, slot: u32) -> Key {
        Key { pool: self.id, slot }
    }

    pub(super) fn handle<M, E>(&self, slot: u32, record: &Record<E>) -> Handle<M> {
        Handle::new(self.key(slot), (self.generation, record.generation))
    }
}
