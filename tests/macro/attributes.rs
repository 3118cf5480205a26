//! Attributes reach the generated types.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};

fsm! {
    /// A door.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    #[fsm(state(derive(Default), repr(u16)), signal(serde(tag = "kind")), machine(repr(align(32))))]
    Door for () {
        initial: FirmlyShut,
        signals: [#[serde(rename = "shove")] Push { #[serde(rename = "n")] newtons: u8 }],
        states: [
            #[default]
            { name: FirmlyShut, transitions: [{ on: Push, to: Open }] },
            /// Anyone may pass.
            #[serde(rename = "ajar")]
            { name: Open, final: true },
        ],
    }
}

#[test]
fn derives_and_their_attributes_reach_both_enums() {
    let states = serde_json::to_string(&[DoorState::FirmlyShut, DoorState::Open]).unwrap();
    assert_eq!(states, r#"["firmly_shut","ajar"]"#);
    let signal: DoorSignal = serde_json::from_str(r#"{ "kind": "shove", "n": 3 }"#).unwrap();
    assert_eq!(format!("{:?}", signal.clone()), "Push { newtons: 3 }");
    assert!(Door::start(&mut ()).emit(signal, &mut ()));
}

#[test]
fn an_attribute_can_be_aimed_at_one_type() {
    assert_eq!(DoorState::default(), DoorState::FirmlyShut);
    assert_eq!((size_of::<DoorState>(), align_of::<Door>()), (2, 32));
}

#[test]
fn cfg_removes_the_whole_machine() {
    fsm! { #[cfg(false)] Twin for Missing { initial: A, states: [{ name: A, final: true }] } }
    fsm! { #[cfg(true)] Twin for () { initial: B, states: [{ name: B, final: true }] } }
    assert_eq!(Twin::start(&mut ()).state(), TwinState::B);
}

#[test]
fn a_conditional_derive_may_repeat_a_built_in_one() {
    fsm! {
        #[cfg_attr(test, derive(Debug, Hash, Serialize), serde(rename_all = "lowercase"))]
        #[fsm(machine(derive(Clone, Debug)))]
        Lamp for () { initial: Lit, states: [{ name: Lit, final: true }] }
    }
    assert_eq!(serde_json::to_string(&Lamp::start(&mut ()).clone().state()).unwrap(), r#""lit""#);
}

#[test]
fn doc_comments_may_stand_on_keys_and_transitions() {
    fsm! {
        Game for () {
            /// It never ends.
            endless: true,
            initial: Play,
            states: [
                { name: Play, transitions: [
                    /// This has a name, but is no state.
                    { name: pausing, on: Pause, push: Menu },
                ] },
                { name: Menu, transitions: [{ on: Back, pop: true }] },
            ],
        }
    }
    assert!(Game::start(&mut ()).emit(GameSignal::Pause, &mut ()));
}
