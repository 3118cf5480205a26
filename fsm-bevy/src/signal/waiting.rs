//! Signals for a machine that is paused, or whose template is still loading.
//!
//! The machine keeps them itself, so a rollback or a move takes them along.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_runtime::drive::{Input, Queued, hand_over};
use fsm_runtime::{HookError, Signal};

use crate::run::runner::Runner;
use crate::{Chart, StateMachine, Takes};

/// A template that never loads must not take ever more memory.
const MOST_EARLY: usize = 1024;

/// Starts the machine that an entity holds, if its template has loaded.
#[derive(Event)]
#[cfg_attr(not(feature = "asset"), expect(dead_code, reason = "only assets are waited for"))]
pub(crate) struct StartNow<C: Chart> {
    pub(crate) entity: Entity,
    /// Whether a signal has just been sent to it.
    pub(crate) is_signalled: bool,
    chart: PhantomData<fn() -> C>,
}

impl<C: Chart> StartNow<C> {
    pub(crate) fn new(entity: Entity) -> Self {
        Self { entity, is_signalled: false, chart: PhantomData }
    }
}

/// Each of these tells whether the machine has changed.
impl<C: Takes<P>, P: SystemParam + 'static> Runner<'_, '_, C, P> {
    /// Gives a machine a signal, after those that have waited, or has a copy wait too.
    #[inline]
    pub(crate) fn send(
        &mut self,
        entity: Entity,
        component: &mut StateMachine<C>,
        signal: &dyn Signal,
    ) -> bool {
        if self.can_hear(component) {
            let has_changed = !component.is_settled && self.send_waiting(entity, component);
            return self.call(entity, component, Input::Signal(signal)).has_changed || has_changed;
        }
        let copy = signal.try_clone();
        let problem = || {
            let name = signal.name();
            format!("`{name}` cannot wait, as its payload is not `Clone`; write it as a message")
        };
        self.fail(entity, copy.is_none().then(|| HookError::displayed(problem())));
        copy.is_some_and(|copy| self.keep(entity, component, copy))
    }

    /// The same for a signal that it can have.
    pub(crate) fn send_owned(
        &mut self,
        entity: Entity,
        component: &mut StateMachine<C>,
        signal: Queued,
    ) -> bool {
        if self.can_hear(component) {
            hand_over(signal, |it| self.send(entity, component, it))
        } else {
            self.keep(entity, component, signal)
        }
    }

    /// Gives a machine the signals that have waited, unless they have to go on waiting.
    #[cold]
    pub(crate) fn send_waiting(&mut self, entity: Entity, component: &mut StateMachine<C>) -> bool {
        let can_hear = self.can_hear(component) && !self.is_disabled(entity);
        let notes = component.notes.as_mut().filter(|_| can_hear);
        let waiting = notes.map(|it| std::mem::take(&mut *it.inbox.signals())).unwrap_or_default();
        let has_changed = !waiting.is_empty();
        for signal in waiting {
            hand_over(signal, |it| self.call(entity, component, Input::Signal(it)));
        }
        has_changed
    }

    #[inline]
    fn can_hear(&self, component: &StateMachine<C>) -> bool {
        !self.is_held() && C::machine(&component.body).is_some()
    }

    fn keep(&mut self, entity: Entity, component: &mut StateMachine<C>, signal: Queued) -> bool {
        let is_loading = C::machine(&component.body).is_none();
        component.is_settled = false;
        let mut waiting = component.notes_mut().inbox.signals();
        if is_loading && waiting.len() >= MOST_EARLY {
            let chart = type_name::<C>();
            log::error!(
                "`{chart}` of {entity} has not started after {MOST_EARLY} signals, and misses another"
            );
            return false;
        }
        waiting.push_back(signal);
        // The template may have loaded since the last tick.
        if is_loading {
            self.trigger(StartNow::<C> { is_signalled: true, ..StartNow::new(entity) });
        }
        true
    }
}
