//! Generated characters of 35 states in five regions, each with ten invariants.
//!
//! `FSM_SEEDS=0..1000 cargo test --release --test proofs characters -- --nocapture` gives the manual's figure.

use std::collections::BTreeMap;

use fastrand::Rng;
use fsm_runtime::template::Rule;
use fsm_runtime::template::prove::Step;

use crate::game::Game;
use crate::seeds::seeds;
use crate::text::{check, each, parse, pick};

const SIZES: [usize; 5] = [9, 9, 8, 5, 4];
const DELAYS: [u64; 16] = [4, 6, 8, 10, 12, 18, 20, 24, 30, 45, 60, 90, 120, 180, 300, 600];
const SIGNALS: [&str; 9] = ["a", "b", "c", "d", "e", "f", "g", "h", "i"];
const PREDICATES: [&str; 3] = ["stick", "ground", "near"];

fn other_region(rng: &mut Rng, region: usize) -> usize {
    (region + rng.usize(1..SIZES.len())) % SIZES.len()
}

fn any_state(rng: &mut Rng, region: usize) -> String {
    format!("s{region}_{}", rng.usize(..SIZES[region]))
}

fn guard(rng: &mut Rng, region: usize) -> String {
    let atoms = each(rng.usize(1..3), |_| {
        let other = other_region(rng, region);
        match rng.u8(..8) {
            0..=3 => format!("{{ in: s{other}_0 }}"),
            4 | 5 => format!("{{ not: {{ in: {} }} }}", any_state(rng, other)),
            6 => format!(r#"{{ if: "energy > {}" }}"#, rng.u8(..3)),
            _ => pick(rng, &PREDICATES).into(),
        }
    });
    format!("when: {{ all: [{atoms}] }}")
}

/// Each region rests in its first state. Signals start moves from there, whose phases are timed, and which may send other
/// regions back to rest.
fn region(rng: &mut Rng, region: usize) -> String {
    let size = SIZES[region];
    let begins: Vec<_> = (0..=size).map(|it| it == 1 || it == size || rng.u8(..3) == 0).collect();
    let mut states = Vec::new();
    for index in 0..size {
        let (mut transitions, mut actions) =
            (Vec::new(), vec![format!(r#""enter {region} {index}""#)]);
        let next = format!("s{region}_{}", if begins[index + 1] { 0 } else { index + 1 });
        if index == 0 {
            for first in (1..size).filter(|&it| begins[it]) {
                let signal = SIGNALS[(first + 2 * region) % SIGNALS.len()];
                transitions.push(format!(
                    "{{ on: {signal}, {}, to: s{region}_{first} }}",
                    guard(rng, region)
                ));
            }
        } else {
            transitions.push(match rng.u8(..8) {
                0 => format!("{{ when: {}, to: {next} }}", pick(rng, &PREDICATES)),
                1 => format!("{{ on: {}, to: {next} }}", pick(rng, &SIGNALS)),
                _ => format!("{{ after: {}, to: {next} }}", pick(rng, &DELAYS)),
            });
            if rng.u8(..4) == 0 {
                let (signal, to) = (pick(rng, &SIGNALS), any_state(rng, region));
                transitions.push(format!("{{ on: {signal}, {}, to: {to} }}", guard(rng, region)));
            }
            match rng.u8(..10) {
                0..=2 if begins[index] => {
                    actions.push(format!("{{ raise: stop{} }}", other_region(rng, region)));
                }
                3 => actions.push(r#"{ set: "energy -= 1" }"#.into()),
                4 => actions.push(r#"{ set: "energy += 2" }"#.into()),
                _ => {}
            }
        }
        let (actions, transitions) = (actions.join(", "), transitions.join(", "));
        states.push(format!(
            "{{ name: s{region}_{index}, on_enter: [{actions}], transitions: [{transitions}] }}"
        ));
    }
    format!(
        "{{ name: r{region}, initial: s{region}_0, transitions: [{{ on: stop{region}, internal: true, to: s{region}_0 }}],
        states: [\n{}] }}",
        states.join(",\n")
    )
}

fn character(rng: &mut Rng, never: &[[String; 2]]) -> String {
    let regions: Vec<_> = (0..SIZES.len()).map(|it| region(rng, it)).collect();
    let never = each(never.len(), |it| {
        let [a, b] = &never[it];
        format!("{{ name: n{it}, all: [{{ in: {a} }}, {{ in: {b} }}] }}")
    });
    format!(
        "{{ initial: body, endless: true, never: [{never}], vars: {{ energy: {{ start: 4, range: [0, 4] }} }},
        private: [{}], allow: [deadlock, dead-transition, signal-loop, flicker],
        states: [{{ name: body, parallel: true, states: [{}] }}] }}",
        each(SIZES.len(), |it| format!("stop{it}")),
        regions.join(",\n")
    )
}

fn holds(game: &Game, pair: &[String; 2]) -> bool {
    pair.iter().all(|it| game.machine.is_in(it))
}

/// By invariant, whether random play broke it.
fn play(mut game: Game, rng: &mut Rng, never: &[[String; 2]]) -> Vec<bool> {
    let mut is_broken = vec![false; never.len()];
    for _ in 0..1_000 {
        let (step, count) = match rng.u8(..10) {
            0 => (Step::Set(pick(rng, &PREDICATES).into()), 1),
            1 => (Step::Unset(pick(rng, &PREDICATES).into()), 1),
            2..=4 => (Step::Tick(1), 1 + pick(rng, &DELAYS) / rng.u64(1..8)),
            _ => (Step::Emit(pick(rng, &SIGNALS).into()), 1),
        };
        (0..count).for_each(|_| game.apply(&step));
        is_broken.iter_mut().zip(never).for_each(|(it, pair)| *it |= holds(&game, pair));
    }
    is_broken
}

fn verdicts(seed: u64, defer: &str) -> Vec<&'static str> {
    let rng = &mut Rng::with_seed(seed);
    let pair = |_| {
        let first = rng.usize(..SIZES.len());
        [first, other_region(rng, first)].map(|it| any_state(rng, it))
    };
    let never: Vec<_> = (0..10).map(pair).collect();
    let text = character(rng, &never).replacen('{', &format!("{{ defer: [{defer}],"), 1);
    let (found, start) = (check(&text), Game::start(&parse(&text)));
    let is_broken = play(start.clone(), rng, &never);
    let verdict = |(index, pair): (usize, _)| {
        let about = format!("`n{index}` of seed {seed}:\n{found}\n{text}");
        let Some(problem) = found.iter().find(|it| it.message.contains(&format!("`n{index}`")))
        else {
            assert!(!is_broken[index], "play breaks {about}");
            return "proved";
        };
        match problem.trace.as_deref().filter(|_| problem.rule == Rule::InvariantViolated) {
            Some(trace) if trace.caveat.is_some() => "violated with a caveat",
            Some(trace) => {
                assert!(holds(&start.after(trace), pair), "the script does not break {about}");
                "violated"
            }
            None => "unproven",
        }
    };
    never.iter().enumerate().map(verdict).collect()
}

#[test]
fn nearly_every_invariant_is_decided_and_play_breaks_none_that_is_proved() {
    decides_nearly_all("");
}

#[test]
fn nearly_every_invariant_is_decided_with_four_input_buffers() {
    decides_nearly_all(&each(4, |it| format!("{{ signal: {}, for: 8 }}", SIGNALS[it])));
}

fn decides_nearly_all(defer: &str) {
    let mut tally = BTreeMap::<_, usize>::new();
    seeds(0..20)
        .flat_map(|seed| verdicts(seed, defer))
        .for_each(|it| *tally.entry(it).or_default() += 1);
    println!("{tally:?}");
    let all: usize = tally.values().sum();
    assert!(100 * tally.get("unproven").unwrap_or(&0) <= all, "{tally:?}");
    assert!(tally["proved"] >= all / 50 && tally["violated"] >= all / 2, "{tally:?}");
}
