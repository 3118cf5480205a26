//! Who a pool is.

use fsm_machine::request::{Handle, Key, PoolId, Template};

use super::record::Record;
use super::slot_numbers::SlotNumbers;

#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(crate) id: PoolId,
    pub(crate) generation: u32,
    pub(crate) template: Template,
    /// What a loaded template was made from.
    #[cfg(feature = "load")]
    pub(crate) source: Option<std::sync::Arc<fsm_template::Value>>,
    /// That of a loaded template, and otherwise zero.
    #[cfg(feature = "load")]
    pub(crate) version_id: u64,
    /// Its template has been replaced, so the pool goes when its last machine does.
    pub(crate) is_retired: bool,
    pub(crate) numbers: SlotNumbers,
}

impl Header {
    pub(crate) fn new(id: PoolId, generation: u32, template: Template, is_retired: bool) -> Self {
        Self {
            id,
            generation,
            template,
            #[cfg(feature = "load")]
            source: None,
            #[cfg(feature = "load")]
            version_id: 0,
            is_retired,
            numbers: SlotNumbers::default(),
        }
    }

    /// Notes which version of a loaded template the pool runs.
    #[cfg(feature = "load")]
    pub(crate) fn follow(&mut self, source: &std::sync::Arc<fsm_template::Value>, version_id: u64) {
        (self.source, self.version_id) = (Some(source.clone()), version_id);
    }

    pub(crate) fn key(&self, slot: u32) -> Key {
        Key { pool: self.id, slot }
    }

    pub(crate) fn handle<M, E>(&self, slot: u32, record: &Record<E>) -> Handle<M> {
        Handle::new(self.key(self.numbers.of(slot)), (self.generation, record.generation()))
    }
}
