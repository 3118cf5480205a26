//! Ratios of medians, from interleaved rounds in one process.

use std::time::Instant;

use crate::workloads::Contender;

const ROUNDS: usize = 41;

/// Each later contender's time over the first's. A sample is `repeats` rounds in a row.
///
/// # Panics
///
/// If they do not all end with the same checksum.
pub(crate) fn ratios(repeats: u32, contenders: &mut [&mut dyn Contender]) -> Vec<f64> {
    let ratios = unchecked_ratios(repeats, contenders);
    let checksums: Vec<_> = contenders.iter().map(|contender| contender.checksum()).collect();
    assert!(checksums.iter().all(|&sum| sum == checksums[0]), "the results differ: {checksums:?}");
    ratios
}

/// The same, for contenders that do different work.
pub(crate) fn unchecked_ratios(repeats: u32, contenders: &mut [&mut dyn Contender]) -> Vec<f64> {
    interleave(ROUNDS, contenders.len(), |index| {
        contenders[index].prepare();
        seconds(|| (0..repeats).for_each(|_| contenders[index].round()))
    })
}

/// The median of each later sampler over that of the first.
pub(crate) fn interleave(
    rounds: usize,
    count: usize,
    sample: impl FnMut(usize) -> f64,
) -> Vec<f64> {
    let medians = medians(rounds, count, sample);
    medians[1..].iter().map(|median| median / medians[0]).collect()
}

/// The median of each sampler, as they take turns.
pub(crate) fn medians(
    rounds: usize,
    count: usize,
    mut sample: impl FnMut(usize) -> f64,
) -> Vec<f64> {
    let mut samples = vec![Vec::new(); count];
    for index in (0..count).cycle().take(rounds * count) {
        samples[index].push(sample(index));
    }
    let median =
        |mut samples: Vec<f64>| *samples.select_nth_unstable_by(rounds / 2, f64::total_cmp).1;
    samples.into_iter().map(median).collect()
}

pub(crate) fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The heap that a crowd holds after some ticks, unused capacity included, for each member.
#[expect(clippy::cast_precision_loss, reason = "it is far below 2^53")]
pub(crate) fn bytes_per_machine<C: Contender>(size: u32, ticks: u32, create: fn(u32) -> C) -> f64 {
    let mut crowd = None;
    let heap = allocation_counter::measure(|| {
        let crowd = crowd.insert(create(size));
        (0..ticks).for_each(|_| crowd.round());
    });
    heap.bytes_current as f64 / f64::from(size)
}
