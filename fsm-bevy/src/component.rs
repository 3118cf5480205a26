//! The component and the resource that own a machine.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_ecs::component::Mutable;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
#[cfg(feature = "reflect")]
use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use fsm_runtime::drive::{Crossing, Driver};
use fsm_runtime::{CompiledMachine, Machine, Number, Setup, Status, TemplateOf, VarError};

use crate::Chart;
use crate::family::Family;
use crate::settings::Settings;

/// A machine on an entity. Inserting it starts it, and removing or replacing it, or despawning the
/// entity, cancels it. It counts as changed when a transition fires, or its variables or kept signals change.
///
/// A clone carries on from where the original stands, and runs no `on_enter` when it is inserted.
#[derive(Component)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(opaque, Component, Clone, Debug, Serialize, Deserialize, type_path = false),
    reflect(where C: crate::Reflected)
)]
#[component(on_add = warn_without_plugin::<C>, map_entities)]
pub struct StateMachine<C: Chart> {
    pub(crate) body: C::Body,
    pub(crate) phase: Phase,
    /// Whether it has started, and the world has been told all that it is owed about that.
    pub(crate) is_settled: bool,
    /// It is dropped once it is empty, which it is in most games.
    pub(crate) notes: Option<Box<Notes>>,
}

/// What the world has been told of a machine, and what it has not.
#[derive(Default)]
pub(crate) struct Notes {
    /// Which of the plugin's mirrors apply, unless they are yet to be told.
    pub(crate) mirrored: Box<[bool]>,
    /// What starting did, until observers are told. Those of a new entity are added after it starts.
    pub(crate) unannounced: Option<Vec<Crossing>>,
    /// Its owner and its children, if it has had either.
    pub(crate) family: Option<Family>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Unseeded,
    Seeded,
    Started,
}

/// A machine that belongs to no entity. It dereferences to a [`StateMachine`], and starts and is
/// cancelled as one is. Send it signals with [`Broadcast`](crate::Broadcast).
#[derive(Resource)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(opaque, Resource, Clone, Debug, Serialize, Deserialize, type_path = false),
    reflect(where C: crate::Reflected)
)]
#[component(on_add = warn_without_plugin::<C>, map_entities)]
pub struct GlobalMachine<C: Chart>(pub StateMachine<C>);

#[expect(clippy::needless_pass_by_value, reason = "Bevy gives hooks their signature")]
fn warn_without_plugin<C: Chart>(world: DeferredWorld<'_>, _: HookContext) {
    if !world.contains_resource::<Settings<C>>() {
        let chart = std::any::type_name::<C>();
        log::warn!("a machine of `{chart}` will not run, because its plugin has not been added");
    }
}

/// Either of the two.
pub(crate) trait Owner<C: Chart>: Component<Mutability = Mutable> {
    fn machine(&mut self) -> &mut StateMachine<C>;
}

impl<C: Chart> Owner<C> for StateMachine<C> {
    #[inline]
    fn machine(&mut self) -> &mut Self {
        self
    }
}

impl<C: Chart> Owner<C> for GlobalMachine<C> {
    #[inline]
    fn machine(&mut self) -> &mut StateMachine<C> {
        &mut self.0
    }
}

impl<C: Chart> StateMachine<C> {
    pub(crate) fn with_body(body: C::Body, phase: Phase) -> Self {
        Self { body, phase, is_settled: false, notes: None }
    }

    pub(crate) fn with_family(mut self, family: Option<Family>) -> Self {
        self.notes = family.map(|it| Box::new(Notes { family: Some(it), ..Notes::default() }));
        self
    }

    #[inline]
    pub(crate) fn family(&self) -> Option<&Family> {
        self.notes.as_ref()?.family.as_ref()
    }

    pub(crate) fn family_mut(&mut self) -> &mut Family {
        self.notes.get_or_insert_default().family.get_or_insert_default()
    }

