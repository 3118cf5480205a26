//! What a proof cannot see is checked as the machine runs.

use std::cell::Cell;
use std::num::NonZeroU32;

use fsm_runtime::save::Save;
use fsm_runtime::template::{Rule, Severity};
use fsm_runtime::{Bindings, Error, Fault, LoadedTemplate, Orphans, Runtime, fsm};

use crate::text::{check, check_within, parse, rules};

const USES: &str = "test:fsm chart";

fn assert_violation(error: &dyn std::fmt::Display) {
    assert!(error.to_string().contains("[invariant-violated]"), "{error}");
}

/// Runs a machine named `it` until it is stopped.
fn assert_stopped<C: 'static>(runtime: &mut Runtime<C>, context: &mut C) {
    for _ in 0..50 {
        if let Err(error) = runtime.tick(context) {
            assert!(runtime.machine("it").is_err());
            return assert_violation(&error);
        }
    }
    panic!("it is in `{}`", runtime.machine("it").unwrap().state());
}

fn toss(heads: &Cell<bool>) -> bool {
    heads.replace(!heads.get())
}

fsm! {
    Tosser for Cell<bool> {
        initial: Both,
        endless: true,
        never: [{ all: [{ in: LeftUp }, { in: RightDown }] }],
        states: [{ name: Both, parallel: true, states: [
            { name: Left, initial: LeftDown, states: [
                { name: LeftDown, transitions: [{ when: |cx| toss(cx), to: LeftUp }] }, { name: LeftUp }] },
            { name: Right, initial: RightDown, states: [
                { name: RightDown, transitions: [{ when: |cx| toss(cx), to: RightUp }] }, { name: RightUp }] },
        ] }],
        allow: [deadlock],
    }
}

#[test]
fn two_uses_of_one_condition_need_not_agree() {
    let (mut runtime, coin) = (Runtime::<Cell<bool>>::new(), &mut Cell::new(true));
    runtime.init("it", Tosser::TEMPLATE, coin).unwrap();
    assert_stopped(&mut runtime, coin);
}

#[test]
fn a_command_that_is_asked_twice_may_change_its_answer() {
    let found = check(
        "{ initial: a, endless: true, never: [{ in: b }], states: [
            { name: a, transitions: [{ on: go, when: { all: [{ command: pay }, { not: { command: pay } }] }, to: b }] },
            { name: b, transitions: [{ on: go, to: a }] }] }",
    );
    assert_eq!(rules(&found), [Rule::InvariantViolated]);
}

/// The left region is always the first to arrive, as long as no tick is skipped.
const RACE: &str = "{ initial: both, endless: true, allow: [deadlock],
    never: [{ all: [{ in: late }, { not: { in: there } }] }],
    states: [{ name: both, parallel: true, states: [
        { name: left, initial: home, states: [
            { name: home, transitions: [{ after: 1, to: away }] },
            { name: away, transitions: [{ after: 1, to: there }] }, { name: there }] },
        { name: right, initial: early, states: [
            { name: early, transitions: [{ after: 3, to: late }] }, { name: late }] }] }] }";

fsm! {
    Race for () {
        initial: "both",
        endless: true,
        allow: [deadlock],
        never: [{ all: [{ in: "late" }, { not: { in: "there" } }] }],
        states: [{ name: "both", parallel: true, states: [
            { name: "left", initial: "home", states: [
                { name: "home", transitions: [{ after: 1, to: "away" }] },
                { name: "away", transitions: [{ after: 1, to: "there" }] }, { name: "there" }] },
            { name: "right", initial: "early", states: [
                { name: "early", transitions: [{ after: 3, to: "late" }] }, { name: "late" }] }] }],
    }
}

fn load(text: &str) -> LoadedTemplate<()> {
    LoadedTemplate::new(&parse(text), &Bindings::new()).unwrap()
}

fn lawless() -> String {
    RACE.replace("never: [{ all: [{ in: late }, { not: { in: there } }] }],", "")
}

/// A runtime with the race at [`USES`], for each engine.
fn races() -> [Runtime<()>; 2] {
    let [mut loaded, mut compiled] = [Runtime::<()>::new(), Runtime::<()>::new()];
    loaded.set_template(USES, parse(RACE)).unwrap();
    compiled.register_at(USES, Race::TEMPLATE);
    [loaded, compiled]
}

