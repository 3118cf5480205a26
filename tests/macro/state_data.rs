//! The lifetime of a state's data.

use std::rc::Rc;

use fsm_runtime::{PlaceError, fsm};

use crate::Log;

fsm! {
    Hunter for Log {
        initial: Idle,
        endless: true,
        signals: [Spot(Rc<str>)],
        data: Option<Rc<str>>,
        states: [
            { name: Idle, transitions: [{ on: Spot, to: OnTheHunt }] },
            { name: OnTheHunt, initial: Chase, data: Rc<str> = |_, prey| Rc::clone(prey),
              transitions: [
                  { on: Pause, push: Menu },
                  { on: Lose, to: Idle },
                  { on: Catch, to: Idle,
                    action: |cx| *cx.fsm.data = Some(Rc::clone(cx.fsm.state.on_the_hunt)) },
              ],
              states: [{ name: Chase, data: u32, on_tick: |cx| {
                  *cx.fsm.state.chase += 1;
                  let line = format!("{} {}", cx.fsm.state.on_the_hunt, cx.fsm.state.chase);
                  cx.push(line);
              }, transitions: [{ on: Trip, to: Chase }] }] },
            { name: Menu, transitions: [{ on: Back, pop: true }, { on: Quit, to: Idle }] },
        ],
    }
}

fn hunt(script: &[&str]) -> (Hunter, Rc<str>, Log) {
    let (mut log, prey) = (Log::new(), Rc::from("deer"));
    let mut hunter = Hunter::start(&mut log);
    hunter.emit(HunterSignal::Spot(Rc::clone(&prey)), &mut log);
    for &step in script {
        match step {
            "tick" => hunter.tick(&mut log),
            "cancel" => assert!(hunter.cancel(&mut log)),
            signal => assert!(hunter.emit_named(signal, &mut log)),
        }
    }
    (hunter, prey, log)
}

#[test]
fn it_is_built_on_each_entry_and_seen_by_descendants() {
    assert_eq!(hunt(&["tick", "tick", "Trip", "tick"]).2, ["deer 1", "deer 2", "deer 1"]);
}

#[test]
fn it_is_kept_while_paused() {
    assert_eq!(hunt(&["tick", "Pause", "tick", "Back", "tick"]).2, ["deer 1", "deer 2"]);
    assert_eq!(hunt(&["tick", "Pause"]).0.state_data().chase, Some(1));
}

#[test]
fn the_leaving_action_can_hand_it_on() {
    let (hunter, prey, _) = hunt(&["Catch"]);
    assert_eq!(hunter.data(), &Some(prey));
    assert_eq!(hunter.state_data(), &HunterStateData::default());
}

#[test]
fn every_way_out_drops_it() {
    for script in [&["Lose"][..], &["cancel"], &["Pause", "Quit"], &["Pause", "cancel"]] {
        let (_hunter, prey, _) = hunt(script);
        assert_eq!(Rc::strong_count(&prey), 1, "{script:?}");
    }
}

#[test]
fn starting_in_a_state_needs_the_data_that_only_a_signal_builds() {
    let (log, states) = (&mut Log::new(), [(HunterState::Chase, 0)]);
    assert_eq!(
        Hunter::start_in(&states, log),
        Err(PlaceError::MissingData(HunterState::OnTheHunt))
    );
    let data = HunterStateData { on_the_hunt: Some("fox".into()), chase: None };
    Hunter::setup().in_states(states).state_data(data).start(log).unwrap().tick(log);
    assert_eq!(*log, ["fox 1"]);
}

#[test]
fn states_whose_fields_would_have_one_name_get_one_each() {
    fsm! {
        Twins for () {
            initial: "a b",
            states: [
                { name: "a b", data: u8 = 1, transitions: [{ after: 1, to: "ab" }] },
                { name: "ab", data: u8 = 2, transitions: [{ after: 1, to: Type }] },
                { name: Type, data: u8 = 3, final: true },
            ],
        }
    }
    let mut twins = Twins::start(&mut ());
    twins.tick(&mut ());
    assert_eq!(twins.state_data(), &TwinsStateData { ab: None, ab_: Some(2), type_: None });
}
