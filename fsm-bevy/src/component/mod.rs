//! The component that holds a machine.

mod cloning;
mod compiled;
pub(crate) mod global;
pub(crate) mod notes;

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bevy_ecs::entity::MapEntities;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
#[cfg(feature = "reflect")]
use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use fsm_runtime::drive::Driver;
use fsm_runtime::{Number, Status};

use self::cloning::clone_or_move;
use self::notes::{Notes, Removal};
use crate::family::Family;
use crate::mirror::{Applying, Mirrors};
use crate::{Chart, lock};

/// A machine on an entity. Inserting it starts it, and removing or replacing it, or despawning the
/// entity, cancels it. It counts as changed when a transition fires, or its variables or kept signals change.
///
/// A clone carries on from where the original stands, and runs no `on_enter` when it is inserted.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, fsm_bevy::prelude::*};
/// # fsm! { Door for () { initial: Closed, states: [{ name: Closed, transitions: [{ on: Push, to: Open }] }, { name: Open, final: true }] } }
/// fn spawn(mut commands: Commands) {
///     commands.spawn(StateMachine::<Door>::default());
/// }
///
/// fn report(doors: Query<&StateMachine<Door>, Changed<StateMachine<Door>>>) {
///     for door in &doors {
///         println!("the door is {}", door.state());
///     }
/// }
/// ```
#[derive(Component)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(opaque, Component, Clone(Self::clone_for_scene), Debug, Serialize, Deserialize, type_path = false),
    reflect(where C: crate::Reflected)
)]
#[component(on_add = warn_without_plugin::<C>, map_entities, clone_behavior = Custom(clone_or_move::<C>))]
pub struct StateMachine<C: Chart> {
    pub(crate) body: Takeable<C::Body>,
    pub(crate) phase: Phase,
    /// Whether it has started, and the world has been told all that it is owed about that, and no signal waits for it.
    pub(crate) is_settled: bool,
    /// From [`MachineCounts`](crate::MachineCounts), or 0 until it has been inserted.
    pub(crate) number: u32,
    /// It is dropped once it is empty, which it is in most games.
    pub(crate) notes: Option<Box<Notes<C>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Unseeded,
    Seeded,
    Started,
}

/// It is there once the plugin of a chart has been added.
#[derive(Resource)]
pub(crate) struct HasPlugin<C: Chart>(pub(crate) PhantomData<fn() -> C>);

#[expect(clippy::needless_pass_by_value, reason = "Bevy gives hooks their signature")]
fn warn_without_plugin<C: Chart>(world: DeferredWorld<'_>, _: HookContext) {
    if !world.contains_resource::<HasPlugin<C>>() {
        let chart = std::any::type_name::<C>();
        log::warn!("a machine of `{chart}` will not run, because its plugin has not been added");
    }
}

impl<C: Chart> StateMachine<C> {
    pub(crate) fn with_body(body: C::Body, phase: Phase) -> Self {
        Self { body: body.into(), phase, is_settled: false, number: 0, notes: None }
    }

    pub(crate) fn with_family(mut self, family: Option<Family>) -> Self {
        if family.is_some() {
            self.notes_mut().family = family;
        }
        self
    }

    /// A clone, given one of its body. It owes what this one does, since a rollback may put it in this one's place.
    fn with_copy(&self, body: C::Body) -> Self {
        let mut copy = Self::with_body(body, self.phase).with_family(self.family().cloned());
        copy.number = self.number;
        if let Some(notes) = self
            .notes
            .as_ref()
            .filter(|it| it.unannounced.is_some() || self.has_waiting() || self.is_from_scene())
        {
            let owed = copy.notes_mut();
            (owed.unannounced, owed.inbox) = (notes.unannounced.clone(), notes.inbox.clone());
            owed.is_from_scene = notes.is_from_scene;
        }
        copy
    }

    pub(crate) fn try_clone(&self) -> Option<Self> {
        Some(self.with_copy(C::try_clone(&self.body)?))
    }

    /// Whether it runs, or is yet to start.
    pub(crate) fn is_alive(&self) -> bool {
        self.status().is_none_or(|status| status == Status::Running)
    }

    pub(crate) fn is_from_scene(&self) -> bool {
        self.notes.as_ref().is_some_and(|it| it.is_from_scene)
    }

