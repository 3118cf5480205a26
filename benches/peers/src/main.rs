//! Measures `fsm` beside hand-written code and other libraries. `benches/compare` runs this.

#[cfg(feature = "behavior")]
mod behavior;
#[cfg(feature = "bevy")]
mod bevy;
mod builds;
mod measure;
mod peers;
#[path = "../../workloads/mod.rs"]
mod workloads;

use std::process::ExitCode;

use self::measure::{bytes_per_machine, ratios};
use self::workloads::registry::{self, Work};
use self::workloads::rollback::{self, Way};
use self::workloads::{
    Contender, counting, flat, hero, nested, polling, regions, scout, templates, threads, timed,
};

const CROWD: u32 = 100_000;
const HEROES: u32 = 10_000;
const MILLION: u32 = 1_000_000;
const PEERS: [&str; 3] = ["statig", "smlang", "rust-fsm"];

/// A name, the goal, and how to get our value and then those of as many [`PEERS`] as take part.
type Figure = (&'static str, f64, fn() -> Vec<f64>);

const FIGURES: &[Figure] = &[
    ("hero", 1.0, || ratios(20, &mut [&mut hero::by_hand(HEROES), &mut hero::compiled(HEROES)])),
    ("scout", 1.0, || ratios(10, &mut [&mut scout::by_hand(HEROES), &mut scout::compiled(HEROES)])),
    ("counting", 1.0, || {
        ratios(5, &mut [&mut counting::by_hand(CROWD), &mut counting::compiled(CROWD)])
    }),
    ("regions", 1.0, || {
        ratios(5, &mut [&mut regions::by_hand(CROWD), &mut regions::compiled(CROWD)])
    }),
    ("signal-flat", 1.05, || {
        let (statig, smlang) = (&mut peers::flat::statig(), &mut peers::flat::smlang());
        ratios(
            1,
            &mut [
                &mut flat::by_hand(),
                &mut flat::compiled(),
                statig,
                smlang,
                &mut peers::flat::rust_fsm(),
            ],
        )
    }),
    ("signal-nested", 1.1, || {
        ratios(
            1,
            &mut [&mut nested::by_hand(), &mut nested::compiled(), &mut peers::nested::statig()],
        )
    }),
    ("polling", 0.7, || polling(CROWD, 10)),
    ("polling-1m", 0.8, || polling(MILLION, 2)),
    ("lockstep", 1.0, || {
        let crowd = || polling::lockstep(CROWD);
        ratios(10, &mut [&mut polling::by_hand_of(crowd()), &mut polling::compiled_of(crowd())])
    }),
    ("sleepy", 0.25, || sleepy(CROWD, 100)),
    ("sleepy-1m", 0.25, || sleepy(MILLION, 20)),
    ("idle", 0.01, || {
        measure::unchecked_ratios(
            100,
            &mut [&mut timed::sleepy::by_hand(CROWD), &mut timed::idle(CROWD)],
        )
    }),
    ("busy", 1.0, || {
        let statig = &mut peers::timed::statig(CROWD, timed::BUSY);
        ratios(
            20,
            &mut [&mut timed::busy::by_hand(CROWD), &mut timed::busy::compiled(CROWD), statig],
        )
    }),
    ("churn", 1.0, || {
        let statig = &mut peers::timed::statig(CROWD, timed::CHURN);
        ratios(
            10,
            &mut [&mut timed::churn::by_hand(CROWD), &mut timed::churn::compiled(CROWD), statig],
        )
    }),
    ("emit-by-name", 3.0, || calls(Work::Emit, 1)),
    ("respawn", 3.0, || calls(Work::Respawn, 1)),
    ("broadcast", 1.5, || calls(Work::Broadcast, 10)),
    ("hero-loaded", 3.0, || {
        ratios(20, &mut [&mut hero::by_hand(HEROES), &mut hero::loaded(HEROES)])
    }),
    ("scout-loaded", 3.0, || {
        ratios(10, &mut [&mut scout::by_hand(HEROES), &mut scout::loaded(HEROES)])
    }),
    ("counting-loaded", 3.0, || {
        ratios(5, &mut [&mut counting::by_hand(CROWD), &mut counting::loaded(CROWD)])
    }),
    ("regions-loaded", 3.0, || {
        ratios(5, &mut [&mut regions::by_hand(CROWD), &mut regions::loaded(CROWD)])
    }),
    ("signal-flat-loaded", 2.5, || ratios(1, &mut [&mut flat::by_hand(), &mut flat::loaded()])),
    ("polling-loaded", 1.8, || {
        ratios(5, &mut [&mut polling::by_hand(CROWD), &mut polling::loaded(CROWD)])
    }),
    ("checkpoint", 2.0, || copying(Way::Checkpoint, rollback::polling, rollback::sleepy)),
    ("roll-back", 2.0, || copying(Way::RollBack, rollback::polling, rollback::sleepy)),
    ("checkpoint-loaded", 2.0, || {
        copying(Way::Checkpoint, rollback::polling_loaded, rollback::sleepy_loaded)
    }),
    ("roll-back-loaded", 2.0, || {
        copying(Way::RollBack, rollback::polling_loaded, rollback::sleepy_loaded)
    }),
    ("bytes-per-machine", 64.0, || {
        vec![bytes_per_machine(CROWD, 10, polling::compiled).max(bytes_per_machine(
            CROWD,
            3000,
            timed::sleepy::compiled,
        ))]
    }),
    ("many-templates", 2.0, || {
        ratios(1, &mut [&mut templates::shared_by(10), &mut templates::shared_by(1)])
    }),
    ("two-threads", 0.6, || {
        ratios(1, &mut [&mut threads::on(1, CROWD), &mut threads::on(2, CROWD)])
    }),
    ("clean-build", 2.5, || vec![builds::clean_build(true)]),
    ("clean-build-bare", 1.4, || vec![builds::clean_build(false)]),
    ("check-200", 1.0, || vec![builds::check_200()]),
    ("build-50", 1.0, || vec![builds::build_50(false)]),
    ("build-50-runtime", 2.7, || vec![builds::build_50(true)]),
    ("check-subtrees", 4.0, || vec![builds::check_subtrees()]),
    ("prove-hero", 2.0, || vec![builds::prove_hero()]),
    ("warn-hero", 0.1, || vec![builds::warn_hero()]),
];

fn polling(size: u32, ticks: u32) -> Vec<f64> {
    ratios(
        ticks,
        &mut [
            &mut polling::by_hand(size),
            &mut polling::compiled(size),
            &mut peers::polling::statig(size),
        ],
    )
}

fn sleepy(size: u32, ticks: u32) -> Vec<f64> {
    let statig = &mut peers::timed::statig(size, timed::SLEEPY);
    ratios(
        ticks,
        &mut [&mut timed::sleepy::by_hand(size), &mut timed::sleepy::compiled(size), statig],
    )
}

fn calls(work: Work, rounds: u32) -> Vec<f64> {
    let (by_hand, ours) =
        (&mut registry::by_hand(CROWD, work), &mut registry::compiled(CROWD, work));
    ratios(rounds, &mut [by_hand, ours, &mut peers::registry::statig(CROWD, work)])
}

/// The worse of two crowds.
fn copying<P: Contender, S: Contender>(
    way: Way,
    polling: fn(Way) -> P,
    sleepy: fn(Way) -> S,
) -> Vec<f64> {
    let polling = ratios(1, &mut [&mut rollback::polling_by_hand(way), &mut polling(way)]);
    let sleepy = ratios(1, &mut [&mut rollback::sleepy_by_hand(way), &mut sleepy(way)]);
    vec![polling[0].max(sleepy[0])]
}

fn figures() -> impl Iterator<Item = &'static Figure> {
    let groups = [
        FIGURES,
        #[cfg(feature = "behavior")]
        behavior::FIGURES,
        #[cfg(feature = "bevy")]
        bevy::FIGURES,
    ];
    groups.into_iter().flatten()
}