    /// The entity that it acts for, given the one that holds it.
    #[inline]
    pub(crate) fn host(&self, holder: Entity) -> Entity {
        self.family().and_then(|family| family.host).unwrap_or(holder)
    }

    /// The name that it was given, if it was started as a child.
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        self.family()?.name.as_deref()
    }

    /// The entity that holds the machine which owns this one.
    #[must_use]
    pub fn owner(&self) -> Option<Entity> {
        Some(self.family()?.owner.as_ref()?.entity)
    }

    /// The entities that hold the machines which its states own.
    pub fn children(&self) -> impl Iterator<Item = Entity> {
        self.family().into_iter().flat_map(|it| it.children.running()).map(|child| child.entity)
    }

    pub(crate) fn started(&self) -> Option<&Driver<C::Engine>> {
        C::machine(&self.body).filter(|_| self.phase == Phase::Started)
    }

    /// Whether the machine runs, and why not. It has no status until it has started.
    #[must_use]
    pub fn status(&self) -> Option<Status> {
        Some(self.started()?.view().status())
    }

    /// Whether it has started, and answers ticks and signals.
    #[must_use]
    pub fn is_running(&self) -> bool {
        self.status() == Some(Status::Running)
    }

    /// The active leaves, in document order. After the end, they are where the machine ended.
    #[must_use]
    pub fn leaves(&self) -> Vec<C::State> {
        self.started().into_iter().flat_map(|it| it.view().leaves()).map(C::owned).collect()
    }

    /// The leaves that a `push` has paused, in document order.
    #[must_use]
    pub fn paused(&self) -> Vec<C::State> {
        self.started().into_iter().flat_map(|it| it.view().paused()).map(C::owned).collect()
    }

    /// Whether an active state has a tag.
    #[must_use]
    pub fn has_tag(&self, tag: &str) -> bool {
        self.started().is_some_and(|machine| machine.view().has_tag(tag))
    }

    /// A variable of the template or of an active state, once the machine has started.
    #[must_use]
    pub fn var(&self, name: &str) -> Option<Number> {
        self.started()?.view().var(name)
    }

    /// Writes variables, which may break `never`.
    pub(crate) fn write_vars<T>(&mut self, write: impl FnOnce(&mut C::Body) -> T) -> T {
        let was_running = self.is_running();
        let result = write(&mut self.body);
        if was_running && !self.is_running() {
            self.owe_end();
        }
        result
    }

    /// Notes that the machine has stopped outside a call, for its next tick or signal to tell of.
    pub(crate) fn owe_end(&mut self) {
        self.is_settled = false;
        self.notes.get_or_insert_default().unannounced.get_or_insert_default();
    }

    /// The ticks spent in the first active leaf.
    #[must_use]
    pub fn ticks_in_state(&self) -> u64 {
        self.started().map_or(0, |machine| machine.view().ticks_in_state())
    }

    /// The ticks until the next delay is due, if one is pending.
    #[must_use]
    pub fn ticks_until_due(&self) -> Option<u64> {
        self.started()?.view().ticks_until_due()
    }
}

impl<M: CompiledMachine + Chart<Body = Driver<TemplateOf<M>>>> StateMachine<M> {
    /// A machine with the data, the `vars` or the seed of a `with_data` or a `setup`. Without a seed it gets one
    /// of its own from the plugin.
    pub fn new(setup: Setup<M>) -> Self {
        let phase = if setup.has_seed() { Phase::Seeded } else { Phase::Unseeded };
        Self::with_body(Driver::compiled(setup, 0), phase)
    }

    /// Takes over a machine that has started on its own: in given states, say, or from a snapshot.
    pub fn from_started(machine: M) -> Self {
        Self::with_body(Driver::from_compiled(machine), Phase::Started)
    }

    /// The first active leaf. Until the component is inserted, it is the template's first state.
    #[inline]
    #[must_use]
    pub fn state(&self) -> <M as Machine>::State {
        self.body.view().state()
    }

