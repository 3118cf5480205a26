//! What all machines of one chart share.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use fsm_runtime::drive::derive_seed;

use crate::family::due::Due;
use crate::mirror::Mirrors;
use crate::outbox::Outbox;
use crate::{Chart, Entered, Exited};

/// Its atomics let systems that only read the world keep it up to date.
#[derive(Resource)]
pub(crate) struct Settings<C: Chart> {
    pub(crate) mirrors: Mirrors,
    pub(crate) outbox: Outbox,
    pub(crate) due: Due,
    /// Whether its machines tick at the rate of `Time<Fixed>`.
    is_fixed: bool,
    seed: u64,
    seeded: AtomicU64,
    is_observed: AtomicBool,
    chart: PhantomData<fn() -> C>,
}

impl<C: Chart> Settings<C> {
    pub(crate) fn new(mirrors: Mirrors, due: Due, is_fixed: bool, seed: u64) -> Self {
        let (outbox, seeded, is_observed, chart) = Default::default();
        Self { mirrors, outbox, due, is_fixed, seed, seeded, is_observed, chart }
    }

    pub(crate) fn next_seed(&self) -> u64 {
        derive_seed(self.seed, self.seeded.fetch_add(1, Relaxed) + 1)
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