    pub(crate) fn has_waiting(&self) -> bool {
        self.notes.as_ref().is_some_and(|it| !it.inbox.is_empty())
    }

    pub(crate) fn notes_mut(&mut self) -> &mut Notes<C> {
        self.notes.get_or_insert_default()
    }

    /// Which mirrors apply, if it has started and that is not what they were last told. None does once it is cancelled.
    pub(crate) fn mirror_news(&mut self, mirrors: &Mirrors) -> Option<Applying> {
        let view = self.started().filter(|_| !mirrors.is_empty())?.view().by_name();
        let is_active =
            (view.status() != Status::Cancelled).then_some(|state: &str| view.is_in(state));
        let news = mirrors.applying(
            self.notes.as_ref().and_then(|it| it.mirrored.as_ref()),
            is_active.as_ref(),
        )?;
        Some(self.notes_mut().mirrored.insert(news).clone())
    }

    pub(crate) fn removal(&self) -> Option<&Removal<C>> {
        self.notes.as_ref()?.removal.as_ref()
    }

    /// Whether it has left its entity, and the world has heard the last of it.
    pub(crate) fn is_told(&self) -> bool {
        self.removal().is_some_and(|it| it.is_told)
    }

    /// Where it comes from, if it has been moved to this entity since it was last called. One that has a family knows even
    /// if it was never removed. A clone has not been moved.
    #[inline]
    pub(crate) fn former_holder(&self, entity: Entity) -> Option<Entity> {
        let notes = self.notes.as_ref()?;
        match &notes.removal {
            Some(removal) => (!removal.is_told).then_some(removal.holder),
            None => notes.family.as_ref()?.original_holder().filter(|&it| it != entity),
        }
    }

    pub(crate) fn forget_mirrored(&mut self) {
        self.notes.iter_mut().for_each(|notes| notes.mirrored = None);
    }

    #[inline]
    pub(crate) fn family(&self) -> Option<&Family> {
        self.notes.as_ref()?.family.as_ref()
    }

    pub(crate) fn family_mut(&mut self) -> &mut Family {
        self.notes_mut().family.get_or_insert_default()
    }

    /// The entity that it acts for, given the one that holds it.
    #[inline]
    pub(crate) fn host(&self, holder: Entity) -> Entity {
        self.family().and_then(|family| family.host).unwrap_or(holder)
    }

    /// Gives it the name by which hooks mean it, as in `cx.fsm.emit((entity, "ai"), signal)`. Without one, it answers to the
    /// name of its type or of its file.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.family_mut().name = Some(name.to_owned());
        self
    }

    /// The name that it was given, here or by the hook that started it.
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
        self.notes_mut().unannounced.get_or_insert_default();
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

impl<C: Chart<Body: Clone>> Clone for StateMachine<C> {
    fn clone(&self) -> Self {
        self.with_copy(self.body.clone())
    }
}

/// It maps its owner, its children, and each `data` and field of a waiting signal whose type is `MapEntities`.
impl<C: Chart> MapEntities for StateMachine<C> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let map = &mut |bits| mapper.get_mapped(Entity::from_bits(bits)).to_bits();
        C::map_entities(&mut self.body, map);
        if let Some(notes) = &mut self.notes {
            notes.inbox.signals().iter_mut().for_each(|signal| signal.map_entities(map));
            notes.family.map_entities(mapper);
        }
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

impl<C: Chart> Drop for StateMachine<C> {
    fn drop(&mut self) {
        let removal = self.notes.as_mut().and_then(|notes| notes.removal.as_mut());
        if let Some(list) = removal.and_then(|it| std::mem::take(&mut it.list).upgrade()) {
            lock(&list).push(Self {
                body: Takeable(self.body.0.take()),
                notes: self.notes.take(),
                ..*self
            });
        }
    }
}

/// A value that `Drop` can take.
pub(crate) struct Takeable<T>(Option<T>);

impl<T> From<T> for Takeable<T> {
    fn from(value: T) -> Self {
        Self(Some(value))
    }
}

impl<T> Deref for Takeable<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("it is only taken from what is being dropped")
    }
}

impl<T> DerefMut for Takeable<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("it is only taken from what is being dropped")
    }
}
