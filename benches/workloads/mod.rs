//! The workloads that the criterion benchmarks and `benches/compare` share.
//!
//! Each is written with `fsm` and by hand. After the same number of rounds, all contenders of a
//! workload have the same checksum.

mod countdown;
pub(crate) mod counting;
pub(crate) mod flat;
pub(crate) mod hero;
pub(crate) mod nested;
pub(crate) mod polling;

pub(crate) mod regions;
pub(crate) mod registry;
pub(crate) mod rollback;
pub(crate) mod scout;
pub(crate) mod templates;
#[cfg(feature = "extras")]
pub(crate) mod threads;
pub(crate) mod timed;

use fsm_runtime::template::{Value, snbt};
use fsm_runtime::{Handle, IntoMachine, Runtime, Startable};

/// The length of a signal workload. A branch predictor learns a much shorter sequence by heart.
pub(crate) const SIGNALS: usize = 1 << 20;

/// One way to do a workload.
pub(crate) trait Contender {
    /// What has to happen before each sample, and is not timed.
    fn prepare(&mut self) {}

    /// Sends all of the signals, runs one tick, or makes one copy.
    fn round(&mut self);

    fn checksum(&self) -> u64;
}

/// A runtime, and the world that its hooks work on.
pub(crate) struct Game<W: 'static> {
    runtime: Runtime<W, u32>,
    world: W,
}

impl<W> Game<W> {
    fn start<S>(&mut self, entity: u32, machine: S) -> Handle<S::Machine>
    where
        S: IntoMachine<Machine: Startable<W, u32>>,
    {
        self.runtime.init_as(entity, "ai", machine, &mut self.world).expect("the name is free")
    }

    fn tick(&mut self) {
        self.runtime.tick(&mut self.world).expect("no hook can fail");
    }
}

/// A crowd begins in the same states, and this scatters it.
fn warmed_up(mut contender: impl Contender) -> impl Contender {
    (0..50).for_each(|_| contender.round());
    contender
}

/// The same random choices for every contender.
pub(crate) fn random_sequence<T: Copy>(choices: [T; 6]) -> Vec<T> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..SIGNALS).map(|_| choices[random.usize(..6)]).collect()
}

/// A checksum in which the order counts.
pub(crate) fn digest(values: impl IntoIterator<Item = u64>) -> u64 {
    values.into_iter().fold(0, |sum, value| sum.wrapping_mul(0x0100_0000_01B3).wrapping_add(value))
}

fn parse(template: &str) -> Value {
    snbt::parse("the workload", template).expect("the workload parses")
}
