//! Expressions, `always`, kept signals, tags and private signals.

use fsm_runtime::template::Rule;
use fsm_runtime::template::prove::{Budget, Caveat, paths};
use fsm_runtime::{Fault, fsm};

use crate::text::{assert_clean, check, check_within, only, parse, rules, script_of_only};

const GUNNER: &str = r#"{ initial: ready, endless: true, NEVER
  params: { coward: 0.3 },
  vars: { ammo: { start: 6, range: [0, 6] }, stun: 0, shots: 0 },
  reads: [health],
  signals: { hit: { damage: int } },
  transitions: [{ on: hit, if: "damage > 2", action: { set: "stun = damage * 4" }, to: reeling }],
  states: [
    { name: ready, transitions: [
        { on: fire, action: [{ set: "ammo -= 1" }, { set: "shots += 1" }], to: firing },
        { condition: always, if: "ammo == 0", to: reloading },
        { if: "health < coward", to: hiding } ] },
    { name: firing, tags: [busy], defer: { signal: fire, for: 6 }, transitions: [{ after: 10, to: ready }] },
    { name: reloading, tags: [busy], transitions: [{ after: "random(40, 60)", action: { set: "ammo = 6" }, to: ready }] },
    { name: reeling, tags: [busy], transitions: [{ after: "stun", to: ready }] },
    { name: hiding, transitions: [{ if: "health >= coward * 2", to: ready }] },
  ] }"#;

fn gunner(never: &str) -> String {
    GUNNER.replace("NEVER", &format!("never: [{never}],"))
}

#[test]
fn ranges_tags_and_followed_variables_prove() {
    assert_clean(&gunner(""));
    assert_clean(&gunner(r#"{ if: "ammo < 0 || ammo > 6" }"#));
    assert_clean(&gunner("{ all: [{ tag: busy }, { in: hiding }] }"));
    assert_clean(&gunner(r#"{ all: [{ in: ready }, { if: "ammo == 0" }] }"#));
}

#[test]
fn a_violation_counts_exactly() {
    let script = script_of_only(Rule::InvariantViolated, &gunner(r#"{ if: "ammo == 4" }"#));
    assert_eq!(script.iter().filter(|&line| line == "emit fire").count(), 2, "{script:?}");
    assert_eq!(script_of_only(Rule::InvariantViolated, &gunner("{ tag: busy }")), ["emit fire"]);
    assert_eq!(
        script_of_only(Rule::InvariantViolated, &gunner("{ in: reeling }")),
        ["emit hit {damage: 3}"]
    );
}

#[test]
fn what_takes_a_guess_is_unproven() {
    let found = only(Rule::Unproven, &gunner(r#"{ if: "stun == 3" }"#));
    assert_eq!(found.trace.unwrap().caveat, Some(Caveat::Expression));
    assert_clean(&gunner(r#"{ if: "stun == 3", allow: [unproven] }"#));
}

/// Nothing can follow `n`, since it gets a value from a field.
fn guessed(guard: &str) -> String {
    format!(
        r#"{{ initial: a, endless: true, vars: {{ n: 0 }}, signals: {{ hit: {{ damage: int }} }}, never: [{{ in: c }}], states: [
        {{ name: a, transitions: [{{ on: hit, when: is_near, action: {{ set: "n = damage + 2" }}, to: b }}] }},
        {{ name: b, transitions: [{{ after: 3, if: "{guard}", to: c }}, {{ on: back, to: a }}] }},
        {{ name: c, transitions: [{{ on: back, to: a }}] }}] }}"#
    )
}

#[test]
fn a_guess_whose_steps_lead_there_is_a_violation() {
    for guard in ["n == 2", "ticks > n"] {
        let script = script_of_only(Rule::InvariantViolated, &guessed(guard));
        assert_eq!(script, ["set is_near", "emit hit {damage: 0}", "tick 3"]);
    }
    assert_eq!(
        script_of_only(Rule::InvariantViolated, &guessed("n == 1"))[1],
        "emit hit {damage: -1}"
    );
    only(Rule::Unproven, &guessed("n * n == 2"));
    let drawn = only(Rule::InvariantViolated, &guessed("random(0, 1) < n"));
    assert_eq!(drawn.trace.unwrap().caveat, Some(Caveat::Chance));
}

#[test]
fn a_computed_delay_is_worked_out_from_variables_that_are_followed() {
    let text = r#"{ initial: a, endless: true, vars: { n: 9 }, never: [{ in: b }], states: [
        { name: a, transitions: [{ after: "n", to: b }, { after: 2, to: a }] },
        { name: b, transitions: [{ on: go, to: a }] }] }"#;
    assert_clean(text);
    assert_eq!(script_of_only(Rule::InvariantViolated, &text.replace("n: 9", "n: 1")), ["tick"]);
}

#[test]
fn a_script_gives_every_field() {
    let text = r#"{ initial: a, endless: true, never: [{ in: b }],
        signals: { hit: { damage: int, force: float, is_hot: bool } }, states: [
        { name: a, transitions: [{ on: hit, if: "damage < 3", to: b }] },
        { name: b, transitions: [{ after: 1, to: a }] }] }"#;
    let script = script_of_only(Rule::InvariantViolated, text);
    assert_eq!(script, ["emit hit {damage: 0, force: 0.0, is_hot: false}"]);
}

fn looping(guard: &str) -> String {
    format!(
        r#"{{ initial: idle, endless: true, vars: {{ n: {{ start: 0, range: [0, 50] }} }}, states: [
        {{ name: idle, transitions: [{{ on: go, to: a }}] }},
        {{ name: a, on_enter: {{ set: "n += 1" }}, transitions: [
            {{ condition: always, {guard} to: b }}, {{ on: stop, to: idle }}] }},
        {{ name: b, transitions: [{{ condition: always, to: a }}] }}] }}"#
    )
}

#[test]
fn only_a_loop_that_nothing_ends_is_reported() {
    assert_clean(&looping(r#"if: "n < 40","#));
    for guard in ["", r#"if: "n >= 0","#, r#"if: "n > 0","#] {
        let found = check(&looping(guard));
        let found = found.iter().find(|it| it.rule == Rule::SignalLoop).expect(guard);
        assert!(found.message.starts_with("`always` transitions never settle in `a` and `b`"));
        assert_eq!(found.trace.as_ref().unwrap().script().unwrap(), ["emit go"]);
    }
}

#[test]
fn a_variable_that_only_the_host_sets_draws_no_warning() {
    let text = "{ initial: a, vars: { is_won: false }, states: [
        { name: a, transitions: [{ if: is_won, to: b }] }, { name: b, final: true }] }";
    assert_clean(text);
    assert_eq!(paths(&parse(text), Budget::default()).unwrap().undecided, [0]);
}

#[test]
fn a_guard_outside_its_range_is_dead() {
    let text = r#"{ initial: a, vars: { n: { start: 0, range: [0, 3] } }, states: [
        { name: a, transitions: [{ if: "n > 3", to: b }, { on: go, to: b }] }, { name: b, final: true }] }"#;
    only(Rule::DeadTransition, text);
}

