//! Questions about a runtime's machines.

use std::fmt;

use fsm_core::{CellKind, Cells, StateId, View};

use super::handle::Key;
use super::native::Runnable;
use super::pools::Entry;
use super::{Error, Handle, Runtime, Target, TemplateId};
use crate::{Context, EntityKey, MachineRef, TemplateOf};

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// The number of ticks so far.
    #[must_use]
    pub fn now(&self) -> u64 {
        self.desk.now
    }

    /// The number of machines, suspended ones included.
    #[must_use]
    pub fn len(&self) -> usize {
        self.desk.names.users()
    }

    /// Whether there are no machines.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether there is such a machine, running or suspended.
    pub fn contains<'t>(&self, target: impl Into<Target<'t, E>>) -> bool {
        self.locate(target.into()).is_ok()
    }

    /// Any machine, with its states by name.
    ///
    /// # Errors
    ///
    /// If there is no such machine.
    pub fn machine<'t>(
        &self,
        target: impl Into<Target<'t, E>>,
    ) -> Result<MachineView<'_, F, E>, Error<E>> {
        self.locate(target.into()).map(|key| self.view(key))
    }

    /// Every machine, template by template.
    pub fn machines(&self) -> impl Iterator<Item = MachineView<'_, F, E>> {
        self.pools.iter().flat_map(|entry| self.views(entry))
    }

    /// The machines of a template.
    pub fn machines_of(
        &self,
        template: impl Into<TemplateId>,
    ) -> impl Iterator<Item = MachineView<'_, F, E>> {
        self.pools.of(template.into().canonical()).flat_map(|pool| self.views(&self.pools[pool]))
    }

    /// The machines of an entity.
    pub fn machines_on(
        &self,
        entity: &E,
    ) -> impl Iterator<Item = MachineView<'_, F, E>> + use<'_, F, E> {
        let mut keys = Vec::new();
        self.directory.of_entity(entity, |key| self.pools.record(key), &mut keys);
        keys.into_iter().map(|key| self.view(key))
    }

    /// The typed handle of a machine that is known by its name, for [`get`](Self::get) and
    /// [`data_mut`](Self::data_mut): `runtime.handle::<Guard>((7, "brain"))`.
    ///
    /// # Errors
    ///
    /// If there is no such machine, or it is not an `M`.
    pub fn handle<'t, M: Runnable<F, E>>(
        &self,
        target: impl Into<Target<'t, E>>,
    ) -> Result<Handle<M>, Error<E>> {
        let key = self.locate(target.into())?;
        let other = || Error::OtherTemplate(self.desk.name_of(self.pools.record(key)), M::NAME);
        self.view(key).downcast().ok_or_else(other)
    }

    /// A compiled machine, with its states as an enum, and its data.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn get<M: Runnable<F, E>>(&self, handle: Handle<M>) -> Result<MachineRef<'_, M>, Error<E>> {
        let Key { pool, slot } = self.locate(handle.into())?;
        let entry = &self.pools[pool];
        let machine = entry.native::<M>().and_then(|pool| pool.machines[slot as usize].as_ref());
        let machine = machine.ok_or(Error::StaleHandle(handle.untyped()))?;
        Ok(MachineRef::new(machine, entry.slots.time(slot, self.now())))
    }

    /// Every machine of a compiled template, as [`get`](Self::get) gives them.
    pub fn get_all<M: Runnable<F, E>>(
        &self,
        template: TemplateOf<M>,
    ) -> impl Iterator<Item = (Handle<M>, MachineRef<'_, M>)> {
        let handles = self.machines_of(template).filter_map(|machine| machine.downcast());
        handles.filter_map(|handle| Some((handle, self.get(handle).ok()?)))
    }

    /// A compiled machine's `data`, for changing it.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn data_mut<M: Runnable<F, E>>(
        &mut self,
        handle: Handle<M>,
    ) -> Result<&mut M::Data, Error<E>> {
        let Key { pool, slot } = self.locate(handle.into())?;
        touch!(self, Data(handle.untyped()));
        let machine = self.pools[pool]
            .native_mut::<M>()
            .and_then(|pool| pool.machines[slot as usize].as_mut());
        machine
            .map(|machine| &mut machine.instance_mut().data)
            .ok_or(Error::StaleHandle(handle.untyped()))
    }

    fn view(&self, Key { pool, slot }: Key) -> MachineView<'_, F, E> {
        MachineView { runtime: self, cells: Slot { entry: &self.pools[pool], slot } }
    }

    fn views<'a>(&'a self, entry: &'a Entry<F, E>) -> impl Iterator<Item = MachineView<'a, F, E>> {
        entry.slots.occupied().map(|slot| self.view(entry.header.key(slot)))
    }
}

