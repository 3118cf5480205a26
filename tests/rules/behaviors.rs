//! Mistakes in nodes and subtrees.

use fsm_runtime::template::{snbt, validate};

use crate::report::{Table, assert_reports, check};

/// The behavior of `a`, which starts line 2 and which [`behaving`] lets succeed.
pub(crate) const NODES: Table = &[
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
pub(crate) const SUBTREES: Table = &[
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

fn behaving(node: &str) -> String {
    let rest = "transitions: [{ condition: success, to: z }] }, { name: z, final: true }] }";
    format!("{{ initial: a, states: [{{ name: a, behavior:\n{node}, {rest}")
}

fn reusing(subtrees: &str) -> String {
    let state = "{ name: a, behavior: { parallel: [{ subtree: s }, { subtree: s }] } }";
    format!("{{ initial: a, endless: true, states: [{state}], subtrees: [\n{subtrees}] }}")
}

#[test]
fn mistakes_in_a_behavior() {
    assert_reports(NODES, behaving);
    assert_reports(SUBTREES, reusing);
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

#[test]
fn a_problem_in_a_subtree_names_the_place_of_its_use() {
    let text =
        "{ initial: a, endless: true, subtrees: [{ name: nap, params: [time], wait: '$(time) +' }],
states: [{ name: a, behavior: { subtree: nap, with: { time: 3 } } }] }";
    let problems = validate(&snbt::parse("cat.snbt", text).unwrap()).to_string();
    assert!(problems.contains("(in this use of `nap`, at cat.snbt:2:33)"), "{problems}");
}
