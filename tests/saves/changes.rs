//! Saves that are opened after their templates have changed.

use fsm_runtime::save::{MachineSnapshot, Problem, Save, SaveError};
use fsm_runtime::{Bindings, Error, LoadedMachine, LoadedTemplate, fsm};

use crate::game::{
    ADDRESSES, Courier, LAMP, Lamp, SENTRY, Sentry, bare_game, mob, new_game, parse, run,
};
use crate::scene::scene;

fn template(states: &str) -> LoadedTemplate<()> {
    let text = format!("{{ initial: a, endless: true, states: [{states}] }}");
    LoadedTemplate::new(&parse(&text), &Bindings::new()).unwrap()
}

/// A machine that has been in `c`, inside `b`, for three ticks.
fn old() -> MachineSnapshot {
    let template = template(
        "{ name: a, transitions: [{ on: go, to: b }] },
         { name: b, initial: c, states: [{ name: c, transitions: [{ after: 10, to: a }] }] }",
    );
    template.start_in([("c", 3)], &mut ()).unwrap().snapshot("test:fsm old").unwrap()
}

fn opened(states: &str) -> Result<LoadedMachine<()>, SaveError> {
    template(&format!("{states}, {{ name: a, transitions: [{{ on: go, to: b }}] }}"))
        .restore(&old())
}

#[test]
fn states_may_be_added_reordered_and_moved() {
    let c = "{ name: c, transitions: [{ after: 10, to: a }] }";
    let d = "{ name: d, transitions: [{ on: go, to: c }] }";
    for states in [
        format!("{{ name: b, initial: d, states: [{d}, {c}] }}"),
        format!("{c}, {{ name: b, initial: d, states: [{d}] }}"),
        format!(
            "{{ name: b, initial: e, states: [{{ name: e, initial: d, states: [{d}, {c}] }}] }}"
        ),
        format!(
            "{{ name: b, initial: d, states: [{d}] }}, {{ name: e, initial: c, states: [{c}] }}"
        ),
    ] {
        let machine = opened(&states).unwrap();
        assert_eq!((machine.state(), machine.ticks_until_due()), ("c", Some(7)), "{states}");
    }
}

#[test]
fn a_new_child_or_region_is_entered_by_default() {
    let machine = opened(
        "{ name: b, parallel: true, transitions: [{ on: go, to: a }], states: [
            { name: c, initial: child, states: [{ name: child }] },
            { name: region, initial: other, states: [{ name: other }] },
        ] }",
    );
    let machine = machine.unwrap();
    assert_eq!(machine.leaves().collect::<Vec<_>>(), ["child", "other"]);
    assert_eq!((machine.ticks_in("c"), machine.ticks_in("child")), (Some(3), Some(0)));
}

#[test]
fn a_state_that_is_gone_or_now_ends_the_machine_is_named() {
    let b = "{ name: b, transitions: [{ on: go, to: a }] }";
    assert_eq!(
        opened(b).unwrap_err().to_string(),
        "template `test:fsm old`: no state is named `c`; rename or drop it in a `Migration`"
    );
    assert_eq!(
        opened(&format!("{b}, {{ name: c, final: true }}")).unwrap_err().to_string(),
        "template `test:fsm old`: it is running in `c`, which ends it"
    );
}

#[test]
fn an_unknown_template_is_named() {
    let mut game = new_game();
    game.remove_template(ADDRESSES[1]).unwrap();
    let Err(Error::Save(error)) = game.restore(&scene().snapshot().unwrap()) else { panic!() };
    assert_eq!(
        (error.problem(), error.template()),
        (&Problem::UnknownTemplate, Some(ADDRESSES[1]))
    );
}

#[test]
fn a_save_moves_between_the_engines() {
    let (mut game, mut swapped) = (scene(), bare_game());
    swapped.set_template(ADDRESSES[2], parse(LAMP)).unwrap();
    swapped.set_template(ADDRESSES[3], parse(SENTRY)).unwrap();
    swapped.register_at(ADDRESSES[0], Lamp::TEMPLATE);
    swapped.register_at(ADDRESSES[1], Sentry::TEMPLATE);
    swapped.register(Courier::TEMPLATE);
    swapped.restore(&game.snapshot().unwrap()).unwrap();
    assert!(swapped.machine((mob(2), "ai")).unwrap().downcast::<Sentry>().is_some());
    assert!(swapped.machine((mob(1), "ai")).unwrap().downcast::<Sentry>().is_none());
    assert_eq!(swapped.resume_entity(&mob(2)), game.resume_entity(&mob(2)));
    assert_eq!(run(&mut swapped, 80), run(&mut game, 80));
    assert_eq!(swapped.snapshot().unwrap(), game.snapshot().unwrap());
}

fsm! {
    Richer for () {
        data: u8 = 4,
        initial: "b",
        endless: true,
        states: [{ name: "b", data: u8, initial: "c", states: [
            { name: "c", data: u8 = 6, transitions: [{ after: |_| 50_u8, to: "c" }] },
        ] }],
    }
}

fsm! {
    Needy for () {
        initial: "b",
        endless: true,
        states: [{ name: "b", initial: "c", states: [
            { name: "c", data: u8 = |_| 6, transitions: [{ after: 1, to: "c" }] },
        ] }],
    }
}

#[test]
fn new_data_is_its_default_and_a_new_computed_delay_is_computed() {
    let mut machine = Richer::restore(&old()).unwrap();
    let states = machine.state_data();
    assert_eq!((*machine.data(), states.b, states.c), (4, Some(0), Some(6)));
    machine.tick(&mut ());
    assert_eq!((machine.ticks_in_state(), machine.ticks_until_due()), (4, Some(46)));
}

#[test]
fn data_is_neither_made_up_nor_lost() {
    let error = Needy::restore(&old()).unwrap_err();
    assert_eq!(error.problem(), &Problem::MissingData(Some("c".into())));
    let error = Needy::restore(&Richer::start(&mut ()).snapshot().unwrap()).unwrap_err();
    assert_eq!(error.problem(), &Problem::UnwantedData(None));
}
