//! An enum of the user's as the signal type.

use std::num::FpCategory;

use fsm_runtime::{Runtime, fsm};

use crate::Log;

#[derive(Debug)]
enum Event<'a> {
    Hit { damage: u32, by: String },
    Say(&'a str),
    HPRestored,
    Sneeze,
    Unheard(#[expect(dead_code)] u8),
}

fsm! {
    Guard for Log {
        signals: Event<'_> [Hit { damage: u32, by: String }, Say(&str)],
        private: [Sneeze],
        initial: Well,
        endless: true,
        states: [
            { name: Well, transitions: [
                { on: Hit, if: "damage > 3", action: |cx, _, by: String| cx.push(by), to: Hurt },
                { on: Say, internal: true, when: |_, word| !word.is_empty(),
                  action: |cx| { cx.fsm.raise(Event::Sneeze); cx.fsm.context.push(format!("{:?}", cx.fsm.signal)) } },
                { on: Sneeze, internal: true, action: |cx| cx.push("sneeze".into()) },
            ] },
            { name: Hurt, transitions: [{ on: HPRestored, to: Well }] },
        ],
    }
}

fsm! {
    Medic for Log {
        signals: Event<'_>,
        initial: Working,
        states: [{ name: Working, transitions: [{ on: HPRestored, to: Done }] }, { name: Done, final: true }],
    }
}

fsm! {
    Sorter for () {
        signals: FpCategory,
        initial: Looking,
        states: [{ name: Looking, transitions: [{ on: nan, to: Found }] }, { name: Found, final: true }],
    }
}

#[test]
fn its_variants_are_the_signals() {
    let (log, word) = (&mut Log::new(), String::from("hi"));
    let mut guard = Guard::start(log);
    assert!(!guard.can(&Event::Unheard(1), log) && !guard.emit(Event::Unheard(1), log));
    assert!(guard.emit(Event::Say(&word), log));
    assert!(!guard.emit(Event::Hit { damage: 3, by: "rat".into() }, log));
    assert!(guard.emit(Event::Hit { damage: 4, by: "ogre".into() }, log));
    assert!(guard.emit_named("HPRestored", log));
    assert_eq!(*log, [r#"Some(Say("hi"))"#, "sneeze", "ogre"]);
}

#[test]
fn it_may_be_of_another_crate() {
    let mut sorter = Sorter::start(&mut ());
    assert_eq!([1.0, f64::NAN].map(|it| sorter.emit(it.classify(), &mut ())), [false, true]);
}

#[test]
fn a_runtime_takes_it_in_the_wrapper_of_any_machine_that_has_it() {
    let (log, mut runtime) = (&mut Log::new(), Runtime::<_>::new());
    let guard = runtime.init("guard", Guard::TEMPLATE, log).unwrap();
    runtime.init("medic", Medic::TEMPLATE, log).unwrap();
    assert!(!runtime.emit(guard, GuardSignal(Event::Unheard(1)), log).unwrap());
    assert!(
        runtime.emit(guard, GuardSignal(Event::Hit { damage: 9, by: "ogre".into() }), log).unwrap()
    );
    for name in ["guard", "medic"] {
        assert!(runtime.emit(name, GuardSignal(Event::HPRestored), log).unwrap());
    }
    assert_eq!(*log, ["ogre"]);
}
