//! A whole `App::update` with `fsm-bevy`, over one with `bevy_gearbox`. Both have Bevy 0.19,
//! and a clock that advances by one tick on each update.

mod gearbox;
mod ours;

use std::time::Duration;

use crate::Figure;
use crate::measure::{bytes_per_machine, ratios};
use crate::workloads::Contender;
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
        let ours = [heap(ours::polling), heap(ours::sleepy), heap(ours::churn)];
        let theirs = [
            heap(gearbox::polling),
            heap(|size| gearbox::timed(size, SLEEPY)),
            heap(|size| gearbox::timed(size, CHURN)),
        ];
        let (our_entity, their_entity) = (heap(ours::bare), heap(gearbox::bare));
        eprintln!(
            "bytes for each entity: {ours:.0?} over {our_entity:.0}, and {theirs:.0?} over {their_entity:.0}"
        );
        let added = ours
            .into_iter()
            .zip(theirs)
            .map(|(ours, theirs)| (ours - our_entity) / (theirs - their_entity));
        vec![added.fold(0.0, f64::max)]
    }),
];

fn heap<C: Contender>(create: fn(u32) -> C) -> f64 {
    bytes_per_machine(CROWD, 5, create)
}
