//! The pools of loaded templates, which outlive the versions that they were made for.

use std::any::Any;

use fsm_machine::request::Template;
use fsm_machine::{Context, EntityKey, LoadedTemplate};

use crate::registry::entry::Entry;
use crate::registry::library::Version;
use crate::registry::pools::Pools;
use crate::scheduler::pool::Pool;

impl<F: Context + ?Sized, E: EntityKey> Entry<F, E> {
    pub(crate) fn loaded(&self) -> Option<&Pool<F, E, LoadedTemplate<F, E>>> {
        (&*self.machines as &dyn Any).downcast_ref()
    }

    pub(crate) fn loaded_mut(&mut self) -> Option<&mut Pool<F, E, LoadedTemplate<F, E>>> {
        (&mut *self.machines as &mut dyn Any).downcast_mut()
    }

    /// Makes it the pool of another version. Its machines mean nothing until each has been replaced too.
    pub(crate) fn follow(&mut self, version: &Version<F, E>) {
        self.header.follow(&version.source, version.template.version_id());
        if let Some(pool) = self
            .loaded_mut()
            .filter(|pool| pool.engine.version_id() != version.template.version_id())
        {
            pool.replace_engine(version.template.clone());
        }
    }
}

impl<F: Context + ?Sized, E: EntityKey> Pools<F, E> {
    /// Makes a template's next machine go to a new pool. Gives the old one, if it has machines.
    pub(crate) fn retire(&mut self, template: &Template) -> Option<&mut Entry<F, E>> {
        let id = self.current(template)?;
        self.index.edit().current.remove(template);
        self[id].header.is_retired = true;
        self.drop_if_unused(id);
        self.entries[id.index()].as_mut()
    }
}
