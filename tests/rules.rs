//! Every rule, with its exact places. One mistake gives one diagnostic.

use fsm_runtime::template::{Diagnostic, Diagnostics, Location, Rule, snbt, validate};
use fsm_runtime::{Bindings, LoadedTemplate};

/// The rest of a state `a`, which [`around`] puts at the start of line 2, and what is reported.
const STATES: &[(&str, &[&str])] = &[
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

/// The behavior of `a`, which starts line 2 and which [`behaving`] lets succeed.
const NODES: &[(&str, &[&str])] = &[
    ("{ raise: x }", &["unheard-signal 2:10"]),
    ("[a, b]", &["invalid-node 2:1"]),
    ("{ sequnce: [a] }", &["invalid-node 2:3"]),
    ("{ when: p }", &["invalid-node 2:1"]),
    ("{ wait: 1, action: a }", &["invalid-node 2:12"]),
    ("{ parallel: [a], needs: 2 }", &["invalid-node 2:25"]),
    ("{ repeat: { wait: 1 } }", &["invalid-node 2:11"]),
    ("{ task: a, then: b }", &["invalid-node 2:18"]),
    ("{ sequence: [] }", &["empty-composite 2:13"]),
    ("{ repeat: 2, od: a }", &["empty-composite 2:14"]),
    ("{ subtree: s }", &["unknown-subtree 2:12"]),
    ("{ utility: [{ score: 0.5, do: a }] }", &["invalid-node 2:22"]),
    ("{ utility: [{ score: { input: i, curve: stpe, at: 1 }, do: a }] }", &["invalid-curve 2:41"]),
    ("{ utility: [{ score: { input: i, range: [1, 1] }, do: a }] }", &["invalid-curve 2:41"]),
    (
        "{ utility: [{ score: { input: i, rnge: [0, 9], curve: step, at: 5 }, do: a }] }",
        &["invalid-curve 2:34"],
    ),
    (
        "{ plan: [{ gives: g, do: a }], facts: [{ name: f, when: p }], goals: [f] }",
        &["unknown-fact 2:19"],
    ),
    (
        "{ plan: [{ gives: f, do: a }], facts: [{ name: f, when: p }], goals: [{ nto: f }] }",
        &["invalid-node 2:71"],
    ),
    (
        "{ plan: [{ gives: f, do: a }], facts: [{ name: f, when: p }], goals: [{ not: f }] }",
        &["unreachable-goal 2:71"],
    ),
    ("{ selector: [{ wait: 1 }, a] }", &["unreachable-branch 2:27"]),
    ("{ utility: [{ do: a }, { weight: 0, do: b }] }", &["unreachable-branch 2:24"]),
];

/// The subtrees, which start line 2, of a template that [`reusing`] has use `s` twice.
const SUBTREES: &[(&str, &[&str])] = &[
    ("{ name: s, subtree: u }, { name: u, invert: { subtree: s } }", &["recursive-subtree 2:56"]),
    ("{ name: s, wait: soon }", &["unknown-name 2:18"]),
    ("{ nme: s, wait: 1 }", &["invalid-node 2:3"]),
    ("{ name: s, wait: 1 }, { name: s, wait: 2 }", &["invalid-node 2:31"]),
    ("{ name: s, wait: 1 }, { name: u, sequence: [] }", &["empty-composite 2:44"]),
    (
        "{ name: s, wait: 1 }, { name: v, subtree: u }, { name: u, wait: 1 }",
        &["unreachable-branch 2:31"],
    ),
    (
        "{ name: s, selector: [{ wait: 1 }, { subtree: u }] }, { name: u, subtree: v }, { name: v, wait: 2 }",
        &["unreachable-branch 2:38"],
    ),
];

/// Whole templates, and what is reported.
const TEMPLATES: &[(&str, &[&str])] = &[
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

/// The rules that are not about a template's text alone. They are tested with `fsm!`, the stores,
/// the file readers, datapacks and `fsm convert`.
const NOT_IN_TABLES: &[Rule] = &[
    Rule::TooLarge,
    Rule::UnboundCommand,
    Rule::UnknownTemplate,
    Rule::DuplicateIdent,
    Rule::UnusedBinding,
    Rule::SkippedCommand,
    Rule::GameDiffers,
    Rule::InvalidCall,
    Rule::UnknownSignal,
    Rule::CannotExport,
];

fn around(state: &str) -> String {
    format!("{{ initial: a, states: [{{ name: a,\n{state} }},\n{{ name: z, final: true }}] }}")
}

fn behaving(node: &str) -> String {
    let rest = "transitions: [{ condition: success, to: z }] }, { name: z, final: true }] }";
    format!("{{ initial: a, states: [{{ name: a, behavior:\n{node}, {rest}")
}

fn reusing(subtrees: &str) -> String {
    let state = "{ name: a, behavior: { parallel: [{ subtree: s }, { subtree: s }] } }";
    format!("{{ initial: a, endless: true, states: [{state}], subtrees: [\n{subtrees}] }}")
}

fn places(diagnostics: &Diagnostics) -> Vec<String> {
    let place = |found: &Diagnostic| match found.location() {
        Some(Location::Text { line, column, .. }) => format!("{} {line}:{column}", found.rule),
        _ => found.rule.to_string(),
    };
    diagnostics.iter().map(place).collect()
}

fn check(text: &str) -> Vec<String> {
    let mut diagnostics = Diagnostics::default();
    match snbt::parse_and_lint("test", text, &mut diagnostics) {
        Ok(template) => diagnostics.extend(validate(&template)),
        Err(error) => diagnostics.push(error),
    }
    places(&diagnostics)
}

fn assert_reports(cases: impl Iterator<Item = (String, &'static [&'static str])>) {
    let wrong = cases.filter_map(|(text, wanted)| {
        let found = check(&text);
        (found != wanted).then(|| format!("{text}\n  found {found:?}, wanted {wanted:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn mistakes_in_a_state() {
    assert_reports(STATES.iter().map(|&(state, wanted)| (around(state), wanted)));
}

#[test]
fn mistakes_in_a_template() {
    assert_reports(TEMPLATES.iter().map(|&(text, wanted)| (text.to_owned(), wanted)));
}

#[test]
fn mistakes_in_a_behavior() {
    assert_reports(NODES.iter().map(|&(node, wanted)| (behaving(node), wanted)));
    assert_reports(SUBTREES.iter().map(|&(subtrees, wanted)| (reusing(subtrees), wanted)));
    let misspelt = reusing("{ name: s, wait: 1 }").replace(" subtrees", "\nsubtres");
    assert_eq!(check(&misspelt), ["unknown-subtree 2:1"]);
}

#[test]
fn subtrees_that_multiply_are_refused_once() {
    let doubling = |levels, leaf: &str| {
        let twice = |level| {
            format!(
                "{{ name: t{level}, parallel: [{}] }},",
                format!("{{ subtree: t{} }},", level + 1).repeat(2)
            )
        };
        let chain: String = (0..levels).map(twice).collect();
        reusing(&format!("{{ name: s, subtree: t0 }}, {chain} {{ name: t{levels}, {leaf} }}"))
    };
    let wide = format!("condition: {{ all: [{}] }}", "p,".repeat(2000));
    let long = format!("action: {}", "a".repeat(100_000));
    let deep = behaving(&format!("{}a{}", "{ invert: ".repeat(60), "}".repeat(60)));
    for text in [
        doubling(40, "wait: 1"),
        doubling(20, "wait: 1"),
        doubling(12, &wide),
        doubling(12, &long),
        deep,
    ] {
        let found = check(&text);
        assert!(matches!(&found[..], [only] if only.starts_with("too-large")), "{found:?}");
    }
    let unused = doubling(20, "wait: 1").replace("s, subtree: t0", "s, wait: 1");
    assert_eq!(check(&unused), ["unreachable-branch 2:31"]);
}

/// The rest of a template, from line 2 on, whose states `a` and `b` are on line 1 and use the part `p`.
const PARTS: &[(&str, &[&str])] = &[
    ("parts: { p: { params: [n] } }", &[]),
    ("parts: { q: { params: [n] } }", &["unknown-part 1:54", "unknown-part 1:157"]),
    ("parts: { p: { params: [n, m] } }", &["invalid-argument 1:54", "invalid-argument 1:157"]),
    ("parts: { p: { params: [m] } }", &["invalid-argument 1:65", "invalid-argument 1:168"]),
    ("parts: { p: { params: { n: true } } }", &["type-mismatch 1:171"]),
    ("parts: { p: { params: [n, n] } }", &["duplicate-name 2:27"]),
    ("vars: { n: 0 }, parts: { p: { params: [n], tags: x } }", &["duplicate-name 2:40"]),
    ("parts: { p: { params: [n], vars: { n: 0 } } }", &["duplicate-name 2:24"]),
    ("parts: { p: { params: [n], vars: { v: { start: n, range: [0, n] } }, reads: [heat] } }", &[]),
    ("parts: { p: { params: [n], name: x } }", &["invalid-field 2:28"]),
    ("parts: { p: { params: [n], on_enter: 'say $(m)' } }", &["unknown-parameter 2:38"]),
    ("parts: { p: { params: [n, { m: y }], on_enter: 'say ${m}' } }", &["unused-parameter 2:48"]),
    ("parts: { p: { params: [n, { m: y }], on_enter: 'say m $(m)' } }", &[]),
    (
        "parts: { p: { params: [n], transitions: [{ when: n, internal: true, action: x }] } }",
        &["unused-parameter 2:50"],
    ),
    ("params: { m: y }, parts: { p: { params: [n], on_enter: m } }", &["unused-parameter 2:56"]),
    ("parts: { p: { params: [n], transitions: [{ on: y, to: a }] } }", &["unknown-target 2:55"]),
    (
        "parts: { p: { params: [n], initial: x, states: [{ name: x }, { name: y }] } }",
        &["unreachable-state 2:70"],
    ),
    ("parts: { p: { params: [n], use: q }, q: { use: p } }", &["recursive-part 2:48"]),
    (
        "parts: { p: { params: [n], use: q, final: false }, q: { final: false } }",
        &["invalid-field 2:36"],
    ),
    ("import: ['q.snbt'], parts: { p: { params: [n] } }", &["invalid-import 2:10"]),
    ("import: [{ parts: { p: {} } }], parts: { p: { params: [n] } }", &["invalid-field 2:21"]),
    // Nothing uses `q`.
    ("parts: { p: { params: [n] }, q: { on_entre: x } }", &["unknown-key 2:35"]),
    (
        "parts: { p: { params: [n] }, q: { transitions: [{ on: y, to: a }] } }",
        &["unknown-target 2:62"],
    ),
    (
        "parts: { p: { params: [n] }, q: { params: [out, most, all], vars: { v: { start: 0, range: [0, most] } }, \
         transitions: [{ after: '$(most)', if: 'outer > most', to: '$(out).x' }, '$(all)'] } }",
        &[],
    ),
    (
        "parts: { p: { params: [n], behavior: { subtree: s } } }, subtrees: [{ name: s, params: [t], wait: t }]",
        &["invalid-argument 2:49"],
    ),
    (
        "parts: { p: { params: [n], behavior: { subtree: s, with: { t: 1 } } } }, subtrees: [{ name: s, wait: 1 }]",
        &["invalid-argument 2:60"],
    ),
    (
        "parts: { p: { params: [n], behavior: { subtree: s } } }, subtrees: [{ name: s, params: {}, invert: { subtree: s } }]",
        &["recursive-subtree 2:111"],
    ),
];

fn using(rest: &str) -> String {
    let a = "{ name: a, use: p, with: { n: 1 }, transitions: [{ on: x, to: b }] },";
    let b = "{ name: b, transitions: [{ on: x, to: a }], use: p, with: { n: 2 } }";
    format!("{{ initial: a, endless: 1b, states: [ {a} {b}],\n{rest} }}")
}

#[test]
fn mistakes_in_parts() {
    let wrong: Vec<_> = PARTS
        .iter()
        .filter(|(rest, wanted)| check(&using(rest)) != *wanted)
        .map(|(rest, _)| (rest, check(&using(rest))))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_problem_in_a_part_names_the_uses_that_lead_there() {
    let rest = "parts: { p: { params: [n], initial: x, states: [{ name: x, use: q }] }, q: { on_tick: 1 } }";
    let problems = validate(&snbt::parse("test", using(rest)).unwrap());
    assert!(
        problems.to_string().ends_with(
            " (in `q`, which `a.x` uses, at test:2:60) (in `p`, which `a` uses, at test:1:49)"
        ),
        "{problems}"
    );
    assert_eq!(
        problems[0].related().map(|(span, _)| span.range().start).collect::<Vec<_>>(),
        [using(rest).find("use: q").unwrap(), 48]
    );
}

#[test]
fn parts_that_would_be_huge_written_out_are_refused() {
    let chain = |link: &str, last: &str| {
        let link = |level: usize| {
            format!(
                "q{level}: {{ params: [n], {} }},",
                link.replace('#', &format!("q{}", level + 1))
            )
        };
        let links: String = (0..600).map(link).collect();
        using(&format!(
            "parts: {{ p: {{ params: [n], use: q0, with: {{ n: x }} }}, {links} q600: {{ params: [n], {last} }} }}"
        ))
    };
    for text in [
        chain(
            "parallel: true, states: [{ name: l, use: #, with: { n: 1 } }, { name: r, use: #, with: { n: 1 } }]",
            "",
        ),
        chain("use: #, with: { n: '$(n)$(n)' }", "on_enter: '$(n)'"),
        chain("use: #, with: { n: ['$(n)', '$(n)'] }", "on_enter: '$(n)'"),
        chain("use: #, with: { n: [[[['$(n)']]]] }", "on_enter: '$(n)'"),
        chain("use: #, with: { n: x }", ""),
    ] {
        let found = check(&text);
        assert!(matches!(&found[..], [only] if only.starts_with("too-large")), "{found:?}");
    }
}

#[test]
fn the_tables_cover_every_rule() {
    let reports = || {
        STATES
            .iter()
            .chain(TEMPLATES)
            .chain(NODES)
            .chain(SUBTREES)
            .chain(PARTS)
            .flat_map(|&(_, wanted)| wanted)
    };
    for rule in Rule::ALL.iter().filter(|rule| !NOT_IN_TABLES.contains(rule)) {
        assert!(reports().any(|it| it.split(' ').next() == Some(rule.id())), "{rule} has no case");
    }
}

#[test]
fn a_command_that_nobody_handles() {
    let text = around("on_enter: jump, transitions: [{ on: x, to: z }]");
    let template = snbt::parse("test", text).unwrap();
    let refusal = LoadedTemplate::new(&template, &Bindings::<u32>::new()).unwrap_err();
    assert_eq!(places(&refusal), ["unbound-command 2:11"]);
}

#[test]
fn too_many_states() {
    let states = "{},".repeat(200_001);
    assert_eq!(check(&format!("{{ initial: a, states: [{states}] }}")), ["too-large 1:23"]);
}

#[test]
fn a_function_file_warns_of_what_the_game_would_refuse() {
    let text = "say hi\n/data modify storage a:b lamp set value { initial: a, states: [] }";
    let contents = fsm_runtime::template::files::parse("a.mcfunction", text.as_bytes()).unwrap();
    let [warning] = &contents.diagnostics()[..] else { panic!("{:?}", contents.diagnostics()) };
    assert_eq!(warning.rule, Rule::GameDiffers);
    assert!(warning.to_string().starts_with("a.mcfunction:2:1: "), "{warning}");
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

#[test]
fn a_reset_of_other_regions_names_the_fix_for_its_place() {
    let fix = |place: &str, transition: &str| {
        let at = |here| {
            if here == place { format!("{{ on: hit, {transition} }}") } else { String::new() }
        };
        let text = format!(
            "{{ initial: out, endless: true, transitions: [{}], states: [
               {{ name: out, transitions: [{{ on: go, to: body }}] }},
               {{ name: body, parallel: true, transitions: [{}], states: [
                 {{ name: legs, initial: walk, transitions: [{}], states: [
                   {{ name: walk, transitions: [{}] }}, {{ name: stun }}] }},
                 {{ name: arms, initial: rest, states: [{{ name: rest, transitions: [{}] }}] }}] }}] }}",
            at("template"), at("body"), at("legs"), at("walk"), at("rest"),
        );
        let found = validate(&snbt::parse("test", text).unwrap());
        let help = found.into_iter().find(|it| it.rule == Rule::ResetsSiblingRegion)?.help?;
        Some(help.split_once(';')?.0.to_owned())
    };
    let moved = "list it on `legs` with `internal: true` to move only that";
    for (place, transition, expected) in [
        ("legs", "to: stun", Some("write `internal: true` to move only `legs`")),
        (
            "legs",
            "to: legs",
            Some(r#"write `to: "walk"` and `internal: true` to move only `legs`"#),
        ),
        ("walk", "to: legs", Some(r#"write `to: "walk"` to restart only `legs`"#)),
        ("rest", "to: stun", Some("`raise` a signal that `legs` listens to")),
        ("body", "to: stun", Some(moved)),
        ("template", "to: stun", Some(moved)),
        ("template", "to: stun, when: { in: out }", None),
        ("template", "to: stun, when: { not: { in: body } }", None),
        ("template", "to: [stun, rest]", None),
        ("legs", "to: stun, internal: true", None),
        ("walk", "to: body", None),
    ] {
        assert_eq!(fix(place, transition).as_deref(), expected, "{transition} on {place}");
    }
}

#[test]
fn the_help_shows_what_to_write() {
    let help = |transition: &str| {
        let text = format!(
            "{{ initial: a, vars: {{ n: 0 }}, signals: {{ hit: {{ damage: int }} }}, states: [{{ name: z, final: true }},
            {{ name: a, transitions: [{{ on: hit, to: z }}, {{ {transition}, to: z }}] }}] }}"
        );
        let first = snbt::parse("test", text).map_or_else(|it| it, |it| validate(&it)[0].clone());
        first.help.unwrap()
    };
    assert_eq!(help("if: n > 0 && n < min(3, 4)"), r#"write `"n > 0 && n < min(3, 4)"`"#);
    assert_eq!(help("on: x, action: { set: n -= 1 }"), r#"write `"n -= 1"`"#);
    assert_eq!(help("after: 3 on: x"), "add the missing comma");
    assert_eq!(help("on: x, set: 'n = 1'"), "write `action: { set: … }`");
    assert_eq!(help("always: true"), "write `condition: always`");
    assert!(help("on: x, action: { set: 'n += 2.5' }").contains("a start such as `0.0`"));
    assert!(help("on: x, action: { raise: hit }").starts_with("`set` a variable"));
}

/// The one problem of a template, for a host with the command `cast <u32>` and the predicate `near <u32>`.
fn only_problem(text: &str) -> Diagnostic {
    let mut bindings = Bindings::<()>::new();
    bindings.command_with("cast", |_, _: &u32| ()).predicate_with("near", |_, _: &u32| true);
    let template = snbt::parse("boss.snbt", text).unwrap();
    let problems = LoadedTemplate::new(&template, &bindings).unwrap_err();
    assert_eq!(problems.len(), 1, "{problems}");
    problems.iter().next().unwrap().clone()
}

fn with_part(part: &str, with: &str) -> String {
    format!(
        "{{ initial: a, endless: true, parts: {{ p: {{ {part} }} }},
           states: [{{ name: a, use: p, with: {{ {with} }}, transitions: [{{ on: x, to: a }}] }}] }}"
    )
}

#[test]
fn an_argument_that_does_not_fit_a_command_is_shown_with_the_type() {
    let text = with_part("params: [power], on_enter: 'cast $(power)'", "power: -3");
    let problem = only_problem(&text);
    assert!(problem.message.contains("`-3` does not fit `u32`"), "{problem}");
    let (argument, _) = problem.related().next().unwrap();
    assert_eq!(&text[argument.range()], "-3");
}

#[test]
fn a_predicate_in_the_place_of_a_command_is_called_one() {
    let help = only_problem(&with_part("on_enter: 'near 5'", "")).help.unwrap();
    assert_eq!(help, "`near` is no command but a predicate, which goes in a `when`");
}

#[test]
fn the_help_for_an_expression_in_place_of_a_number_works() {
    let part = |default, wait| {
        let part = format!(
            "params: [back, {{ pause: {default} }}], transitions: [{{ after: '{wait}', to: '$(back)' }}]"
        );
        with_part(&part, "back: a, pause: '4 + 1'")
    };
    let help = only_problem(&part("40", "pause")).help.unwrap();
    assert!(help.contains("rules out an expression"), "{help}");
    let template = snbt::parse("boss.snbt", part("'40'", "$(pause)")).unwrap();
    LoadedTemplate::new(&template, &Bindings::<()>::new()).unwrap();
}

#[test]
fn a_part_with_a_child_cannot_be_used_in_two_regions() {
    let problem = only_problem(
        "{ initial: a, endless: true, parts: { p: { children: [{ name: k, uses: 'a:b c' }] } },
           states: [{ name: a, parallel: true, transitions: [{ on: x, to: a }],
                      states: [{ name: b, use: p }, { name: c, use: p }] }] }",
    );
    assert_eq!(problem.message, "`b` and `c` are active together, and each has a child `k`");
}
