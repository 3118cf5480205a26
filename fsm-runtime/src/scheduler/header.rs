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

#[cfg(feature = "inspect")]
impl Header {
    /// What the inspector calls this pool, for as long as it runs one version.
    pub(crate) fn inspected_template(&self) -> u64 {
        fsm_core::mix(self.inspected_pool(), self.version_id)
    }

    fn inspected_pool(&self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.id.0)
    }

    pub(crate) fn inspected<E>(&self, slot: u32, record: &Record<E>) -> fsm_inspector::Key {
        let within = u64::from(record.generation()) << 32 | u64::from(self.numbers.of(slot));
        let machine = u128::from(self.inspected_pool()) << 64 | u128::from(within);
        fsm_inspector::Key { template: self.inspected_template(), machine }
    }
}
