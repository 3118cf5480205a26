//! A whole `App::update` with `fsm-bevy`, over one with `bevy_gearbox`. Each has the Bevy that it is
//! made for, and a clock that advances by one tick on each update.

mod gearbox;
mod ours;

use std::time::Duration;

use crate::Figure;
use crate::measure::{bytes_per_machine, ratios};
use crate::workloads::timed::{CHURN, SLEEPY};

const CROWD: u32 = 10_000;
const TICK: Duration = Duration::from_millis(10);

pub(crate) const FIGURES: &[Figure] = &[
    ("bevy-polling", 0.05, || {
        ratios(2, &mut [&mut gearbox::polling(CROWD), &mut ours::polling(CROWD)])
    }),
    ("bevy-sleepy", 0.05, || {
        ratios(5, &mut [&mut gearbox::timed(CROWD, SLEEPY), &mut ours::sleepy(CROWD)])
    }),
    ("bevy-churn", 0.05, || {
        ratios(1, &mut [&mut gearbox::timed(CROWD, CHURN), &mut ours::churn(CROWD)])
    }),
    ("bevy-bytes", 0.033, || {
        let polling = added(ours::polling) / added(gearbox::polling);
        vec![polling.max(added(ours::sleepy) / added(|size| gearbox::timed(size, SLEEPY)))]
    }),
];

/// The heap that each machine adds to an app that has none.
fn added<C: crate::workloads::Contender>(create: fn(u32) -> C) -> f64 {
    bytes_per_machine(CROWD, 5, create) - bytes_per_machine(1, 5, create) / f64::from(CROWD)
}
