//! Small random charts with variables, `always` and `defer`.

use fastrand::Rng;

use crate::text::{each, pick};

const STATES: usize = 3;

/// `own` is private.
pub(crate) const SIGNALS: [&str; 4] = ["x", "y", "blow", "own"];
const TESTS: [&str; 9] =
    ["n == 0", "n > 1", "n == 3", "n > 3", "on", "!on && n < 2", "wild > 1", "wild == n", "n <= 3"];
const OPEN_TESTS: [&str; 4] = ["level > 0.5", "level < 0.5", "ticks > 1", "random(0, 2) == 0"];
const SETS: [&str; 7] =
    ["n += 1", "n += 1", "n -= 1", "n = 0", "on = !on", "on = n > 1", "wild = random(0, 3)"];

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
        3 => vec![r#"on: blow, if: "damage > 1", action: { set: "wild = damage" }"#.into()],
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
pub(crate) fn charts(seed: u64) -> [String; 2] {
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
            signals: {{ blow: {{ damage: int }}, x: {{}}, y: {{}}, own: {{}} }},
            states: [{{ name: all, parallel: true, states: [{states}] }}, {{ name: over, final: true }},
                {{ name: aside, transitions: [{{ after: 2, pop: true }}] }}] }}"
        )
    })
}