#[test]
fn a_private_signal_is_never_sent() {
    let text = "{ initial: a, endless: true, private: [open], never: [{ in: c }], allow: [dead-transition], states: [
        { name: a, transitions: [{ on: go, action: { raise: open }, to: b }, { on: open, to: c }] },
        { name: b, transitions: [{ on: open, to: a }] },
        { name: c, transitions: [{ on: go, to: a }] }] }";
    assert_clean(text);
    assert_eq!(
        script_of_only(Rule::InvariantViolated, &text.replace("[open]", "[]")),
        ["emit open"]
    );
}

#[test]
fn a_private_signal_may_come_from_a_hook() {
    assert_clean(
        "{ initial: a, private: [over], states: [
        { name: a, on_tick: work, transitions: [{ on: over, to: b }] }, { name: b, final: true }] }",
    );
}

#[test]
fn a_kept_signal_lasts_to_the_tick() {
    let text = |ticks| {
        format!(
            "{{ initial: a, endless: true, private: [go], never: [{{ in: c }}], allow: [dead-transition], states: [
            {{ name: a, on_enter: {{ raise: go }}, defer: {{ signal: go, for: {ticks} }}, transitions: [{{ after: 5, to: b }}] }},
            {{ name: b, transitions: [{{ on: go, to: c }}, {{ after: 1, to: a }}] }},
            {{ name: c, transitions: [{{ after: 1, to: a }}] }}] }}"
        )
    };
    assert_clean(&text(4));
    assert_eq!(script_of_only(Rule::InvariantViolated, &text(5)), ["tick 5"]);
}

