//! Compile times. Most are ours over statig's, for a crate with the same machines in each.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{interleave, medians, seconds};

const BARE: &str = "default-features = false";

/// Pairs of states that never meet, from six different pairs of regions. Some are only kept apart by their delays.
const HERO_INVARIANTS: [[&str; 2]; 10] = [
    ["Flinch", "Rolling"],
    ["Dead", "Run"],
    ["Stunned", "Strike"],
    ["Spawning", "Casting"],
    ["Rolling", "Blocking"],
    ["Rolling", "Fresh"],
    ["Strike", "Fresh"],
    ["Recover2", "Fresh"],
    ["Casting", "Charged"],
    ["Casting", "Charging"],
];

/// A debug build of a machine of 6 states and all dependencies, from an empty target folder.
pub(crate) fn clean_build(has_default_features: bool) -> f64 {
    let crates = crates(6, if has_default_features { "" } else { BARE });
    interleave(3, 2, |index| {
        crates[index].cargo("clean");
        seconds(|| crates[index].cargo("build"))
    })[0]
}

/// `cargo check` of a machine of 200 states, with only the dependencies checked already.
pub(crate) fn check_200() -> f64 {
    ratio(again(&crates(200, BARE), "check", 11))
}

/// A debug build of 50 machines of 20 states, with the dependencies built already.
pub(crate) fn build_50(is_in_runtime: bool) -> f64 {
    let fifty = |machine: String| {
        let machine = machine.replace("fn main", "pub fn run");
        let (modules, calls): (String, String) = (0..50)
            .map(|it| (format!("mod m{it} {{ {machine} }}\n"), format!("m{it}::run();")))
            .unzip();
        format!("{modules} fn main() {{ {calls} }}")
    };
    let ours = if is_in_runtime {
        COUNTER.to_owned() + &fifty(ring_for("super::Counter", 20) + IN_RUNTIME)
    } else {
        fifty(fsm(20))
    };
    let crates = [Crate::statig(fifty(statig(20))), Crate::ours("with-fsm", "", ours)];
    ratio(again(&crates, "build", 5))
}

/// `cargo check` of a tree of 3,657 nodes, in which each of three subtrees is used 8 times by the next. The baseline uses
/// each once, and has 10 nodes.
pub(crate) fn check_subtrees() -> f64 {
    let with = |name, uses| Crate::ours(name, r#"features = ["behavior"]"#, subtrees(uses));
    ratio(again(&[with("one-use", 1), with("eight-uses", 8)], "check", 11))
}

/// The seconds that ten invariants add to `cargo check` of the hero.
pub(crate) fn prove_hero() -> f64 {
    let never = HERO_INVARIANTS
        .map(|[a, b]| format!("{{ all: [{{ in: {a} }}, {{ in: {b} }}] }},"))
        .concat();
    added_to_hero("", &format!("never: [{never}],"))
}

/// The same for the search for warnings, which is all that a chart with no `never` pays.
pub(crate) fn warn_hero() -> f64 {
    added_to_hero("allow: [deadlock, dead-transition, signal-loop, flicker],", "")
}

fn added_to_hero(before: &str, after: &str) -> f64 {
    let crates = [("hero-before", before), ("hero-after", after)]
        .map(|(name, keys)| Crate::ours(name, "", hero(keys)));
    let [before, after] = again(&crates, "check", 11);
    after - before
}

fn ratio([baseline, ours]: [f64; 2]) -> f64 {
    ours / baseline
}

/// Runs a command of cargo's on crates whose source has just been saved, and gives the seconds of each.
fn again(crates: &[Crate; 2], command: &str, rounds: usize) -> [f64; 2] {
    for each in crates {
        each.cargo(command);
    }
    let medians = medians(rounds, 2, |index| {
        crates[index].write_source();
        seconds(|| crates[index].cargo(command))
    });
    [medians[0], medians[1]]
}

struct Crate {
    folder: PathBuf,
    source: String,
}

fn crates(states: usize, features: &str) -> [Crate; 2] {
    [Crate::statig(statig(states)), Crate::ours("with-fsm", features, fsm(states))]
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Crate {
    fn statig(source: String) -> Self {
        Self::new("with-statig", r#"statig = "0.4""#, source)
    }

    /// `features` is the rest of the dependency's table.
    fn ours(name: &str, features: &str, source: String) -> Self {
        let runtime = root().join("fsm-runtime").display().to_string();
        Self::new(
            name,
            &format!("[dependencies.fsm-runtime]\npath = {runtime:?}\n{features}"),
            source,
        )
    }

    fn new(name: &str, dependency: &str, source: String) -> Self {
        let this = Self { folder: root().join("target/compare").join(name), source };
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]\n[dependencies]\n{dependency}\n"
        );
        fs::create_dir_all(this.folder.join("src")).expect("the target folder is writable");
        fs::write(this.folder.join("Cargo.toml"), manifest).expect("the target folder is writable");
        this.write_source();
        this.cargo("fetch");
        this
    }

    fn write_source(&self) {
        fs::write(self.folder.join("src/main.rs"), &self.source)
            .expect("the target folder is writable");
    }

    fn cargo(&self, command: &str) {
        let mut cargo = Command::new("cargo");
        cargo.args([command, "--quiet"]).current_dir(&self.folder);
        cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_TARGET_DIR", "target");
        assert!(cargo.status().is_ok_and(|status| status.success()), "`cargo {command}` failed");
    }
}

/// Each state with its neighbours in a ring. It counts its entries, and has a signal for each way.
fn ring(states: usize, print: impl Fn(usize, usize, usize) -> String) -> String {
    (0..states)
        .map(|state| print(state, (state + 1) % states, (state + states - 1) % states))
        .collect()
}

const COUNTER: &str = "struct Counter { entries: u64 }";

const ALONE: &str = "fn main() {
    let mut counter = Counter { entries: 0 };
    let mut ring = Ring::start(&mut counter);
    for signal in [RingSignal::Next, RingSignal::Back] { ring.emit(signal, &mut counter); }
    assert_eq!(counter.entries, 3);
}";

