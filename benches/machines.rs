//! Each workload by hand and with `fsm`, under criterion. `benches/compare` gives the ratios.

#[cfg(feature = "extras")]
mod behaviors;
mod workloads;

use std::time::{Duration, Instant};

use criterion::Criterion;

use self::workloads::rollback::{self, Way};
use self::workloads::{Contender, flat, nested, polling, timed};

const CROWD: u32 = 100_000;

type Contenders<'a> = [(&'a str, &'a mut dyn Contender)];

fn prepared_round(contender: &mut dyn Contender) -> Duration {
    contender.prepare();
    let start = Instant::now();
    contender.round();
    start.elapsed()
}

fn assert_agreement(workload: &str, contenders: &mut Contenders<'_>) {
    let mut checksums = contenders.iter_mut().map(|(_, contender)| {
        (0..3).for_each(|_| _ = prepared_round(*contender));
        contender.checksum()
    });
    let expected = checksums.next();
    assert!(checksums.all(|checksum| Some(checksum) == expected), "`{workload}` has two results");
}

fn compare(criterion: &mut Criterion, workload: &str, contenders: &mut Contenders<'_>) {
    assert_agreement(workload, contenders);
    let mut group = criterion.benchmark_group(workload);
    for (name, contender) in contenders {
        group.bench_function(*name, |bencher| bencher.iter(|| contender.round()));
    }
}

fn compare_copying(criterion: &mut Criterion, workload: &str, way: Way) {
    let contenders: &mut Contenders<'_> = &mut [
        ("by hand", &mut rollback::by_hand(way)),
        ("polling", &mut rollback::polling(way)),
        ("sleepy", &mut rollback::sleepy(way)),
        ("polling, loaded", &mut rollback::polling_loaded(way)),
        ("sleepy, loaded", &mut rollback::sleepy_loaded(way)),
    ];
    assert_agreement(workload, contenders);
    let mut group = criterion.benchmark_group(workload);
    for (name, contender) in contenders {
        let mut time = |rounds| (0..rounds).map(|_| prepared_round(*contender)).sum();
        group.bench_function(*name, |bencher| bencher.iter_custom(&mut time));
    }
}

fn main() {
    let criterion = &mut Criterion::default().sample_size(30).configure_from_args();
    compare(
        criterion,
        "signal-flat",
        &mut [
            ("by hand", &mut flat::by_hand()),
            ("compiled", &mut flat::compiled()),
            ("loaded", &mut flat::loaded()),
        ],
    );
    compare(
        criterion,
        "signal-nested",
        &mut [("by hand", &mut nested::by_hand()), ("compiled", &mut nested::compiled())],
    );
    for (suffix, size) in [("", CROWD), ("-1m", 10 * CROWD)] {
        compare(
            criterion,
            &format!("polling{suffix}"),
            &mut [
                ("by hand", &mut polling::by_hand(size)),
                ("compiled", &mut polling::compiled(size)),
                ("loaded", &mut polling::loaded(size)),
            ],
        );
        compare(
            criterion,
            &format!("sleepy{suffix}"),
            &mut [
                ("by hand", &mut timed::sleepy_by_hand(size)),
                ("compiled", &mut timed::sleepy(size)),
            ],
        );
    }
    compare(
        criterion,
        "churn",
        &mut [
            ("by hand", &mut timed::churn_by_hand(CROWD)),
            ("compiled", &mut timed::churn(CROWD)),
        ],
    );
    compare(criterion, "idle", &mut [("compiled", &mut timed::idle(CROWD))]);
    compare_copying(criterion, "checkpoint", Way::Checkpoint);
    compare_copying(criterion, "roll-back", Way::RollBack);
    #[cfg(feature = "extras")]
    compare_extras(criterion);
    criterion.final_summary();
}

/// The workloads that need more than the default features.
#[cfg(feature = "extras")]
fn compare_extras(criterion: &mut Criterion) {
    use self::behaviors::{plan, tree};
    use self::workloads::threads;

    compare(
        criterion,
        "two-threads",
        &mut [("one", &mut threads::on(1, CROWD)), ("two", &mut threads::on(2, CROWD))],
    );
    compare(criterion, "tree", &mut [("compiled", &mut tree::compiled())]);
    compare(criterion, "plan", &mut [("compiled", &mut plan::compiled())]);
}
