//! The budget is kept to, and running out of it is never silent.
//!
//! Work that grew with the square of these templates would take minutes.

use fsm_runtime::template::Rule;
use fsm_runtime::template::prove::{Budget, paths};

use crate::text::{assert_clean, check_within, each, parse, rules};

/// Enough for small questions, and quickly spent.
const MODEST: u64 = 10_000;

fn endless(never: &str, states: &str) -> String {
    format!("{{ initial: s0, endless: true, never: [{never}], states: [{states}] }}")
}

fn ring(size: usize, trigger: &str) -> String {
    each(size, |n| {
        format!("{{ name: s{n}, transitions: [{{ {trigger}, to: s{} }}] }}", (n + 1) % size)
    })
}

/// Regions of two states, whose first is left by `transition`. `#` stands for their number.
fn regions(count: usize, transition: &str) -> String {
    let region = format!(
        "{{ name: r#, initial: a#, states: [
            {{ name: a#, transitions: [{{ {transition}, to: b# }}] }},
            {{ name: b#, transitions: [{{ on: back, to: a# }}] }}] }}"
    );
    let regions = each(count, |n| region.replace('#', &n.to_string()));
    format!("{{ name: s0, parallel: true, states: [{regions}] }}")
}

#[test]
fn a_larger_budget_decides_what_a_small_one_leaves_unproven() {
    let (safe, broken) =
        ("{ not: { any: [{ not: { in: s0 } }, { not: { in: s199 } }] } }", "{ in: s199 }");
    for (never, verdict) in [(safe, &[][..]), (broken, &[Rule::InvariantViolated])] {
        let text = endless(never, &ring(200, "after: 3"));
        assert_eq!(rules(&check_within(&text, 50)), [Rule::Unproven]);
        assert_eq!(rules(&check_within(&text, u64::MAX)), verdict);
        let allowed = text.replacen('{', "{ allow: [unproven],", 1);
        assert_eq!(rules(&check_within(&allowed, 50)), []);
    }
}

#[test]
fn states_that_the_hierarchy_keeps_apart_need_no_budget() {
    let text = endless("{ all: [{ in: s0 }, { in: s199 }] }", &ring(200, "after: 3"));
    assert_eq!(rules(&check_within(&text, 50)), []);
}

#[test]
fn no_budget_is_silent_about_a_violation() {
    let never = "{ all: [{ in: b0 }, { in: b1 }] }, { in: b2 }";
    let text = endless(never, &regions(3, "after: 3, when: p#"));
    for steps in (0..40).chain((40..600).step_by(13)) {
        let found = rules(&check_within(&text, steps));
        let is_said = |rule: &Rule| matches!(rule, Rule::Unproven | Rule::InvariantViolated);
        assert!(found.len() == 2 && found.iter().all(is_said), "{steps}: {found:?}");
    }
}

#[test]
fn a_hard_invariant_leaves_some_budget_to_an_easy_one() {
    let all = each(40, |n| format!("{{ in: b{n} }}"));
    let never = format!("{{ all: [{all}] }}, {{ in: b3 }}");
    let found = check_within(&endless(&never, &regions(40, "on: go#")), MODEST);
    assert_eq!(rules(&found), [Rule::Unproven, Rule::InvariantViolated]);
}

#[test]
fn a_huge_ring_is_unproven() {
    let text = endless("{ in: s19999 }", &ring(20_000, "on: go"));
    assert_eq!(rules(&check_within(&text, MODEST)), [Rule::Unproven]);
}

#[test]
fn thousands_of_invariants_share_one_search() {
    let never = each(2_000, |n| format!("{{ all: [{{ in: s{} }}, {{ in: s20 }}] }}", n % 20));
    assert_clean(&endless(&never, &ring(21, "on: go")));
}

#[test]
fn a_great_many_regions_each_get_a_verdict() {
    let never = each(1_500, |n| format!("{{ in: b{n} }}"));
    assert_eq!(check_within(&endless(&never, &regions(1_500, "on: go#")), MODEST).len(), 1_500);
}

#[test]
fn a_thousand_clocks_at_once_are_unproven() {
    let never = format!("{{ all: [{}] }}", each(1_000, |n| format!("{{ in: b{n} }}")));
    let found = check_within(&endless(&never, &regions(1_000, "after: 1#")), 4 * MODEST);
    assert_eq!(rules(&found), [Rule::Unproven]);
}

#[test]
fn thousands_of_conditions_in_one_transition_get_a_verdict() {
    let any = each(3_000, |n| format!("{{ any: [p{n}, q{n}] }}"));
    let states = ring(2, &format!("after: 2, when: {{ all: [{any}] }}"));
    assert_eq!(rules(&check_within(&endless("{ in: s1 }", &states), MODEST)), [Rule::Unproven]);
}

#[test]
fn thousands_of_transitions_between_two_states_are_not_paired() {
    let state = |count, from, to| {
        let transitions = each(count, |n| format!("{{ when: p{n}, to: s{to} }}"));
        format!("{{ name: s{from}, transitions: [{transitions}] }}")
    };
    let check = |count| {
        let states = [state(count, 0, 1), state(count, 1, 0)].join(",");
        rules(&check_within(&endless("", &states), 20 * MODEST))
    };
    assert_eq!(check(3), [Rule::Flicker; 3]);
    // The budget for warnings runs out before the first pair, rather than after all of them.
    assert_eq!(check(2_400), []);
}

#[test]
fn long_ways_to_many_dead_transitions_are_cut_short() {
    let states = ring(1_500, "on: x, when: { chance: 0 }, to: s0 }, { on: go");
    let found = rules(&check_within(&endless("", &states), 20 * MODEST));
    assert!(!found.is_empty() && found.iter().all(|&rule| rule == Rule::DeadTransition));
}

#[test]
fn a_loop_through_many_regions_is_cut_short() {
    let listeners =
        each(1_000, |n| format!("{{ name: r{n}, transitions: [{{ on: go, internal: true }}] }}"));
    let echo = "{ name: echo, transitions: [{ on: go, internal: true, action: { raise: go } }] }";
    let root = "transitions: [{ on: go, when: { in: s0 }, internal: true }]";
    let states = format!("{{ name: s0, parallel: true, {root}, states: [{listeners}, {echo}] }}");
    let found = check_within(&endless("{ not: { in: s0 } }", &states), MODEST);
    assert_eq!(rules(&found), [Rule::Unproven]);
}

#[test]
fn one_path_goes_round_a_long_ring() {
    for (trigger, length) in [("on: go", 5_000), ("after: 1000000", 5_000_000_000)] {
        let found = paths(&parse(&endless("", &ring(5_000, trigger))), Budget::default()).unwrap();
        let paths: Vec<_> =
            found.paths.iter().map(|it| (it.trace.length(), it.covers.len())).collect();
        assert_eq!(paths, [(length, 5_000)]);
    }
}
