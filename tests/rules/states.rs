//! Mistakes in a state and its transitions.

use fsm_runtime::template::snbt;
use fsm_runtime::{Bindings, LoadedTemplate};

use crate::report::{Table, assert_reports, places};

/// The rest of a state `a`, which [`around`] puts at the start of line 2, and what is reported.
pub(crate) const STATES: Table = &[
    ("transitions: [{ on: x, to: z }]", &[]),
    ("transitions: [{ if: 'ticks > > 1', to: z }]", &["invalid-expression 2:30"]),
    ("transitions: [{ on: x, action: { set: 'ticks = 1' }, to: z }]", &["invalid-expression 2:40"]),
    ("transitions: [{ if: '1 < tiks', to: z }]", &["unknown-name 2:26"]),
    ("transitions: [{ when: { tag: busy }, to: z }]", &["unknown-name 2:30"]),
    ("vars: { ticks: 0 }, transitions: [{ on: x, to: z }]", &["duplicate-name 2:9"]),
    ("transitions: [{ if: 'ticks > 1 && 2', to: z }]", &["type-mismatch 2:35"]),
    ("transitions: [{ if: '1 < 9 / ticks', to: z }]", &["division-by-zero 2:30"]),
    ("transitions: [{ if: '0.5 < ticks / 9', to: z }]", &["integer-division 2:28"]),
    (
        "vars: { n: { start: 9, range: [0, 6] } }, transitions: [{ on: x, to: z }]",
        &["invalid-field 2:21"],
    ),
    ("transitions: [{ if: ticks > max(1, 2), to: z }]", &["syntax 2:21"]),
    ("transitions: [{ always: true, to: z }]", &["invalid-condition 2:17"]),
    (
        "transitions: [{ on: x, if: 'ticks >= 18 && ticks <= 12', to: a }, { on: y, to: z }]",
        &["dead-transition 2:21"],
    ),
    (
        "transitions: [{ on: x, if: '!(ticks < 3 || 2 < ticks)', to: a }, { on: y, to: z }]",
        &["dead-transition 2:21"],
    ),
    ("transitions: [{ on: x, if: 'ticks >= 12 && 12 >= ticks', to: z }]", &[]),
    ("transitions: [{ on: x, if: 'ticks > 9 && ticks < 3 || ticks != 4', to: z }]", &[]),
    (
        "transitions: [{ on: x, if: 'ticks > 9', to: a }, { after: 9, to: z }]",
        &["shadowed-transition 2:21"],
    ),
    (
        "transitions: [{ if: 'ticks >= 9', to: a }, { after: 9, to: z }]",
        &["deadlock 1:32", "dead-transition 2:53"],
    ),
    (
        "transitions: [{ after: 9, to: z }, { on: x, if: 'ticks >= 9', to: a }]",
        &["dead-transition 2:42"],
    ),
    ("transitions: [{ after: 1, to: z }, { on: x, to: a }]", &[]),
    (
        "transitions: [{ after: 9, to: z }, { if: 'ticks >= 9', to: a }]",
        &["shadowed-transition 2:42"],
    ),
    ("vars: { wait: 5s }, transitions: [{ on: x, to: z }]", &[]),
    (
        "parallel: true, states: [{ name: b, defer: x }, { name: c, transitions: [{ on: x, to: z }] }]",
        &["unkept-signal 2:44"],
    ),
    ("transitions: [{ on: x to: z }]", &["syntax 2:23"]),
    ("on_enter: 4, transitions: [{ on: x, to: z }]", &["invalid-field 2:11"]),
    ("transitions: [z]", &["invalid-field 2:15"]),
    ("final: 'no', transitions: [{ on: x, to: z }]", &["invalid-field 2:8"]),
    ("transitions: [{ on: x }]", &["missing-target 2:15"]),
    ("transitions: [{ on: x, too: z }]", &["missing-target 2:24"]),
    ("transitions: [{ on: x, to: zz }]", &["unknown-target 2:28"]),
    ("transitions: [{ on: x, push: q }]", &["unknown-target 2:30"]),
    ("transitions: [{ on: x, to: z, reset: q }]", &["unknown-target 2:38"]),
    ("transitions: [{ when: { in: q }, to: z }]", &["unknown-target 2:29"]),
    ("transitions: [{ to: z }]", &["invalid-condition 2:15"]),
    ("transitions: [{ afer: 3, to: z }]", &["invalid-condition 2:17"]),
    ("transitions: [{ after: -1, to: z }]", &["invalid-condition 2:24"]),
    ("transitions: [{ after: 1.5, to: z }]", &["invalid-condition 2:24"]),
    ("transitions: [{ after: { seconds: 1 }, to: z }]", &["invalid-condition 2:35"]),
    ("transitions: [{ on: x, after: 1, to: z }]", &["invalid-condition 2:24"]),
    ("transitions: [{ when: { chance: 2 }, to: z }]", &["invalid-condition 2:33"]),
    ("transitions: [{ condition: { type: soon, wait: 1 }, to: z }]", &["invalid-condition 2:36"]),
    ("transitions: [{ condition: { type: delay, wiat: 1 }, to: z }]", &["invalid-condition 2:43"]),
    ("transitions: [{ condition: { not: p }, to: z }]", &["invalid-condition 2:28"]),
    ("transitions: [{ condition: manual, to: z }]", &["unnamed-signal 2:28"]),
    ("transitions: [{ condition: manual, nme: x, to: z }]", &["unnamed-signal 2:36"]),
    ("transitions: [{ condition: done, to: z }]", &["invalid-structure 2:28"]),
    ("transitions: [{ condition: child_ended, to: z }]", &["invalid-structure 2:28"]),
    ("on_enter: summon, transitions: [{ condition: children_ended, to: z }]", &[]),
    ("children: [{ name: b }], transitions: [{ on: x, to: z }]", &["invalid-field 2:12"]),
    ("children: [{ name: b, uses: 1 }], transitions: [{ on: x, to: z }]", &["invalid-field 2:29"]),
    (
        "children: [{ name: b, uses: c }, { name: b, uses: d }], transitions: [{ on: x, to: z }]",
        &["invalid-field 2:34"],
    ),
    (
        "children: [{ name: b, uses: 'imp.snbt' }], transitions: [{ on: x, to: z }]",
        &["invalid-field 2:29"],
    ),
    ("children: [{ name: b, uses: 'a:b imp.json' }], transitions: [{ on: x, to: z }]", &[]),
    (
        "children: [{ name: b, uses: c }], transitions: [{ on: children_ended, to: z }]",
        &["invalid-condition 2:55"],
    ),
    ("transitions: [{ on: children_ended, to: z }]", &[]),
    (
        "children: [{ name: k, uses: c }], transitions: [{ on: x, to: z }], initial: b,\n\
         states: [{ name: b, children: [{ name: k, uses: c }] }]",
        &["invalid-field 3:32"],
    ),
    (
        "parallel: true, transitions: [{ on: x, to: z }], states: [\n\
         { name: b, children: [{ name: k, uses: c }] },\n\
         { name: d, children: [{ name: k, uses: c }] }]",
        &["invalid-field 4:23"],
    ),
    (
        "initial: b, transitions: [{ on: x, to: z }], states: [\n\
         { name: b, children: [{ name: k, uses: c }], transitions: [{ on: y, to: d }] },\n\
         { name: d, children: [{ name: k, uses: c }] }]",
        &[],
    ),
    ("transitions: [{ on: x, to: [a, z] }]", &["invalid-structure 2:28"]),
    ("transitions: [{ on: x, to: z, internal: true }]", &["invalid-structure 2:28"]),
    ("transitions: [{ on: x, to: z, pop: true }]", &["invalid-structure 2:28"]),
    (
        "initial: b, states: [{ name: b }],\n\
         transitions: [{ on: x, push: b }]",
        &["invalid-structure 3:30"],
    ),
    (
        "parallel: true, states: [{ name: b, final: true }],\n\
         transitions: [{ on: x, to: z }]",
        &["invalid-structure 2:34"],
    ),
    (
        "initial: b, states: [{ name: b },\n\
         { name: h, history: deep, states: [{ name: k }] }],\n\
         transitions: [{ on: x, to: z }]",
        &["invalid-structure 3:9"],
    ),
    (
        "initial: h, states: [{ name: b }, { name: h, history: deep }],\n\
         transitions: [{ on: x, to: z }]",
        &["invalid-structure 2:43"],
    ),
    (
        "history: true, initial: b, states: [{ name: b }],\n\
         transitions: [{ on: x, to: z }]",
        &["invalid-field 2:10"],
    ),
    (
        "parallel: 3, initial: b, states: [{ name: b, final: true }],\n\
         transitions: [{ on: x, to: z }]",
        &["invalid-field 2:11"],
    ),
    (
        "paralel: true, states: [{ name: b }],\n\
         transitions: [{ on: x, to: z }]",
        &["missing-initial 2:1"],
    ),
    (
        "initial: z, states: [{ name: b }],\n\
         transitions: [{ on: x, to: z }]",
        &["unknown-initial 2:10"],
    ),
    (
        "initial: b, states: [{ nam: b }],\n\
         transitions: [{ on: x, to: z }]",
        &["invalid-field 2:24"],
    ),
    ("transitions: [{ on: x, to: z }, { on: x, to: a }]", &["shadowed-transition 2:39"]),
    ("transitions: [{ after: 9, to: a }, { after: 5, to: z }]", &["shadowed-transition 2:24"]),
    ("transitions: [{ on: x, to: z }, { on: x, priority: high, to: a }]", &["invalid-field 2:52"]),
    (
        "initial: b, states: [{ name: b }],\n\
         transitions: [{ when: p, to: b }, { on: x, to: z }]",
        &["refiring-transition 3:23"],
    ),
    (
        "parallel: true,\n\
         states: [{ name: b, transitions: [{ on: y, to: c }] }, { name: c }],\n\
         transitions: [{ on: x, to: z }]",
        &["resets-sibling-region 3:48"],
    ),
    ("on_enter: { raise: y }, transitions: [{ on: x, to: z }]", &["unheard-signal 2:20"]),
    ("on_enter: { raise: y }, transitions: [{ onn: y, to: z }]", &["invalid-condition 2:41"]),
    ("transitons: [{ on: x, to: z }]", &["unknown-key 2:1"]),
    (
        "transitions: [{ every: 2, internal: true }, { after: 9, to: a }, { after: 5, to: z }]",
        &["shadowed-transition 2:54"],
    ),
    (
        "transitions: [{ on: x, when: { in: z }, to: a }, { on: x, to: z }]",
        &["dead-transition 2:21"],
    ),
    (
        "transitions: [{ on: y, action: { raise: y }, to: a }, { on: x, to: z }]",
        &["signal-loop 2:21"],
    ),
    ("on_entre: hi, transitions: [{ on: x, to: z }]", &["unknown-key 2:1"]),
    ("on_enter: hi, on_enter: ho, transitions: [{ on: x, to: z }]", &["duplicate-key 2:15"]),
    ("transitions: [{ after: 20s, to: z }]", &["delay-suffix 2:24"]),
    (
        "initial: b, states: [{ name: b, final: true }],\n\
         transitions: [{ condition: done, to: z }]",
        &[],
    ),
    ("parallel: true, states: [{ name: b, transitions: [{ on: x, to: z }] }, { name: c }]", &[]),
    ("behaviour: a, transitions: [{ condition: success, to: z }]", &["invalid-structure 2:1"]),
    ("transitions: [{ condition: failure, to: z }]", &["invalid-structure 2:28"]),
    ("transitions: [{ on: x, choose: [{ to: zz }, { to: a }] }]", &["unknown-target 2:39"]),
    ("transitions: [{ on: x, chose: [{ to: z }], among: 1 }]", &["missing-target 2:24"]),
    ("transitions: [{ on: x, choose: [{ push: z }] }]", &["invalid-structure 2:41"]),
    ("transitions: [{ on: x, choose: [{ to: z }], to: z }]", &["invalid-structure 2:45"]),
    ("transitions: [{ on: x, to: z, among: 2 }]", &["invalid-structure 2:31"]),
];