#[test]
fn a_signal_is_sent_where_it_is_only_deferred() {
    // A signal from outside takes the one place, so that the raised one finds none.
    let text = "{ initial: a, endless: true, states: [
        { name: a, defer: go, transitions: [{ after: 3, to: b }] },
        { name: b, defer: go, on_enter: { raise: go }, transitions: [{ after: 3, to: c }] },
        { name: c, transitions: [{ on: go, to: a }] }] }";
    let script = script_of_only(Rule::SignalLoop, text);
    assert!(script.contains(&"emit go".to_owned()), "{script:?}");
}

#[test]
fn the_range_of_a_float_proves() {
    let text = |never| {
        format!(
            r#"{{ initial: a, endless: true, reads: [sun], vars: {{ heat: {{ start: 0.5, range: [0.0, 1.0] }} }},
            never: [{{ if: "{never}" }}], states: [{{ name: a, on_tick: {{ set: "heat += sun" }}, transitions: [{{ after: 9, to: a }}] }}] }}"#
        )
    };
    assert_clean(&text("heat > 1 || !(heat >= 0) || heat == 2"));
    for never in ["heat >= 1", "heat <= 0", "heat != 0.5"] {
        assert!(script_of_only(Rule::InvariantViolated, &text(never))[0].starts_with("set sun = "));
    }
}

#[test]
fn a_raised_signal_without_room_is_reported() {
    let text = "{ initial: a, endless: true, states: [
        { name: a, defer: go, transitions: [{ on: poke, internal: true, action: { raise: go } }, { after: 9, to: b }] },
        { name: b, transitions: [{ on: go, to: a }] }] }";
    let found = only(Rule::SignalLoop, text);
    assert!(found.message.contains("no room"), "{found}");
    assert_eq!(found.trace.unwrap().length(), 2);
}

#[test]
fn a_step_in_another_region_tries_always() {
    let text = "{ initial: both, endless: true, never: [{ in: late }], states: [{ name: both, parallel: true, states: [
        { name: left, initial: off, states: [
            { name: off, transitions: [{ on: arm, when: { not: is_ready }, to: a }] },
            { name: a, transitions: [{ after: 1, to: off }, { condition: always, when: is_ready, to: late }] },
            { name: late, transitions: [{ after: 1, to: a }] }] },
        { name: right, transitions: [{ on: poke, internal: true, action: note }] }] }] }";
    let found = check(text);
    assert_eq!(rules(&found), [Rule::InvariantViolated], "{found}");
    assert_eq!(
        found[0].trace.as_ref().unwrap().script().unwrap(),
        ["emit arm", "set is_ready", "emit poke"]
    );
}

fsm! {
    Purse for () {
        initial: Open,
        endless: true,
        vars: { coins: { start: 0, range: [0, 9] } },
        never: [{ in: Rich }],
        states: [
            { name: Open, transitions: [{ on: Count, if: coins > 5, to: Rich }] },
            { name: Rich, transitions: [{ after: 1, to: Open }] },
        ],
    }
}

#[test]
#[cfg_attr(debug_assertions, should_panic = "[invariant-violated]")]
fn a_machine_that_the_host_wrote_to_is_checked() {
    let mut purse = Purse::start(&mut ());
    purse.set_vars(PurseVars { coins: 9 });
    purse.emit(PurseSignal::Count, &mut ());
    assert_eq!(purse.fault(), Some(Fault::InvariantViolated));
}

#[test]
fn it_never_fires_with_no_ammo_unless_the_guard_is_wrong() {
    let gun = |guard| {
        format!(
            r#"{{ initial: ready, endless: true, vars: {{ ammo: {{ start: 30, range: [0, 30] }} }},
            never: [{{ all: [{{ in: firing }}, {{ if: "ammo == 0" }}] }}], states: [
            {{ name: ready, transitions: [{{ on: fire, if: "{guard}", to: firing }},
                {{ on: load, internal: true, action: {{ set: "ammo += 10" }} }}] }},
            {{ name: firing, on_exit: {{ set: "ammo -= 1" }}, transitions: [{{ after: 5, to: ready }}] }}] }}"#
        )
    };
    assert_clean(&gun("ammo > 0"));
    let script = script_of_only(Rule::InvariantViolated, &gun("ammo >= 0"));
    assert_eq!(script.iter().filter(|&it| it == "emit fire").count(), 31);
}

