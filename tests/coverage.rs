//! Counting the transitions that fire, and the paths that fire them all.

use std::collections::HashSet;
use std::thread;

use fsm_runtime::template::build::{State, Template, Transition};
use fsm_runtime::template::prove::{Budget, Step, paths};
use fsm_runtime::template::{Rule, Value, snbt};
use fsm_runtime::{Bindings, Coverage, LoadedTemplate, Runtime, fsm};

const NAP: u32 = 4;

fsm! {
    Guard for bool {
        initial: Idle,
        endless: true,
        signals: [Hit { damage: u32 }],
        data: u32,
        states: [
            { name: Idle, transitions: [{ on: Noise, to: Alert }, { on: Hit, to: Hurt }] },
            { name: Alert, transitions: [{ after: 3, when: |calm| **calm, to: Idle }] },
            { name: Hurt, data: u32 = |_, damage| *damage, transitions: [{ after: NAP, to: Idle }] },
        ],
    }
}

mod other {
    fsm_runtime::fsm! {
        pub(crate) Guard for bool {
            initial: Idle,
            states: [
                { name: Idle, transitions: [{ on: Noise, to: Gone }] },
                { name: Gone, final: true },
            ],
        }
    }
}

const LAMP: &str = "{ initial: off, endless: true, states: [
{ name: off, transitions: [{ on: flip, to: on }] },
{ name: on, transitions: [{ after: 2, to: off }] }] }";

const GAME: &str = "{ initial: play, transitions: [{ on: quit, to: over }], states: [
    { name: play, parallel: true, on_enter: { raise: ready },
      transitions: [{ on: pause, push: menu }, { on: ready, internal: true }], states: [
        { name: legs, initial: still, states: [
            { name: still, transitions: [{ when: 'is near', to: running }] },
            { name: running, transitions: [{ after: 30, when: { not: 'is near' }, to: still }] }] },
        { name: arms, initial: down, states: [
            { name: down, transitions: [{ on: swing, when: { in: running }, to: up }] },
            { name: up, transitions: [{ becomes: tired, to: down }, { every: 5, internal: true }] }] }] },
    { name: menu, transitions: [{ on: pause, pop: true }] },
    { name: over, final: true }] }";

fn parse(text: &str) -> Value {
    snbt::parse("a.snbt", text).unwrap()
}

fn counts(coverage: &Coverage) -> Vec<u64> {
    coverage.counts().map(|(_, count)| count).collect()
}

#[test]
fn a_compiled_machines_report_quotes_its_rust() {
    let coverage = Coverage::of(Guard::TEMPLATE);
    Guard::start(&mut true).observed(coverage.observer()).emit(GuardSignal::Noise, &mut true);
    let wanted = "\
1 of 4 transitions fired; these never did:
  Idle -> Hurt: Hit (Guard, at states[0].transitions[1].on)
  Alert -> Idle: after 3 [|calm| **calm] (Guard, at states[1].transitions[0].after)
  Hurt -> Idle: after NAP (Guard, at states[2].transitions[0].after)";
    assert_eq!(coverage.to_string(), wanted);
    assert!(!coverage.is_complete());
}

#[test]
fn a_loaded_machines_report_has_lines() {
    let coverage = Coverage::new(&parse(LAMP)).unwrap();
    let template = LoadedTemplate::new(&parse(LAMP), &Bindings::<()>::new()).unwrap();
    let mut lamp = template.start(&mut ()).unwrap();
    lamp.set_observer(coverage.observer());
    lamp.emit("flip", &mut ()).unwrap();
    assert!(
        coverage.to_string().ends_with("did:\n  on -> off: after 2 (a.snbt:3:36)"),
        "{coverage}"
    );
    (0..2).for_each(|_| lamp.tick(&mut ()).unwrap());
    assert_eq!(coverage.to_string(), "2 of 2 transitions fired");
}

#[test]
fn a_built_template_is_placed_by_paths() {
    let state = State::new("a").transition(Transition::on("go").to("a"));
    let coverage = Coverage::new(&Template::new("a").state(state).into()).unwrap();
    assert!(coverage.to_string().ends_with("at states[0].transitions[0].on)"), "{coverage}");
}

#[test]
fn a_broken_template_has_none() {
    let problems = Coverage::new(&parse("{ initial: a, states: [{ name: b }] }")).unwrap_err();
    assert!(problems.iter().any(|it| it.rule == Rule::UnknownInitial));
}