fn main() -> ExitCode {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument == "--json");
    if let Some(unknown) = names.iter().find(|name| figures().all(|(known, ..)| known != name)) {
        let known: Vec<_> = figures().map(|(name, ..)| *name).collect();
        eprintln!(
            "there is no figure `{unknown}`\nusage: benches/compare [--json] [{}]...",
            known.join(" | ")
        );
        return ExitCode::from(2);
    }
    if flags.is_empty() {
        println!(
            "{:<20}{:>9}{:>9}{}",
            "figure",
            "goal",
            "fsm",
            PEERS.map(|peer| format!("{peer:>10}")).concat()
        );
    }
    for &(name, goal, measure) in
        figures().filter(|(name, ..)| names.is_empty() || names.iter().any(|asked| asked == name))
    {
        let values = measure();
        if flags.is_empty() {
            let peers: Vec<_> = values[1..].iter().map(|value| format!("{value:>10.2}")).collect();
            let verdict = if values[0] <= goal { "" } else { "missed" };
            println!("{name:<20}{goal:>9}{:>9.3}{:<30}  {verdict}", values[0], peers.concat());
        } else {
            println!(r#"{{"name": "{name}", "value": {:.4}}}"#, values[0]);
        }
    }
    ExitCode::SUCCESS
}