    /// Whether a state is active. A paused one is not.
    #[inline]
    #[must_use]
    pub fn is_in(&self, state: <M as Machine>::State) -> bool {
        self.phase == Phase::Started && self.body.view().is_in(state)
    }

    /// The child of a state that is active, if that state is active and not parallel.
    #[must_use]
    pub fn active_child(&self, state: <M as Machine>::State) -> Option<<M as Machine>::State> {
        self.body.view().active_child(state).filter(|_| self.phase == Phase::Started)
    }

    /// The template's `vars`.
    #[inline]
    #[must_use]
    pub fn vars(&self) -> M::Vars {
        self.body.view().vars()
    }

    /// Sets the template's `vars`, each within its range. The next tick or signal begins by trying `always`.
    pub fn set_vars(&mut self, vars: M::Vars) {
        self.write_vars(|machine| machine.set_vars(vars));
    }

    /// Sets one of them by its name.
    ///
    /// # Errors
    ///
    /// If there is no such variable, or the value has the wrong type.
    pub fn set_var(&mut self, name: &str, value: impl Into<Number>) -> Result<(), VarError> {
        self.write_vars(|machine| machine.set_var(name, value))
    }

    /// The ticks spent in a state, if it is active.
    #[must_use]
    pub fn ticks_in(&self, state: <M as Machine>::State) -> Option<u64> {
        self.body.view().ticks_in(state).filter(|_| self.phase == Phase::Started)
    }

    /// The nodes of the active states' behaviors that are running, a parent before its children.
    #[cfg(feature = "behavior")]
    pub fn running_nodes(&self) -> impl Iterator<Item = fsm_runtime::behavior::NodeInfo<'_>> {
        self.body.view().running_nodes()
    }

    /// The template's `data`.
    #[inline]
    #[must_use]
    pub fn data(&self) -> &M::Data {
        self.body.view().data()
    }

    /// The template's `data`, for changing it.
    pub fn data_mut(&mut self) -> &mut M::Data {
        self.body.data_mut()
    }

    /// The `data` of the states that are active or paused.
    #[must_use]
    pub fn state_data(&self) -> &M::StateData {
        self.body.view().state_data()
    }
}

impl<M: CompiledMachine + Chart<Body = Driver<TemplateOf<M>>>> Default for StateMachine<M>
where
    Setup<M>: Default,
{
    fn default() -> Self {
        Self::new(Setup::default())
    }
}

impl<C: Chart<Body: Clone>> Clone for StateMachine<C> {
    fn clone(&self) -> Self {
        Self::with_body(self.body.clone(), self.phase).with_family(self.family().cloned())
    }
}

/// Only its owner and its children are mapped.
impl<C: Chart> MapEntities for StateMachine<C> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Some(notes) = &mut self.notes {
            notes.family.map_entities(mapper);
        }
    }
}

impl<C: Chart> MapEntities for GlobalMachine<C> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.map_entities(mapper);
    }
}

impl<C: Chart> fmt::Debug for StateMachine<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("StateMachine");
        fields
            .field("leaves", &self.leaves())
            .field("status", &self.status())
            .finish_non_exhaustive()
    }
}

impl<C: Chart> Default for GlobalMachine<C>
where
    StateMachine<C>: Default,
{
    fn default() -> Self {
        Self(StateMachine::default())
    }
}

impl<C: Chart<Body: Clone>> Clone for GlobalMachine<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Chart> Deref for GlobalMachine<C> {
    type Target = StateMachine<C>;

    fn deref(&self) -> &StateMachine<C> {
        &self.0
    }
}

impl<C: Chart> DerefMut for GlobalMachine<C> {
    fn deref_mut(&mut self) -> &mut StateMachine<C> {
        &mut self.0
    }
}

impl<C: Chart> fmt::Debug for GlobalMachine<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GlobalMachine").field(&self.0).finish()
    }
}
