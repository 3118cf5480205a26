//! Keeping what the world is told in the order in which it happened.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemBuffer, SystemMeta};
use bevy_ecs::world::{CommandQueue, DeferredWorld};
use fsm_runtime::CHAIN_LIMIT;

use crate::lock;

/// Something to do to the world, once the commands of a call's hooks have been applied.
pub(crate) type Job = Box<dyn FnOnce(&mut World) + Send>;

/// The events, requests and changes of state components of all charts, until they are applied.
///
/// Bevy applies commands depth first. If these were plain commands, then a call that a hook or an
/// observer sets off would be reported before the rest of the call that led to it.
#[derive(Resource, Clone, Default)]
pub(crate) struct Outbox(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    jobs: CommandQueue,
    /// The one that is pending or under way. A flag would outlive one that panics or is dropped.
    delivery: Weak<Delivery>,
}

/// Each system that has posted a job holds it until its commands have been applied. The last to let go carries it out.
#[derive(Default)]
struct Delivery {
    /// How many generations of jobs have been run, each posted during the one before.
    depth: AtomicUsize,
    first_requests: AtomicUsize,
    later_requests: AtomicUsize,
}

/// A chain of requests has been cut.
pub(crate) struct Cut {
    /// Whether this is the first request that is dropped.
    pub(crate) is_first: bool,
}

/// A system's means to post jobs. It has to come after the parameters whose commands those wait for.
pub(crate) struct Sender {
    outbox: Outbox,
    held: Option<Arc<Delivery>>,
}

impl FromWorld for Sender {
    fn from_world(world: &mut World) -> Self {
        Self { outbox: world.resource::<Outbox>().clone(), held: None }
    }
}

impl SystemBuffer for Sender {
    fn apply(&mut self, _: &SystemMeta, world: &mut World) {
        if let Some(delivery) = self.held.take() {
            self.outbox.let_go(&delivery, world);
        }
    }

    fn queue(&mut self, _: &SystemMeta, mut world: DeferredWorld<'_>) {
        if let Some(delivery) = self.held.take() {
            let outbox = self.outbox.clone();
            world.commands().queue(move |world: &mut World| outbox.let_go(&delivery, world));
        }
    }
}

impl Sender {
    pub(crate) fn post(&mut self, job: impl FnOnce(&mut World) + Send + 'static) {
        let mut contents = lock(&self.outbox.0);
        contents.jobs.push(job);
        self.held.get_or_insert_with(|| {
            let delivery = contents.delivery.upgrade().unwrap_or_default();
            contents.delivery = Arc::downgrade(&delivery);
            delivery
        });
    }

    pub(crate) fn trigger(&mut self, event: impl for<'a> Event<Trigger<'a>: Default>) {
        self.post(move |world| world.trigger(event));
    }
}

impl Outbox {
    /// Whether a machine has been called, and the world is yet to hear all of that.
    pub(crate) fn is_busy(&self) -> bool {
        lock(&self.0).delivery.strong_count() > 0
    }

    /// Counts a request that is about to be carried out. The limits are those of a `Runtime`.
    pub(crate) fn admit_request(&self) -> Result<(), Cut> {
        const CUT: usize = usize::MAX / 2;
        let Some(delivery) = lock(&self.0).delivery.upgrade() else { return Ok(()) };
        let Delivery { depth, first_requests, later_requests } = &*delivery;
        if depth.load(Relaxed) == 0 {
            first_requests.fetch_add(1, Relaxed);
            return Ok(());
        }
        let is_within_budget =
            later_requests.fetch_add(1, Relaxed) < (1 << 18) + 16 * first_requests.load(Relaxed);
        if is_within_budget && depth.load(Relaxed) <= CHAIN_LIMIT as usize {
            return Ok(());
        }
        Err(Cut { is_first: later_requests.swap(CUT, Relaxed) < CUT })
    }

    fn let_go(&self, delivery: &Arc<Delivery>, world: &mut World) {
        while Arc::strong_count(delivery) == 1 {
            let mut batch = std::mem::take(&mut lock(&self.0).jobs);
            if batch.is_empty() {
                return;
            }
            batch.apply(world);
            delivery.depth.fetch_add(1, Relaxed);
        }
    }
}
