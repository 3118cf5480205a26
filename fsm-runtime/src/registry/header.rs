//! Who a pool is.

use super::handle::{Key, PoolId};
use super::names::Names;
#[cfg(feature = "load")]
use super::observe::Origin;
use super::slots::Record;
use super::source::Template;
use super::{Handle, Observation};
use crate::Transition;

#[derive(Clone, Debug)]
pub(super) struct Header {
    pub(super) id: PoolId,
    pub(super) generation: u32,
    pub(super) template: Template,
    /// What a loaded template was made from.
    #[cfg(feature = "load")]
    pub(super) source: Option<std::sync::Arc<fsm_template::Value>>,
    /// Its template has been replaced, so the pool goes when its last machine does.
    pub(super) is_retired: bool,
}

impl Header {
    pub(super) fn key(&self, slot: u32) -> Key {
        Key { pool: self.id, slot }
    }

    pub(super) fn handle<M, E>(&self, slot: u32, record: &Record<E>) -> Handle<M> {
        Handle::new(self.key(slot), (self.generation, record.generation))
    }

    pub(super) fn observation<'a, E>(
        &'a self,
        slot: u32,
        record: &'a Record<E>,
        names: &'a Names,
        tick: u64,
        transition: Transition<'a>,
    ) -> Observation<'a, E> {
        let (machine, name) = (self.handle(slot, record), names.text(record.name));
        Observation {
            machine,
            name,
            entity: record.entity.as_ref(),
            template: self.template.name(),
            tick,
            transition,
            #[cfg(feature = "load")]
            origin: Origin { template: &self.template, source: self.source.as_ref() },
        }
    }
}