/// A game's machines share their runtime, and so their context.
const IN_RUNTIME: &str = r#"fn main() {
    let (mut runtime, mut counter) = (fsm_runtime::Runtime::<super::Counter>::new(), super::Counter { entries: 0 });
    let ring = runtime.init("ring", Ring::TEMPLATE, &mut counter).unwrap();
    for signal in [RingSignal::Next, RingSignal::Back] { runtime.emit(ring, signal, &mut counter).unwrap(); }
    runtime.tick(&mut counter).unwrap();
    assert_eq!(counter.entries, 3);
}"#;

fn fsm(states: usize) -> String {
    [COUNTER, &ring_for("Counter", states), ALONE].concat()
}

fn ring_for(context: &str, states: usize) -> String {
    let states = ring(states, |state, next, previous| {
        format!(
            "{{ name: S{state}, on_enter: |cx| cx.entries += 1,
                transitions: [{{ on: Next, to: S{next} }}, {{ on: Back, to: S{previous} }}] }},\n"
        )
    });
    format!(
        "fsm_runtime::fsm! {{ Ring for {context} {{ initial: S0, endless: true, states: [{states}] }} }}"
    )
}

fn statig(states: usize) -> String {
    let states = ring(states, |state, next, previous| {
        format!(
            r#"#[state(entry_action = "enter{state}")]
            fn s{state}(event: &Event) -> Outcome<State> {{
                match event {{
                    Event::Next => Transition(State::s{next}()),
                    Event::Back => Transition(State::s{previous}()),
                }}
            }}
            #[action]
            fn enter{state}(&mut self) {{ self.entries += 1; }}
            "#
        )
    });
    format!(
        r#"use statig::prelude::*;
        struct Counter {{ entries: u64 }}
        enum Event {{ Next, Back }}
        #[state_machine(initial = "State::s0()")]
        impl Counter {{ {states} }}
        fn main() {{
            let mut ring = Counter {{ entries: 0 }}.state_machine();
            for event in [Event::Next, Event::Back] {{ ring.handle(&event); }}
            assert_eq!(ring.inner().entries, 3);
        }}"#
    )
}

/// The hero of the workloads, with more keys.
fn hero(keys: &str) -> String {
    let chart = include_str!("../../workloads/hero/chart.rs")
        .replace("endless: true,", &format!("endless: true, {keys}"));
    format!(
        "#![allow(dead_code)] mod chart {{ {chart} }}
        struct Controls {{ stick: bool, ground: bool }}
        struct World {{ entries: [u64; 35] }}
        impl World {{ fn controls(&self, entity: Option<u32>) -> Controls {{ Controls {{ stick: entity.is_some(), ground: true }} }} }}
        fn main() {{}}"
    )
}

fn subtrees(uses: usize) -> String {
    let level = |(level, kind)| {
        let children = format!("{{ subtree: T{level} }},").repeat(uses);
        format!("{{ name: T{}, {kind}: [{children}] }},", level + 1)
    };
    let levels: String = (0..).zip(["sequence", "selector", "sequence"]).map(level).collect();
    format!(
        "fsm_runtime::fsm! {{ Guard for u64 {{
            subtrees: [
                {{ name: T0, selector: [
                    {{ sequence: [{{ condition: |cx| **cx > 3 }}, {{ action: |cx| **cx += 1 }}, {{ wait: 3 }}] }},
                    {{ cooldown: 5, do: {{ action: |cx| **cx > 9 }} }},
                ] }},
                {levels}
            ],
            initial: Alive,
            endless: true,
            states: [{{ name: Alive, behavior: {{ subtree: T3 }} }}],
        }} }}
        fn main() {{ Guard::start(&mut 0).tick(&mut 0); }}"
    )
}