#[test]
fn comparisons_of_one_input_agree() {
    let coward = |least| {
        format!(
            r#"{{ initial: all, reads: [health], endless: true, allow: [dead-transition, deadlock],
            never: [{{ all: [{{ in: fleeing }}, {{ in: taunting }}] }}],
            states: [{{ name: all, parallel: true, transitions: [{{ after: 2, to: all }}], states: [
            {{ name: legs, initial: still, states: [{{ name: fleeing }},
                {{ name: still, transitions: [{{ after: 1, if: "ticks == 1 && health < 0.3", to: fleeing }}] }}] }},
            {{ name: mouth, initial: shut, states: [{{ name: taunting }},
                {{ name: shut, transitions: [{{ after: 1, if: "ticks == 1 && health > {least}", to: taunting }}] }}] }}] }}] }}"#
        )
    };
    assert_clean(&coward("0.5"));
    let script = script_of_only(Rule::InvariantViolated, &coward("0.1"));
    let health: f64 = script[0].strip_prefix("set health = ").unwrap().parse().unwrap();
    assert!(0.1 < health && health < 0.3, "{script:?}");
}

#[test]
fn a_quest_whose_counter_cannot_be_reached_is_found() {
    let quest = |wolves, action| {
        format!(
            r#"{{ initial: hunting, params: {{ needed: 5 }}, vars: {{ kills: 0, wolves: {wolves} }}, states: [
            {{ name: hunting, transitions: [{{ if: "kills >= needed", to: done }},
                {{ on: kill, if: "wolves > 0", internal: true, action: [{action}] }}] }},
            {{ name: done, final: true }}] }}"#
        )
    };
    let counts = r#"{ set: "kills += 1" }, { set: "wolves -= 1" }"#;
    assert_clean(&quest(5, counts));
    assert_eq!(
        only(Rule::DeadTransition, &quest(4, counts)).location().unwrap().to_string(),
        "chart:2:50"
    );
    // A counter that the machine only resets is the host's to raise.
    assert_clean(&quest(4, r#"{ set: "kills = 0" }"#));
}

#[test]
fn what_is_too_large_says_why_and_takes_a_budget_of_its_own() {
    let dial = |budget| {
        format!(
            r#"{{ initial: a, endless: true, {budget} vars: {{ x: {{ start: 0, range: [0, 60] }}, y: {{ start: 0, range: [0, 60] }} }},
            never: [{{ name: odd, if: "(x + y) % 2 == 1" }}], states: [{{ name: a, transitions: [
                {{ on: left, internal: true, action: {{ set: "x += 2" }} }},
                {{ on: right, internal: true, action: {{ set: "y += 2" }} }}] }}] }}"#
        )
    };
    let found = check_within(&dial(""), 1_000);
    assert_eq!(
        found[0].message,
        "whether `odd` can hold was not decided in 1000 steps: it depends on each value of `x` and `y`"
    );
    assert!(found[0].to_string().contains("`budget: 10000`"), "{found}");
    assert!(check_within(&dial("budget: 50000,"), 1_000).is_empty());
    assert_eq!(rules(&check(&dial("budget: 0,"))), [Rule::InvalidField]);
}

#[test]
fn a_violation_that_takes_a_counter_and_a_long_delay_is_found() {
    let text = r#"{ initial: all, endless: true, signals: { hit: { damage: int } }, private: [died],
        vars: { hp: { start: 5, range: [0, 5] }, stun: { start: 10, range: [10, 40] } },
        never: [{ all: [{ in: dead }, { in: tired }] }], states: [{ name: all, parallel: true, states: [
        { name: body, initial: well, states: [
            { name: well, transitions: [{ on: hit, if: "damage > 2", action: [{ set: "hp -= 1" }, { set: "stun = damage * 5" }], to: stunned }] },
            { name: stunned, transitions: [{ condition: always, if: "hp == 0", action: { raise: died }, to: dead }, { after: "stun", to: rising }] },
            { name: rising, transitions: [{ after: 50, to: well }] },
            { name: dead, transitions: [{ after: 300, action: { set: "hp = 5" }, to: well }] }] },
        { name: buff, initial: plain, states: [
            { name: plain, transitions: [{ on: potion, when: { in: well }, to: rage }] },
            { name: rage, transitions: [{ after: 600, to: tired }, { on: died, to: plain }] },
            { name: tired, transitions: [{ after: 20, to: plain }] }] }] }] }"#;
    let script = script_of_only(Rule::InvariantViolated, text);
    assert_eq!(script.iter().filter(|it| it.starts_with("emit hit")).count(), 5, "{script:?}");
    assert_eq!(paths(&parse(text), Budget::default()).unwrap().undecided, [0; 0]);
}
