//! Each workload by hand and with `fsm`, under criterion. `benches/compare` gives the ratios.

mod workloads;

use criterion::Criterion;

use self::workloads::{Contender, flat, nested, polling, threads, timed};

const CROWD: u32 = 100_000;

fn compare(
    criterion: &mut Criterion,
    workload: &str,
    contenders: &mut [(&str, &mut dyn Contender)],
) {
    let mut checksums = contenders.iter_mut().map(|(_, contender)| {
        (0..3).for_each(|_| contender.round());
        contender.checksum()
    });
    let expected = checksums.next();
    assert!(checksums.all(|checksum| Some(checksum) == expected), "`{workload}` has two results");
    let mut group = criterion.benchmark_group(workload);
    for (name, contender) in contenders {
        group.bench_function(*name, |bencher| bencher.iter(|| contender.round()));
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
    compare(
        criterion,
        "two-threads",
        &mut [("one", &mut threads::on(1, CROWD)), ("two", &mut threads::on(2, CROWD))],
    );
    criterion.final_summary();
}
