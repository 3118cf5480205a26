//! Questions about a runtime's machines.

use std::fmt;

use fsm_machine::drive::StateView;
use fsm_machine::request::{Handle, Key, Target, TemplateId};
use fsm_machine::{Context, EntityKey, MachineRef, Runnable, TemplateOf};

use super::entry::Entry;
use super::runtime::Runtime;
use crate::error::Error;
use crate::error::name::MachineName;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// The number of ticks so far.
    #[must_use]
    pub fn now(&self) -> u64 {
        self.tick_state.now
    }

    /// The number of machines, suspended ones included.
    #[must_use]
    pub fn len(&self) -> usize {
        self.tick_state.names.users()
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
        self.directory.of_entity(entity, &mut keys);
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
        let other =
            || Error::OtherTemplate(self.tick_state.name_of(self.pools.record(key)), M::NAME);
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
        let view = entry.compiled::<M>().and_then(|pool| {
            let (machine, now) =
                (pool.machines[slot as usize].as_ref()?, entry.slots.time(slot, self.now()));
            Some(MachineRef::new(&pool.engine, machine, now))
        });
        view.ok_or(Error::StaleHandle(handle.untyped()))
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
            .compiled_mut::<M>()
            .and_then(|pool| pool.machines[slot as usize].as_mut());
        machine
            .map(|machine| &mut machine.instance_mut().data)
            .ok_or(Error::StaleHandle(handle.untyped()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn locate(&self, target: Target<'_, E>) -> Result<Key, Error<E>> {
        let (entity, name) = match target.into_name() {
            Ok(name) => name,
            Err(handle) => {
                return self.pools.key_of(handle).ok_or_else(|| Error::StaleHandle(handle));
            }
        };
        self.find(entity.as_ref(), name).ok_or_else(|| no_such_machine(entity, name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn find(&self, entity: Option<&E>, name: &str) -> Option<Key> {
        self.directory.find(entity, name, &self.tick_state.names)
    }

    pub(crate) fn view(&self, Key { pool, slot }: Key) -> MachineView<'_, F, E> {
        let entry = &self.pools[pool];
        let states = entry.machines.view(slot, entry.slots.time(slot, self.now()));
        MachineView { runtime: self, entry, slot, states }
    }

    fn views<'a>(&'a self, entry: &'a Entry<F, E>) -> impl Iterator<Item = MachineView<'a, F, E>> {
        entry.slots.occupied().map(|slot| self.view(entry.header.key(slot)))
    }
}

#[cold]
pub(super) fn no_such_machine<E>(entity: Option<E>, name: &str) -> Error<E> {
    Error::NoSuchMachine(MachineName { entity, name: name.into() })
}

/// A machine in a runtime, compiled or loaded, with its states by name. It dereferences to a [`StateView`].
///
/// ```
/// # use fsm_runtime::{Runtime, fsm};
/// # fsm! { Door for () { initial: Shut, endless: true, states: [
/// #     { name: Shut, transitions: [{ on: Push, to: Open }] },
/// #     { name: Open, transitions: [{ after: 20, to: Shut }] },
/// # ] } }
/// let mut runtime = Runtime::<(), u32>::new();
/// runtime.init_as(7, "door", Door::TEMPLATE, &mut ())?;
///
/// let door = runtime.machine((7, "door"))?;
/// assert_eq!((door.entity(), door.name(), door.state()), (Some(&7), "door", "Shut"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct MachineView<'a, F: Context + ?Sized, E: EntityKey = ()> {
    runtime: &'a Runtime<F, E>,
    entry: &'a Entry<F, E>,
    slot: u32,
    states: StateView<'a>,
}

impl<'a, F: Context + ?Sized, E: EntityKey> std::ops::Deref for MachineView<'a, F, E> {
    type Target = StateView<'a>;

    fn deref(&self) -> &StateView<'a> {
        &self.states
    }
}

impl<'a, F: Context + ?Sized, E: EntityKey> MachineView<'a, F, E> {
    /// Its handle.
    #[must_use]
    pub fn handle(&self) -> Handle {
        let Self { entry, slot, .. } = *self;
        entry.header.handle(slot, entry.slots.record(slot))
    }

    #[cfg(feature = "save")]
    pub(crate) fn key(&self) -> Key {
        self.entry.header.key(self.slot)
    }

    /// Its typed handle, if it is an `M`.
    #[must_use]
    pub fn downcast<M: Runnable<F, E>>(&self) -> Option<Handle<M>> {
        self.entry.compiled::<M>().map(|_| self.handle().cast())
    }

    /// Its name.
    #[must_use]
    pub fn name(&self) -> &'a str {
        self.runtime.tick_state.names.text(self.entry.slots.record(self.slot).name())
    }

    /// Its entity, unless it is global.
    #[must_use]
    pub fn entity(&self) -> Option<&'a E> {
        self.entry.slots.record(self.slot).entity()
    }

    /// Its template's address, or the name of its type.
    #[must_use]
    pub fn template(&self) -> &'a str {
        self.entry.header.template.name()
    }

    /// The machine that owns it.
    #[must_use]
    pub fn owner(&self) -> Option<MachineView<'a, F, E>> {
        let owner = self.runtime.tick_state.families.owners.get(&self.handle())?;
        self.runtime.machine(*owner).ok()
    }

    /// The machines that its states own.
    pub fn children(&self) -> impl Iterator<Item = MachineView<'a, F, E>> + use<'a, F, E> {
        let runtime = self.runtime;
        let children = runtime.tick_state.families.children.get(&self.handle());
        children
            .into_iter()
            .flat_map(fsm_machine::drive::Children::running)
            .filter_map(|&it| runtime.machine(it).ok())
    }

    /// Whether its entity has left the world.
    #[must_use]
    pub fn is_suspended(&self) -> bool {
        self.entry.slots.suspended.contains(self.slot)
    }

    /// Its blackboard, if it is loaded.
    #[cfg(feature = "behavior")]
    #[must_use]
    pub fn blackboard(&self) -> Option<&'a fsm_machine::behavior::Blackboard> {
        let pool = self.entry.loaded()?;
        Some(
            StateView::new(&pool.engine, pool.machines[self.slot as usize].as_ref()?, 0)
                .blackboard(),
        )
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
