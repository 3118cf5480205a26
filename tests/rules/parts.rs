//! Mistakes in parts and their arguments.

use fsm_runtime::template::{Diagnostic, snbt, validate};
use fsm_runtime::{Bindings, LoadedTemplate};

use crate::report::{Table, assert_reports, check};

/// The rest of a template, from line 2 on, whose states `a` and `b` are on line 1 and use the part `p`.
pub(crate) const PARTS: Table = &[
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
    assert_reports(PARTS, using);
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

#[test]
fn a_variant_whose_parameter_has_the_name_of_its_parts_is_told_so() {
    let text = "{ parts: { enemy: { params: { health: 4 }, vars: { hp: 'health' }, initial: a, states: [{ name: a, final: true }] } },
        params: { health: 6 }, use: enemy, with: { health: '$(health)' } }";
    let problems = validate(&snbt::parse("bat.snbt", text).unwrap()).to_string();
    assert!(problems.contains("[duplicate-name]"), "{problems}");
}
