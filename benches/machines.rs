//! Each workload by hand and with `fsm`, under criterion. `benches/compare` gives the ratios.

#[cfg(feature = "extras")]
mod behaviors;
mod workloads;

use std::time::{Duration, Instant};

use criterion::Criterion;

use self::workloads::registry::{self, Work};
use self::workloads::rollback::{self, Way};
use self::workloads::{
    Contender, counting, flat, hero, nested, polling, regions, scout, templates, timed,
};

const CROWD: u32 = 100_000;
const HEROES: u32 = 10_000;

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
        ("polling, by hand", &mut rollback::polling_by_hand(way)),
        ("sleepy, by hand", &mut rollback::sleepy_by_hand(way)),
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
    compare_signals(criterion);
    compare_flat_crowds(criterion);
    compare_both_engines(criterion);
    compare_copying(criterion, "checkpoint", Way::Checkpoint);
    compare_copying(criterion, "roll-back", Way::RollBack);
    compare(
        criterion,
        "many-templates",
        &mut [
            ("ten runtimes", &mut templates::shared_by(10)),
            ("one", &mut templates::shared_by(1)),
        ],
    );
    #[cfg(feature = "extras")]
    compare_extras(criterion);
    criterion.final_summary();
}

fn compare_signals(criterion: &mut Criterion) {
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
    for (name, work) in
        [("emit-by-name", Work::Emit), ("respawn", Work::Respawn), ("broadcast", Work::Broadcast)]
    {
        compare(
            criterion,
            name,
            &mut [
                ("by hand", &mut registry::by_hand(CROWD, work)),
                ("compiled", &mut registry::compiled(CROWD, work)),
            ],
        );
    }
}

fn compare_flat_crowds(criterion: &mut Criterion) {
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
                ("by hand", &mut timed::sleepy::by_hand(size)),
                ("compiled", &mut timed::sleepy::compiled(size)),
            ],
        );
    }
    compare(
        criterion,
        "lockstep",
        &mut [
            ("by hand", &mut polling::by_hand_of(polling::lockstep(CROWD))),
            ("compiled", &mut polling::compiled_of(polling::lockstep(CROWD))),
        ],
    );
    compare(
        criterion,
        "busy",
        &mut [
            ("by hand", &mut timed::busy::by_hand(CROWD)),
            ("compiled", &mut timed::busy::compiled(CROWD)),
        ],
    );
    compare(
        criterion,
        "churn",
        &mut [
            ("by hand", &mut timed::churn::by_hand(CROWD)),
            ("compiled", &mut timed::churn::compiled(CROWD)),
        ],
    );
    compare(criterion, "idle", &mut [("compiled", &mut timed::idle(CROWD))]);
}

fn compare_both_engines(criterion: &mut Criterion) {
    compare(
        criterion,
        "counting",
        &mut [
            ("by hand", &mut counting::by_hand(CROWD)),
            ("compiled", &mut counting::compiled(CROWD)),
            ("loaded", &mut counting::loaded(CROWD)),
        ],
    );
    compare(
        criterion,
        "regions",
        &mut [
            ("by hand", &mut regions::by_hand(CROWD)),
            ("compiled", &mut regions::compiled(CROWD)),
            ("loaded", &mut regions::loaded(CROWD)),
        ],
    );
    compare(
        criterion,
        "hero",
        &mut [
            ("by hand", &mut hero::by_hand(HEROES)),
            ("compiled", &mut hero::compiled(HEROES)),
            ("loaded", &mut hero::loaded(HEROES)),
        ],
    );
    compare(
        criterion,
        "scout",
        &mut [
            ("by hand", &mut scout::by_hand(HEROES)),
            ("compiled", &mut scout::compiled(HEROES)),
            ("loaded", &mut scout::loaded(HEROES)),
        ],
    );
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