fn around(state: &str) -> String {
    format!("{{ initial: a, states: [{{ name: a,\n{state} }},\n{{ name: z, final: true }}] }}")
}

#[test]
fn mistakes_in_a_state() {
    assert_reports(STATES, around);
}

#[test]
fn a_command_that_nobody_handles() {
    let text = around("on_enter: jump, transitions: [{ on: x, to: z }]");
    let template = snbt::parse("test", text).unwrap();
    let refusal = LoadedTemplate::new(&template, &Bindings::<u32>::new()).unwrap_err();
    assert_eq!(places(&refusal), ["unbound-command 2:11"]);
}

#[test]
fn a_near_miss_of_a_key_keeps_a_template_from_loading_unless_it_is_allowed() {
    let loads = |key: &str, allow: &str| {
        let text =
            format!("{{ {allow} initial: z, states: [{{ name: z, final: true, {key}: 1 }}] }}");
        LoadedTemplate::new(&snbt::parse("test", text).unwrap(), &Bindings::<()>::new()).is_ok()
    };
    for key in ["on_entre", "On_Enter", "onenter", "on_ticks", "behaviour"] {
        assert_eq!((loads(key, ""), loads(key, "allow: [unknown-key],")), (false, true), "{key}");
    }
    for key in ["nam", "note", "comment", "on_entered"] {
        assert!(loads(key, ""), "{key}");
    }
}
