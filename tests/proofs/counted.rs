//! What exploring says of random charts with variables, against random runs of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use fsm_runtime::template::Rule;
use fsm_runtime::template::prove::{Budget, Step, Trace, paths};
use fsm_runtime::{Bindings, Fault, LoadedMachine, LoadedTemplate, NamedSignal};

use crate::game::Flags;
use crate::random::seeds;
use crate::text::{check_within, each, parse};

const BUDGET: u64 = 4_000;
const STATES: usize = 3;

/// `own` is private.
const SIGNALS: [&str; 4] = ["x", "y", "hit", "own"];
const TESTS: [&str; 9] =
    ["n == 0", "n > 1", "n == 3", "n > 3", "on", "!on && n < 2", "wild > 1", "wild == n", "n <= 3"];
const OPEN_TESTS: [&str; 4] = ["level > 0.5", "level < 0.5", "ticks > 1", "random(0, 2) == 0"];
const SETS: [&str; 7] =
    ["n += 1", "n += 1", "n -= 1", "n = 0", "on = !on", "on = n > 1", "wild = random(0, 3)"];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn condition(rng: &mut Rng, regions: usize) -> String {
    match rng.u8(..10) {
        0 => "ready".into(),
        1 | 2 => format!("{{ in: s{}{} }}", rng.usize(..regions), rng.usize(..STATES)),
        3 => "{ tag: marked }".into(),
        4 => format!(r#"{{ if: "{}" }}"#, pick(rng, &OPEN_TESTS)),
        _ => format!(r#"{{ if: "{}" }}"#, pick(rng, &TESTS)),
    }
}

fn action(rng: &mut Rng) -> String {
    match rng.u8(..4) {
        0 => format!("{{ raise: {} }}", pick(rng, &["x", "own"])),
        _ => format!(r#"{{ set: "{}" }}"#, pick(rng, &SETS)),
    }
}

fn transition(rng: &mut Rng, region: usize, regions: usize) -> String {
    let guard = format!("when: {}", condition(rng, regions));
    let mut keys = match rng.u8(..16) {
        0 => vec![guard],
        1 | 2 => vec!["condition: always".into(), guard],
        3 => vec![r#"on: hit, if: "damage > 1", action: { set: "wild = damage" }"#.into()],
        4 => vec![r#"after: "n + 1""#.into()],
        5..=7 => vec![format!("after: {}", rng.u8(1..5))],
        8..=10 => vec![format!("on: {}", pick(rng, &SIGNALS)), guard],
        _ => vec![format!("on: {}", pick(rng, &SIGNALS))],
    };
    if !keys[0].contains("action") && rng.bool() {
        keys.push(format!("action: {}", action(rng)));
    }
    keys.push(match rng.u8(..20) {
        0 => "to: over".into(),
        1 => "push: aside".into(),
        _ => format!("to: s{region}{}", rng.usize(..STATES)),
    });
    format!("{{ {} }}", keys.join(", "))
}

fn state(seed: u64, region: usize, index: usize, regions: usize) -> String {
    let rng = &mut Rng::with_seed(seed);
    let transitions: Vec<_> = (0..rng.u8(1..4)).map(|_| transition(rng, region, regions)).collect();
    let extra = match rng.u8(..10) {
        0 => format!("defer: {},", pick(rng, &SIGNALS)),
        1 => {
            format!("defer: {{ signal: {}, for: {}, room: 2 }},", pick(rng, &SIGNALS), rng.u8(1..4))
        }
        2 => format!("on_enter: {},", action(rng)),
        3 => format!("on_tick: {},", action(rng)),
        _ => String::new(),
    };
    let tags = if index == STATES - 1 { "marked" } else { "" };
    format!(
        "{{ name: s{region}{index}, tags: [{tags}], {extra} transitions: [{}] }}",
        transitions.join(", ")
    )
}

/// The chart without a `never`, and with one.
fn charts(seed: u64) -> [String; 2] {
    let rng = &mut Rng::with_seed(seed);
    let (regions, base) = (rng.usize(1..4), rng.u64(..u64::MAX / 2));
    let states = each(regions, |region| {
        let states =
            each(STATES, |it| state(base + (region * STATES + it) as u64, region, it, regions));
        format!("{{ name: r{region}, initial: s{region}0, states: [\n{states}] }}")
    });
    let other = match rng.u8(..3) {
        0 => format!("{{ in: s{}1 }}", regions - 1),
        _ => format!(r#"{{ if: "{}" }}"#, pick(rng, &TESTS)),
    };
    [String::new(), format!("{{ all: [{{ in: s0{} }}, {other}] }}", rng.usize(1..STATES))].map(|never| {
        format!(
            "{{ initial: all, endless: true, never: [{never}], private: [own], reads: [level],
            vars: {{ n: {{ start: 0, range: [0, 3] }}, on: false, wild: 0 }},
            signals: {{ hit: {{ damage: int }}, x: {{}}, y: {{}}, own: {{}} }},
            states: [{{ name: all, parallel: true, states: [{states}] }}, {{ name: over, final: true }},
                {{ name: aside, transitions: [{{ after: 2, pop: true }}] }}] }}"
        )
    })
}

struct Run {
    machine: LoadedMachine<Flags>,
    flags: Flags,
}

impl Run {
    fn start(template: &LoadedTemplate<Flags>, seed: u64) -> Self {
        let mut flags = Flags::default();
        let machine =
            template.setup().seed(seed).start(&mut flags).unwrap_or_else(|it| *it.machine);
        Self { machine, flags }
    }

    /// A fault is left for the caller to read from the machine.
    fn apply(&mut self, step: &Step, damage: i64) {
        let Self { machine, flags } = self;
        match step {
            Step::Set(text) => _ = flags.passing.insert(text.clone()),
            Step::Unset(text) => _ = flags.passing.remove(text),
            Step::Emit(signal) => {
                assert_ne!(signal, "own");
                let (plain, is_hit) = (NamedSignal::new(signal), signal == "hit");
                _ = machine
                    .emit(if is_hit { plain.with_field("damage", damage) } else { plain }, flags);
            }
            Step::Tick(count) => (0..*count).for_each(|_| _ = machine.tick(flags)),
            _ => panic!("unknown step {step}"),
        }
    }

    fn follow(&mut self, trace: &Trace) -> Option<Fault> {
        trace.steps.iter().for_each(|step| self.apply(step, 0));
        self.machine.fault()
    }

    fn wander(&mut self, rng: &mut Rng) -> Option<Fault> {
        for _ in 0..40 {
            let step = match rng.u8(..10) {
                0 => Step::Set(pick(rng, &["ready", "high"]).into()),
                1 => Step::Unset(pick(rng, &["ready", "high"]).into()),
                2..=4 => Step::Tick(1),
                _ => Step::Emit(pick(rng, &SIGNALS[..3]).into()),
            };
            self.apply(&step, rng.i64(0..4));
        }
        self.machine.fault()
    }

    fn record(&mut self) -> Arc<Mutex<BTreeSet<usize>>> {
        let fired = Arc::new(Mutex::new(BTreeSet::new()));
        let shared = Arc::clone(&fired);
        self.machine.set_observer(move |it| _ = shared.lock().unwrap().insert(it.index));
        fired
    }
}

fn load(text: &str) -> LoadedTemplate<Flags> {
    let mut bindings = Bindings::<Flags>::for_host();
    bindings.input("level", |cx| f64::from(cx.passing.contains("high")));
    LoadedTemplate::new(&parse(text), &bindings).unwrap_or_else(|found| panic!("{found}\n{text}"))
}

/// Gives the verdict on its `never`.
fn compare(seed: u64) -> &'static str {
    let ([free, bound], rng) = (charts(seed), &mut Rng::with_seed(seed));
    let (unchecked, checked) = (load(&free), load(&bound));
    let mut verdict = "proved";
    for found in &check_within(&bound, BUDGET) {
        let script = found.trace.as_deref().filter(|trace| trace.caveat.is_none());
        match (found.rule, script) {
            (Rule::InvariantViolated, Some(trace)) => {
                let fault = Run::start(&checked, seed).follow(trace);
                assert_eq!(fault, Some(Fault::InvariantViolated), "seed {seed}: {found}\n{bound}");
                verdict = "violated";
            }
            (Rule::SignalLoop, Some(trace)) => {
                assert!(
                    Run::start(&unchecked, seed).follow(trace).is_some(),
                    "seed {seed}: {found}\n{bound}"
                );
            }
            (Rule::InvariantViolated | Rule::Unproven, _) => verdict = "open",
            _ => {}
        }
    }
    let ways = paths(&parse(&free), Budget::new(BUDGET)).unwrap();
    for _ in 0..20 {
        let fault = Run::start(&checked, rng.u64(..)).wander(rng);
        assert!(
            verdict != "proved" || fault != Some(Fault::InvariantViolated),
            "seed {seed}\n{bound}"
        );
        let mut run = Run::start(&unchecked, rng.u64(..));
        let fired = run.record();
        run.wander(rng);
        let fired = fired.lock().unwrap();
        assert!(
            !ways.impossible.iter().any(|it| fired.contains(it)),
            "seed {seed}: {fired:?}\n{free}"
        );
    }
    verdict
}

#[test]
fn no_run_breaks_a_proof_and_every_script_replays() {
    let (seeds, mut tally) = (seeds(0..150), BTreeMap::<_, usize>::new());
    seeds.clone().for_each(|seed| *tally.entry(compare(seed)).or_default() += 1);
    println!("{tally:?}");
    let least = seeds.count() / 20;
    assert!(tally["proved"] >= least && tally["violated"] >= least, "{tally:?}");
}
