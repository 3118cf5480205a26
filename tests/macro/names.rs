//! From the template's names to variants.

use fsm_runtime::{State, fsm};

fsm! {
    Odd for () {
        initial: "1",
        allow: [unreachable-state],
        states: [
            { name: "1", transitions: [{ on: "turn_on", to: "self" }, { on: fn, to: "true" }] },
            { name: "self", final: true },
            { name: "true", final: true },
            { name: "Patrol Area", final: true },
            { name: bs.entity, final: true },
            { name: "état", final: true },
            { name: "`{}`\n", final: true },
            { name: "patrol_area", ident: Other, final: true },
        ],
    }
}

#[test]
fn variants_are_upper_camel_case_and_keep_their_names() {
    let variants: Vec<_> = OddState::ALL.iter().map(|state| format!("{state:?}")).collect();
    assert_eq!(
        variants,
        ["_1", "Self_", "True", "PatrolArea", "BsEntity", "État", "Unnamed", "Other"]
    );
    assert_eq!(OddState::PatrolArea.to_string(), "Patrol Area");
    assert_eq!([OddSignal::TurnOn.name(), OddSignal::Fn.name()], ["turn_on", "fn"]);
    assert_eq!(Odd::start(&mut ()).state().name(), "1");
}

#[test]
fn the_machine_may_have_a_raw_name() {
    fsm! { r#Raw for () { initial: r#loop, states: [{ name: r#loop, final: true }] } }
    assert_eq!(Raw::start(&mut ()).state(), RawState::Loop);
    assert_eq!(<Raw as fsm_runtime::Machine>::NAME, "Raw");
}
