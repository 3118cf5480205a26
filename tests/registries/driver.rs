//! Machines in a scheduler of one's own.

use fsm_runtime::drive::{Crossing, Crossings, Driver, Input, Refusal};
use fsm_runtime::{Bindings, Fault, LoadedTemplate, Orphans, Reload, Undeliverable, fsm};

use crate::game::parse;

fsm! {
    Mob for Vec<u32> {
        entity: u32,
        signals: [Hit(u32)],
        initial: Up,
        endless: true,
        allow: [signal-loop],
        states: [
            { name: Up, on_enter: |cx| { let id = cx.fsm.entity(); cx.extend(id) }, transitions: [
                { on: Hit, when: |_, &damage| damage > 0, to: Down },
                { on: Echo, internal: true, action: { raise: Echo } },
            ] },
            { name: Down, transitions: [{ after: 3, to: Up }] },
        ],
    }
}

#[test]
fn the_first_call_starts_it_with_its_entity() {
    let (mut mob, log) = (Driver::compiled(Mob::setup(), 0), &mut Vec::new());
    assert!(!mob.has_started());
    assert!(mob.emit(MobSignal::Hit(1), log, &7).unwrap());
    assert_eq!(
        (mob.view().state(), mob.view().ticks_until_due(), &log[..]),
        (MobState::Down, Some(3), &[7][..])
    );
}

#[test]
fn only_the_ticks_that_matter_are_due() {
    let mut mob =
        Driver::from_compiled(Mob::start_in(&[(MobState::Down, 0)], &mut Vec::new()).unwrap());
    assert_eq!([(); 3].map(|()| mob.count_tick()), [false, false, true]);
    let crossings = &mut Crossings::default();
    mob.call_observed::<Vec<u32>, u32>(
        Input::Tick,
        &mut Vec::new(),
        &1,
        None,
        crossings,
        |_, _, _| {},
    );
    let [Crossing::Exit(left), Crossing::Entry(entered)] = crossings.list[..] else { panic!() };
    assert_eq!(
        [left, entered].map(|id| mob.view().state_by_id(id)),
        [MobState::Down, MobState::Up]
    );
    assert!(!mob.count_tick());
}

#[test]
fn a_fault_and_an_undeliverable_signal_are_errors() {
    let (mut mob, log) = (Driver::compiled(Mob::setup(), 0), &mut Vec::new());
    assert!(mob.emit("Hit", log, &1).unwrap_err().downcast_ref::<Undeliverable>().is_some());
    assert_eq!(mob.emit("Echo", log, &1).unwrap_err().downcast(), Some(Fault::StepLimit));
    assert!(!mob.emit("Echo", log, &1).unwrap());
}

#[test]
fn a_loaded_machine_moves_to_a_new_version_with_its_time() {
    let load = |name: &str, delay: u32| {
        let text = format!(
            "{{ initial: {name}, endless: true, states: [{{ name: {name}, transitions: [{{ after: {delay}, to: {name} }}] }}] }}"
        );
        LoadedTemplate::new(&parse(&text), &Bindings::<()>::new()).unwrap()
    };
    let (mut lamp, reload) = (Driver::loaded(&load("on", 9), 0), &Reload::new(Orphans::Refuse));
    (0..4).for_each(|_| lamp.tick(&mut (), &()).unwrap());
    assert_eq!(lamp.reload(&load("lit", 9), reload, 0), Err(Refusal::Orphaned("on".into())));
    let entered = lamp.reload(&load("on", 6), reload, 0).unwrap().unwrap();
    lamp.call::<(), ()>(Input::<&str>::Placed(&entered), &mut (), &());
    (0..3).for_each(|_| lamp.tick(&mut (), &()).unwrap());
    assert_eq!(lamp.view().ticks_in("on"), Some(1));
}

#[test]
fn a_start_comes_first_and_once() {
    let (mut mob, log) = (Driver::compiled(Mob::setup(), 0), &mut Vec::new());
    let errors = [Input::<&str>::Tick, Input::Start, Input::Start]
        .map(|input| mob.call::<Vec<u32>, _>(input, log, &7).error.map(|error| error.to_string()));
    let [Some(early), None, Some(again)] = errors else { panic!("{errors:?}") };
    assert!(early.contains("has not started") && again.contains("already started"));
    assert_eq!(log, &[7]);
}

fsm! {
    Coin for () {
        initial: Up,
        states: [{ name: Up, transitions: [{ when: { chance: 0.5 }, to: Down }] }, { name: Down, final: true }],
    }
}

#[test]
fn each_draws_from_its_own_seed_in_both_engines() {
    let text = "{ initial: Up, states: [
        { name: Up, transitions: [{ when: { chance: 0.5 }, to: Down }] }, { name: Down, final: true }] }";
    let template = LoadedTemplate::new(&parse(text), &Bindings::<()>::new()).unwrap();
    let fallen = (0..200).filter(|&seed| {
        let (mut compiled, mut loaded) =
            (Driver::compiled(Coin::setup(), seed), Driver::loaded(&template, seed));
        compiled.tick(&mut (), &()).unwrap();
        loaded.tick(&mut (), &()).unwrap();
        assert_eq!(compiled.view().by_name().state(), loaded.view().state());
        loaded.view().state() == "Down"
    });
    assert!((70..130).contains(&fallen.count()));
}
