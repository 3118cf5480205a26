//! The macro works wherever it stands, and whatever is in scope.

mod bare {
    #![no_implicit_prelude]
    #![expect(dead_code, non_camel_case_types, reason = "these only shadow what the macro may use")]

    struct Option;
    struct Result;
    struct Some;
    struct None;
    struct Ok;
    struct Default;
    struct bool;
    struct u64;
    struct str;
    struct f32;
    struct Progress;
    struct Future;
    mod core {}
    mod std {}

    #[cfg(feature = "extras")]
    ::fsm_runtime::fsm! {
        pub(super) Tree for u8 {
            initial: Running,
            endless: true,
            inputs: { "level": |cx| **cx },
            states: [{ name: Running, behavior: { sequence: [
                { utility: [{ score: { input: "level", curve: inverse }, do: { timeout: 1 + 1, do: { wait: |_| 1 } } }] },
                { task: |_| async { 2 }, then: |cx, answer| **cx += answer },
                { plan: [{ gives: Some, do: |cx| **cx += 1 }], facts: [{ name: Some, when: |cx| **cx > 2 }], goals: [Some] },
            ] }, transitions: [{ condition: failure, choose: [{ to: Running }, { internal: true }] }] }],
        }
    }

    ::fsm_runtime::fsm! {
        pub(super) Shadowed for u8 {
            initial: Some,
            error: u8,
            data: u8,
            signals: [Ok(u8)],
            states: [
                { name: Some, data: u8, transitions: [
                    { on: Ok, when: |_, value| *value > 0, to: Error },
                    { after: 1 + 1, when: { chance: 0.5 }, to: State },
                ] },
                { name: Error, on_enter: [|cx| **cx += 1, { raise: Name }],
                  transitions: [{ on: Name, to: Output }] },
                { name: Output, transitions: [{ every: |_| 2, to: ALL }, { on: None, push: State }] },
                { name: State, transitions: [{ becomes: |_| true, pop: true }, { on: None, to: ALL }] },
                { name: ALL, ident: ALL, final: true },
            ],
        }
    }
}

#[test]
fn nothing_is_taken_from_the_prelude_or_the_users_scope() {
    use bare::{Shadowed, ShadowedSignal, ShadowedState};
    let mut count = 0;
    let mut machine = Shadowed::start(&mut count).unwrap();
    assert_eq!(machine.emit(ShadowedSignal::Ok(1), &mut count), Ok(true));
    assert_eq!((machine.state(), count), (ShadowedState::Output, 1));
    assert_eq!(ShadowedState::ALL.name(), "ALL");
}

#[test]
#[cfg(feature = "extras")]
fn a_behavior_takes_nothing_from_them_either() {
    let mut count = 0;
    let mut machine = bare::Tree::start(&mut count);
    (0..2).for_each(|_| machine.tick(&mut count));
    assert_eq!(count, 3);
}

mod engine {
    pub(super) use fsm_runtime as machines;
}

engine::machines::fsm! {
    #[fsm(crate = engine::machines)]
    First for () { initial: A, states: [{ name: A, data: u8, final: true }] }
}

engine::machines::fsm! {
    #[fsm(crate = self::engine::machines)]
    Second for () { initial: B, states: [{ name: B, data: u8, final: true }] }
}

#[test]
fn two_machines_share_a_module_and_a_reexported_runtime() {
    assert_eq!(
        [First::start(&mut ()).state().name(), Second::start(&mut ()).state().name()],
        ["A", "B"]
    );
}

#[test]
fn a_template_can_be_put_together_by_another_macro() {
    macro_rules! ring {
        ($vis:vis $name:ident, $wait:expr, $final:literal, $data:ty, $($from:ident => $to:ident $hook:path),*) => {
            fsm_runtime::fsm! {
                $vis $name for Vec<u8> {
                    initial: Red,
                    endless: $final,
                    data: $data,
                    states: [$({ name: $from, on_exit: $hook, transitions: [{ after: $wait * 2, to: $to }] }),*],
                }
            }
        };
    }
    ring!(Lights, 1 + 2, true, Option<u8>, Red => Green Vec::clear, Green => Red Vec::clear);
    assert_eq!(Lights::start(&mut vec![]).ticks_until_due(), Some(6));
}

#[test]
fn the_users_names_do_not_meet_the_macros() {
    struct Shape(u8);
    struct T0(u8);
    const FSM: u8 = 3;
    fsm_runtime::fsm! {
        Node for Shape {
            initial: A,
            data: T0 = T0(FSM),
            states: [{ name: A, data: T0 = T0(4), final: true,
                       on_enter: |cx| cx.0 = cx.fsm.data.0 + cx.fsm.state.a.0 }],
        }
    }
    let mut shape = Shape(0);
    Node::start(&mut shape);
    assert_eq!(shape.0, 7);
}
