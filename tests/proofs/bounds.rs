//! `longer_than`.

use fsm_runtime::fsm;
use fsm_runtime::template::Rule;

use crate::text::{assert_clean, check, only, rules, script_of_only};

/// `again` is what a hit does to one who is already stunned, and `up` is where the stun ends.
fn brawler(bound: &str, again: &str, up: &str) -> String {
    format!(
        "{{ initial: well, endless: true, tick_rate: 20, params: {{ most: 90 }}, allow: [unreachable-state],
        never: [{{ name: stun-lock, tag: helpless, longer_than: {bound} }}], states: [
        {{ name: well, transitions: [{{ on: hit, to: stunned }}, {{ on: pause, push: paused }}] }},
        {{ name: stunned, tags: [helpless], transitions: [{{ after: 60, to: rising }}, {again}] }},
        {{ name: rising, tags: [helpless], transitions: [{{ after: 30, to: {up} }}] }},
        {{ name: paused, transitions: [{{ on: pause, pop: true }}] }}] }}"
    )
}

#[test]
fn a_bound_is_exact_to_the_tick_across_the_states_of_a_tag() {
    for enough in ["90", "most", "{ seconds: 4.5 }"] {
        assert_clean(&brawler(enough, "", "well"));
    }
    assert_eq!(
        script_of_only(Rule::InvariantViolated, &brawler("89", "", "well")),
        ["emit hit", "tick 89"]
    );
}

#[test]
fn the_counterexample_is_the_stun_lock() {
    let found = only(Rule::InvariantViolated, &brawler("90", "{ on: hit, to: stunned }", "well"));
    assert!(found.message.starts_with("`stun-lock` must never hold for over 90 ticks"), "{found}");
    let trace = found.trace.unwrap();
    assert_eq!(trace.script().unwrap().iter().filter(|&it| it == "emit hit").count(), 2, "{trace}");
    assert_eq!(trace.length(), 92);
}

#[test]
fn a_long_bound_is_broken_by_a_lock_that_goes_round() {
    let found = only(Rule::InvariantViolated, &brawler("3000", "", "stunned"));
    assert_eq!(found.trace.unwrap().script().unwrap(), ["emit hit", "tick 3000"]);
}

#[test]
fn a_state_that_waits_for_the_world_has_no_bound() {
    let text = "{ initial: a, endless: true, never: [{ in: b, longer_than: 500 }], states: [
        { name: a, transitions: [{ on: jump, to: b }] }, { name: b, transitions: [{ when: ground, to: a }] }] }";
    assert_eq!(script_of_only(Rule::InvariantViolated, text), ["emit jump", "tick 500"]);
}

#[test]
fn a_computed_delay_is_bounded_by_its_range() {
    let text = |bound| {
        format!(
            r#"{{ initial: a, endless: true, never: [{{ in: b, longer_than: {bound} }}], signals: {{ hit: {{ damage: int }} }},
            vars: {{ stun: {{ start: 0, range: [0, 80] }} }}, states: [
            {{ name: a, transitions: [{{ on: hit, action: {{ set: "stun = damage * 2" }}, to: b }}] }},
            {{ name: b, transitions: [{{ after: "stun", to: a }}] }}] }}"#
        )
    };
    assert_clean(&text(80));
    assert_eq!(script_of_only(Rule::InvariantViolated, &text(79))[1], "tick 79");
}

#[test]
fn a_bound_is_a_fixed_time() {
    for bound in [r#""random(1, 9)""#, "4294967296L", "-1", "0"] {
        let found = check(&brawler(bound, "", "well"));
        assert!(
            found.has_errors() && !rules(&found).contains(&Rule::InvariantViolated),
            "{bound}: {found}"
        );
    }
}

#[test]
fn a_machine_may_be_in_a_bounded_state_while_it_is_checked() {
    fsm! {
        Brawler for () {
            initial: Well,
            endless: true,
            vars: { luck: 0 },
            never: [{ name: "stun-lock", in: Stunned, longer_than: 60 }, { if: luck > 9 }],
            states: [
                { name: Well, transitions: [{ on: Hit, to: Stunned }] },
                { name: Stunned, transitions: [{ after: 60, to: Well }] },
            ],
        }
    }
    let mut brawler = Brawler::start(&mut ());
    brawler.set_vars(BrawlerVars { luck: 1 });
    brawler.emit(BrawlerSignal::Hit, &mut ());
    brawler.tick(&mut ());
    assert!(brawler.is_in(BrawlerState::Stunned) && brawler.fault().is_none());
}

#[test]
fn a_kept_signal_that_leads_straight_back_does_not_end_the_stretch() {
    let chart = |on_rising: &str| {
        format!(
            "{{ initial: well, endless: true, never: [{{ tag: helpless, longer_than: 10 }}], states: [
            {{ name: well, transitions: [{{ on: hit, to: stunned }}] }},
            {{ name: stunned, tags: [helpless], defer: {{ signal: hit, for: 3 }}, transitions: [{{ after: 2, to: rising }}] }},
            {{ name: rising, tags: [helpless], {on_rising} transitions: [{{ after: 8, to: well }}] }}] }}"
        )
    };
    let script = script_of_only(Rule::InvariantViolated, &chart("defer: { signal: hit, for: 3 },"));
    assert_eq!(script.iter().filter(|&it| it == "emit hit").count(), 2, "{script:?}");
    // The host can hit again within the tick that ends the stun, but the machine has been at rest by then.
    assert_clean(&chart(""));
}
