//! Mistakes in a template as a whole.

use fsm_runtime::template::{Rule, files};

use crate::report::{Table, assert_reports, check};

/// Whole templates, and what is reported.
pub(crate) const TEMPLATES: Table = &[
    ("[]", &["invalid-field 1:1"]),
    (
        "{ initial: a, signals: { hit: { damage: int } }, states: [{ name: z, final: true },\n\
         { name: a, transitions: [{ on: hti, to: z }, { on: fire, to: z }] }] }",
        &["unknown-signal 2:32"],
    ),
    (
        "{ initial: a, signals: { lock: {}, attack1: {} }, states: [{ name: z, final: true }, { name: a, transitions: [\n\
         { on: lokc, to: z }, { on: lock, to: z }, { on: unlock, to: z }, { on: attack1, to: z }, { on: attack2, to: z }] }] }",
        &["unknown-signal 2:7"],
    ),
    (
        "{ initial: z, signals: { hit: {} }, states: [{ name: z, final: true }] }",
        &["unused-binding 1:26"],
    ),
    ("{ states: [{ name: z, final: true }] }", &["missing-initial 1:1"]),
    ("{ inital: z, states: [{ name: z, final: true }] }", &["missing-initial 1:3"]),
    ("{ initial: y, states: [{ name: z, final: true }] }", &["unknown-initial 1:12"]),
    ("{ initial: z, state: [{ name: z, final: true }] }", &["invalid-field 1:15"]),
    ("{ initial: z, states: [{ name: z, final: true }, { name: z }] }", &["duplicate-state 1:58"]),
    ("{ initial: z, states: [z] }", &["invalid-field 1:24"]),
    (
        "{ initial: ende, states: [{ name: end, final: true }, {}] }",
        &["unknown-initial 1:12", "invalid-field 1:55"],
    ),
    ("{ initial: a, states: [{ name: a }] }", &["no-final-state 1:1"]),
    ("{ initial: a, allow: [no-final-state], states: [{ name: a }] }", &[]),
    (
        "{ initial: z, allow: [dead-ends], states: [{ name: z, final: true }] }",
        &["unknown-key 1:23"],
    ),
    ("{ initial: a, endless: true, states: [{ name: a }] }", &["dead-end 1:47"]),
    ("{ initial: a, endless: yes, states: [{ name: a }] }", &["invalid-field 1:24"]),
    (
        "{ initial: z, states: [\n\
         { name: z, final: true, transitions: [{ on: x, to: z }] }] }",
        &["final-has-transitions 2:9"],
    ),
    (
        "{ initial: a, states: [{ name: z, final: true }, { name: b },\n\
         { name: a, transitions: [{ on: x, to: z }, { on: y, to: b }] }] }",
        &["no-path-to-final 1:58"],
    ),
    (
        "{ initial: z, states: [{ name: z, final: true },\n\
         { name: a, transitions: [{ on: x, to: z }] }] }",
        &["unreachable-state 2:9"],
    ),
    ("{ initial: z, states: [{ name: z, final: true, on_exit: bye }] }", &["unused-hook 1:48"]),
    (
        "{ initial: z, states: [{ name: z, final: true }, { name: h, history: deep }] }",
        &["invalid-structure 1:58"],
    ),
    (
        "{ initial: a, states: [{ name: z, final: true },\n\
         { name: a, transitions: [{ on: x, to: z }, { on: y, push: m }] },\n\
         { name: m, transitions: [{ on: y, pop: true }] }] }",
        &[],
    ),
    (
        "{ initial: z, never: [{ in: z }], states: [{ name: z, final: true }] }",
        &["invariant-violated 1:23"],
    ),
    ("{ initial: z, never: [{ not: { in: z } }], states: [{ name: z, final: true }] }", &[]),
    (
        "{ initial: z, never: [{ in: y }], states: [{ name: z, final: true }] }",
        &["unknown-target 1:29"],
    ),
    ("{ initial: z, never: [p], states: [{ name: z, final: true }] }", &["invalid-condition 1:23"]),
    (
        "{ initial: z, never: { in: z }, states: [{ name: z, final: true }] }",
        &["invalid-field 1:22"],
    ),
    (
        "{ initial: p, states: [{ name: z, final: true }, { name: p, initial: a, states: [\n\
         { name: a, transitions: [{ on: y, to: b }] }, { name: b }],\n\
         transitions: [{ on: x, when: { in: a }, to: z }] }] }",
        &["deadlock 2:55"],
    ),
    (
        "{ initial: a, endless: true, states: [\n\
         { name: a, transitions: [{ when: p, to: b }] },\n\
         { name: b, transitions: [{ when: p, to: a }] }] }",
        &["flicker 2:34"],
    ),
    (
        "{ initial: p, endless: true,\n\
         never: [{ all: [{ in: b }, { in: d }] }],\n\
         states: [{ name: p, parallel: true, states: [\n\
         { name: l, initial: a, states: [{ name: a, transitions: [{ after: 1999993, to: b }] },\n\
         { name: b, transitions: [{ after: 1, to: a }] }] },\n\
         { name: r, initial: c, states: [{ name: c, transitions: [{ after: 1999994, to: d }] },\n\
         { name: d, transitions: [{ after: 1, to: c }] }] }] }] }",
        &["unproven 2:9"],
    ),
];

#[test]
fn mistakes_in_a_template() {
    assert_reports(TEMPLATES, str::to_owned);
}

#[test]
fn too_many_states() {
    let states = "{},".repeat(200_001);
    assert_eq!(check(&format!("{{ initial: a, states: [{states}] }}")), ["too-large 1:23"]);
}

#[test]
fn a_function_file_warns_of_what_the_game_would_refuse() {
    let text = "say hi\n/data modify storage a:b lamp set value { initial: a, states: [] }";
    let contents = files::parse("a.mcfunction", text.as_bytes()).unwrap();
    let [warning] = &contents.diagnostics()[..] else { panic!("{:?}", contents.diagnostics()) };
    assert_eq!(warning.rule, Rule::GameDiffers);
    assert!(warning.to_string().starts_with("a.mcfunction:2:1: "), "{warning}");
}