#[test]
fn threads_share_the_counts() {
    let coverage = Coverage::of(Guard::TEMPLATE);
    let alarm = || {
        Guard::start(&mut true).observed(coverage.observer()).emit(GuardSignal::Noise, &mut true)
    };
    thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(alarm)));
    assert_eq!(counts(&coverage), [4, 0, 0, 0]);
}

#[test]
fn another_type_of_the_same_name_does_not_count() {
    let (coverage, mut runtime) = (Coverage::of(Guard::TEMPLATE), Runtime::<bool>::new());
    runtime.set_observer(coverage.runtime_observer());
    runtime.set_template("a:fsm lamp", parse(LAMP)).unwrap();
    runtime.init("ours", Guard::TEMPLATE, &mut true).unwrap();
    runtime.init("theirs", other::Guard::TEMPLATE, &mut true).unwrap();
    runtime.init("lamp", "a:fsm lamp", &mut true).unwrap();
    for (name, signal) in [("ours", "Noise"), ("theirs", "Noise"), ("lamp", "flip")] {
        assert!(runtime.emit(name, signal, &mut true).unwrap());
    }
    (0..3).for_each(|_| runtime.tick(&mut true).unwrap());
    assert_eq!(counts(&coverage), [1, 0, 1, 0]);
}

#[test]
fn another_version_at_the_same_address_does_not_count() {
    let (coverage, mut runtime) = (Coverage::new(&parse(LAMP)).unwrap(), Runtime::<()>::new());
    runtime.set_observer(coverage.runtime_observer());
    for (name, text) in [("old", LAMP), ("new", &LAMP.replace('2', "1")), ("undone", LAMP)] {
        runtime.set_template("a:fsm lamp", parse(text)).unwrap();
        runtime.init(name, "a:fsm lamp", &mut ()).unwrap();
        runtime.emit(name, "flip", &mut ()).unwrap();
    }
    runtime.tick(&mut ()).unwrap();
    assert_eq!(counts(&coverage), [2, 0]);
}

fn play(template: &Value, steps: &[Step], coverage: &Coverage) {
    let (mut bindings, passing) = (Bindings::<HashSet<String>>::new(), &mut HashSet::new());
    bindings.other_predicates(|passing, text| passing.contains(text));
    let mut runtime = Runtime::with_bindings(bindings);
    runtime.set_observer(coverage.runtime_observer());
    runtime.set_template("a:fsm game", template.clone()).unwrap();
    runtime.init("game", "a:fsm game", passing).unwrap();
    for step in steps {
        match step {
            Step::Set(text) => _ = passing.insert(text.clone()),
            Step::Unset(text) => _ = passing.remove(text),
            Step::Emit(signal) => _ = runtime.emit("game", signal.as_str(), passing).unwrap(),
            Step::Tick(count) => (0..*count).for_each(|_| runtime.tick(passing).unwrap()),
            _ => unreachable!(),
        }
    }
}

#[test]
fn playing_the_paths_covers_a_loaded_template() {
    let template = parse(GAME);
    let coverage = Coverage::new(&template).unwrap();
    for path in paths(&template, Budget::default()).unwrap().paths {
        let before = counts(&coverage);
        play(&template, &path.trace.steps, &coverage);
        assert!(path.covers.iter().all(|&it| counts(&coverage)[it] > before[it]), "{path:?}");
    }
    assert!(coverage.is_complete(), "{coverage}");
}

#[test]
fn playing_the_paths_covers_a_compiled_template() {
    let coverage = Coverage::of(Guard::TEMPLATE);
    for path in paths(&Guard::TEMPLATE.to_sketch(), Budget::default()).unwrap().paths {
        let (mut guard, calm) = (Guard::start(&mut false), &mut false);
        let mut guard = guard.observed(coverage.observer());
        for step in &path.trace.steps {
            match step {
                Step::Set(_) | Step::Unset(_) => *calm = matches!(step, Step::Set(_)),
                Step::Emit(hit) if hit == "Hit" => {
                    _ = guard.emit(GuardSignal::Hit { damage: 1 }, calm);
                }
                Step::Emit(signal) => _ = guard.emit_named(signal, calm),
                Step::Tick(count) => (0..*count).for_each(|_| guard.tick(calm)),
                _ => unreachable!(),
            }
        }
        // The explorer does not know how long a delay in Rust is.
        if path.trace.caveat.is_some() {
            (0..NAP).for_each(|_| guard.tick(calm));
        }
    }
    assert!(coverage.is_complete(), "{coverage}");
}