/// A machine in a runtime, compiled or loaded, with its states by name.
pub struct MachineView<'a, F: Context + ?Sized, E: EntityKey = ()> {
    runtime: &'a Runtime<F, E>,
    cells: Slot<'a, F, E>,
}

pub(super) struct Slot<'a, F: Context + ?Sized, E> {
    pub(super) entry: &'a Entry<F, E>,
    pub(super) slot: u32,
}

impl<F: Context + ?Sized, E: EntityKey> Cells for Slot<'_, F, E> {
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        self.entry.machines.cell(self.slot, kind, index)
    }
}

impl<'a, F: Context + ?Sized, E: EntityKey> MachineView<'a, F, E> {
    /// Its handle.
    #[must_use]
    pub fn handle(&self) -> Handle {
        let Slot { entry, slot } = self.cells;
        entry.header.handle(slot, entry.slots.record(slot))
    }

    /// Its typed handle, if it is an `M`.
    #[must_use]
    pub fn downcast<M: Runnable<F, E>>(&self) -> Option<Handle<M>> {
        let Slot { entry, slot } = self.cells;
        entry.native::<M>().map(|_| entry.header.handle(slot, entry.slots.record(slot)))
    }

    /// Its name.
    #[must_use]
    pub fn name(&self) -> &'a str {
        self.runtime.desk.names.text(self.cells.entry.slots.record(self.cells.slot).name)
    }

    /// Its entity, unless it is global.
    #[must_use]
    pub fn entity(&self) -> Option<&'a E> {
        self.cells.entry.slots.record(self.cells.slot).entity.as_ref()
    }

    /// Its template's address, or the name of its type.
    #[must_use]
    pub fn template(&self) -> &'a str {
        self.cells.entry.header.template.name()
    }

    /// Whether its entity has left the world.
    #[must_use]
    pub fn is_suspended(&self) -> bool {
        self.cells.entry.slots.suspended.contains(self.cells.slot)
    }

    /// The first active leaf.
    #[must_use]
    pub fn state(&self) -> &'a str {
        self.state_name(self.view().first_leaf(StateId::ROOT))
    }

    /// The active leaves, in document order.
    pub fn leaves(&self) -> impl Iterator<Item = &'a str> {
        self.view().leaves().map(|state| self.state_name(state))
    }

    /// Whether a state is active. A paused one is not.
    #[must_use]
    pub fn is_in(&self, state: &str) -> bool {
        self.ticks_in(state).is_some()
    }

    /// The ticks spent in the first active leaf.
    #[must_use]
    pub fn ticks_in_state(&self) -> u64 {
        self.view().ticks_in_first_leaf()
    }

    /// The ticks spent in a state, if it is active.
    #[must_use]
    pub fn ticks_in(&self, state: &str) -> Option<u64> {
        let view = self.view();
        view.active()
            .find(|&active| self.state_name(active) == state)
            .map(|state| view.elapsed(state))
    }

    /// The ticks until the next delay is due, as for [`MachineRef::ticks_until_due`].
    #[must_use]
    pub fn ticks_until_due(&self) -> Option<u64> {
        self.cells.entry.machines.wake(self.cells.slot, self.view().now).deadline
    }

    /// The nodes of the active states' behaviors that are running, a parent before its children.
    #[cfg(feature = "behavior")]
    pub fn running_nodes(
        &self,
    ) -> impl Iterator<Item = crate::behavior::NodeInfo<'a>> + use<'a, F, E> {
        let Slot { entry, slot } = self.cells;
        crate::behavior::running_nodes(entry.machines.labels(), Slot { entry, slot })
    }

    /// Its blackboard, if it is loaded.
    #[cfg(feature = "behavior")]
    #[must_use]
    pub fn blackboard(&self) -> Option<&'a crate::behavior::Blackboard> {
        let machine = self.cells.entry.loaded()?.machines[self.cells.slot as usize].as_ref()?;
        Some(&machine.belongings.blackboard)
    }

    fn state_name(&self, state: StateId) -> &'a str {
        self.cells.entry.machines.labels().state_name(state)
    }

    fn view(&self) -> View<'_, Slot<'a, F, E>> {
        let Slot { entry, slot } = self.cells;
        let now = entry.slots.time(slot, self.runtime.now());
        View { shape: entry.machines.labels().shape(), cells: &self.cells, now }
    }
}

impl<F: Context + ?Sized, E: EntityKey> fmt::Debug for MachineView<'_, F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("MachineView");
        fields.field("name", &self.name()).field("entity", &self.entity());
        fields
            .field("template", &self.template())
            .field("leaves", &self.leaves().collect::<Vec<_>>());
        fields.finish_non_exhaustive()
    }
}
