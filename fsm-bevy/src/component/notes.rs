//! What a component keeps besides its machine, at the times when it has to.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use fsm_runtime::Signal;
use fsm_runtime::drive::{Crossing, Queued};

use super::StateMachine;
use crate::family::Family;
use crate::mirror::Applying;
use crate::rollback::counts::AnyUncancelled;
use crate::{Chart, lock};

/// What the world has been told of a machine, and what it has not.
pub(crate) struct Notes<C: Chart> {
    /// Which of the plugin's mirrors apply, unless they are yet to be told.
    pub(crate) mirrored: Option<Applying>,
    /// When it was put on its entity, until they have been.
    pub(crate) written_at: Option<Tick>,
    /// What starting did, until observers are told. Those of a new entity are added after it starts.
    pub(crate) unannounced: Option<Vec<Crossing>>,
    /// The signals that wait for it.
    pub(crate) inbox: Inbox,
    /// Its name, its owner and its children, if it has had any.
    pub(crate) family: Option<Family>,
    /// Whether a scene has brought it, until its first tick or signal.
    pub(crate) is_from_scene: bool,
    /// What is to become of it, from when it leaves its entity.
    pub(crate) removal: Option<Removal<C>>,
}

impl<C: Chart> Default for Notes<C> {
    fn default() -> Self {
        let (mirrored, written_at, unannounced, inbox, family, removal) = Default::default();
        Self { mirrored, written_at, unannounced, inbox, family, is_from_scene: false, removal }
    }
}

/// The signals that wait for a machine, oldest first. The lock is for a payload that is not `Sync`.
#[derive(Default)]
pub(crate) struct Inbox(Mutex<VecDeque<Queued>>);

impl Inbox {
    pub(crate) fn is_empty(&self) -> bool {
        self.signals().is_empty()
    }

    pub(crate) fn signals(&self) -> MutexGuard<'_, VecDeque<Queued>> {
        lock(&self.0)
    }
}

/// It leaves out the signals whose payload is not `Clone`.
impl Clone for Inbox {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.signals().iter().filter_map(Signal::try_clone).collect()))
    }
}

/// What is known of a machine that has left its entity.
pub(crate) struct Removal<C: Chart> {
    pub(crate) holder: Entity,
    /// Where it goes when it is dropped, if it is yet to be cancelled.
    pub(crate) list: Weak<Mutex<Vec<StateMachine<C>>>>,
    /// Whether the world has been told that it has stopped.
    pub(crate) is_told: bool,
    /// What a rollback or a scene brings back, once it has had to wait.
    pub(crate) clone: Option<Arc<dyn AnyUncancelled>>,
}

impl<C: Chart> Removal<C> {
    /// For a machine that is to run no hook and trigger no event.
    pub(crate) fn silent(holder: Entity) -> Self {
        Self { holder, list: Weak::new(), is_told: true, clone: None }
    }
}
