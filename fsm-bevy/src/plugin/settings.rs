//! What all machines of one chart share.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use fsm_runtime::drive::derive_seed;

use crate::family::due::Due;
use crate::mirror::Mirrors;
use crate::{Chart, Entered, Exited, StateMachine};

/// Its atomics and locks let systems that only read the world keep it up to date.
#[derive(Resource)]
pub(crate) struct Settings<C: Chart> {
    pub(crate) mirrors: Mirrors,
    pub(crate) due: Due,
    /// Whether the last tick has met a machine for which signals wait.
    pub(crate) has_waiting: AtomicBool,
    /// Whether any machine has had a name, an owner or children.
    pub(crate) has_families: AtomicBool,
    /// The machines that were removed and then dropped, until they have been cancelled.
    pub(crate) dropped: Arc<Mutex<Vec<StateMachine<C>>>>,
    /// For [`messages`](crate::signal::messages).
    pub(crate) has_read: Arc<AtomicBool>,
    /// Whether the game has been told that its parameter is not to be had.
    pub(crate) has_warned: AtomicBool,
    /// Whether its machines tick at the rate of `Time<Fixed>`.
    is_fixed: bool,
    seed: u64,
    is_observed: AtomicBool,
}

impl<C: Chart> Settings<C> {
    pub(crate) fn new(
        due: Due,
        mirrors: Mirrors,
        has_read: Arc<AtomicBool>,
        is_fixed: bool,
        seed: u64,
    ) -> Self {
        let (has_waiting, has_families, dropped, has_warned, is_observed) = Default::default();
        Self {
            mirrors,
            due,
            has_waiting,
            has_families,
            dropped,
            has_read,
            has_warned,
            is_fixed,
            seed,
            is_observed,
        }
    }

    pub(crate) fn seed_of(&self, machine: &StateMachine<C>) -> u64 {
        derive_seed(self.seed, machine.number.into())
    }

    /// Whether anyone observes entries or exits. Triggering them for nobody would cost many times
    /// what a transition does.
    #[inline]
    pub(crate) fn is_observed(&self) -> bool {
        self.is_observed.load(Relaxed)
    }

    pub(crate) fn look_for_observers(world: &World) {
        let is_observed =
            world.event_key::<Entered<C>>().or(world.event_key::<Exited<C>>()).is_some();
        if let Some(settings) = world.get_resource::<Self>() {
            settings.is_observed.store(is_observed, Relaxed);
        }
    }

    /// Warns if delays in seconds would take another time.
    pub(crate) fn check_rate(&self, name: &str, rate: Option<f64>, time: Option<&Time<Fixed>>) {
        let actual =
            time.filter(|_| self.is_fixed).map(|time| time.timestep().as_secs_f64().recip());
        if let Some((rate, actual)) = rate.zip(actual)
            && (rate / actual - 1.0).abs() > 0.001
        {
            log::warn!(
                "`{name}` has `tick_rate: {rate}`, but `Time<Fixed>` runs at {actual:.1} Hz"
            );
        }
    }
}