#[test]
fn a_period_is_checked_and_its_absence_is_proved() {
    for (mut paced, mut free) in races().into_iter().zip(races()) {
        paced.set_period(USES, NonZeroU32::new(6).unwrap());
        for runtime in [&mut paced, &mut free] {
            runtime.init("it", USES, &mut ()).unwrap();
        }
        (0..50).for_each(|_| free.tick(&mut ()).unwrap());
        assert_stopped(&mut paced, &mut ());
    }
}

#[test]
fn a_machine_cannot_be_placed_in_a_violation() {
    assert_violation(&load(RACE).start_in([("late", 0)], &mut ()).unwrap_err());
    assert_violation(&Race::start_in(&[(RaceState::Late, 0)], &mut ()).unwrap_err());
}

#[test]
fn a_save_that_breaks_an_invariant_is_refused() {
    let save = load(&lawless()).start_in([("late", 0)], &mut ()).unwrap().snapshot(USES).unwrap();
    assert_violation(&load(RACE).restore(&save).unwrap_err());
    assert_violation(&Race::restore(&save).unwrap_err());
}

#[test]
fn a_save_that_only_leads_to_a_violation_is_stopped_there() {
    let mut old = Runtime::<()>::new();
    old.set_template(USES, parse(&lawless())).unwrap();
    let head_start = fsm_runtime::Uses::new(USES).in_states([("early", 2)]);
    old.init("it", head_start, &mut ()).unwrap();
    for mut runtime in races() {
        runtime.restore(&old.snapshot().unwrap()).unwrap();
        assert_stopped(&mut runtime, &mut ());
    }
}

#[test]
fn a_reload_that_would_break_an_invariant_changes_nothing() {
    let mut runtime = Runtime::<()>::new();
    runtime.set_template(USES, parse(&lawless())).unwrap();
    runtime.init("it", fsm_runtime::Uses::new(USES).in_states([("late", 0)]), &mut ()).unwrap();
    let error = runtime.reload_template(USES, parse(RACE), Orphans::Refuse, &mut ()).unwrap_err();
    assert!(matches!(error, Error::InvariantViolated { .. }), "{error}");
    runtime.tick(&mut ()).unwrap();
}

#[test]
fn a_loaded_machine_on_its_own_returns_the_violation() {
    let mut machine = load(RACE).start_in([("early", 2)], &mut ()).unwrap();
    let error = machine.tick(&mut ()).unwrap_err();
    assert_eq!(error.downcast_ref(), Some(&Fault::InvariantViolated));
    assert!(error.to_string().contains("`in late and not in there`"), "{error}");
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "[invariant-violated]"]
fn a_compiled_machine_on_its_own_panics_at_the_violation() {
    Race::start_in(&[(RaceState::Early, 2)], &mut ()).unwrap().tick(&mut ());
}

#[test]
fn unproven_is_an_error_unless_its_invariant_allows_it() {
    let found = check_within(RACE, 0);
    assert_eq!((rules(&found), found[0].severity()), (vec![Rule::Unproven], Severity::Error));
    let allowed = RACE.replace("{ all: [", "{ allow: [unproven], all: [");
    assert_eq!(rules(&check_within(&allowed, 0)), []);
    assert_eq!(rules(&check(&allowed.replace("after: 3", "after: 1"))), [Rule::InvariantViolated]);
}

fsm! {
    Gate for () {
        initial: Whole,
        endless: true,
        never: [{ all: [{ in: Alarmed }, { in: Open }] }],
        states: [{ name: Whole, parallel: true, transitions: [{ on: Reset, to: Whole }], states: [
            { name: Bell, initial: Quiet, states: [
                { name: Quiet, transitions: [{ on: Spot, when: { in: Shut }, to: Alarmed }] },
                { name: Alarmed, on_enter: [|cx| cx.fsm.raise(GateSignal::Push), { raise: Bolt }] }] },
            { name: Door, initial: Shut, states: [
                { name: Shut, transitions: [{ on: Push, to: Open }, { on: Bolt, when: { in: Alarmed }, to: Bolted }] },
                { name: Open, transitions: [{ after: 5, to: Shut }] },
                { name: Bolted }] },
        ] }],
    }
}

/// It is proved for the signals that the template raises, and the one from Rust gets in before those.
#[test]
fn a_signal_that_rust_raises_is_checked() {
    let mut runtime = Runtime::<()>::new();
    runtime.init("it", Gate::TEMPLATE, &mut ()).unwrap();
    runtime.emit("it", GateSignal::Spot, &mut ()).unwrap();
    assert_stopped(&mut runtime, &mut ());
}
