//! Signals that carry values.

use fsm_runtime::fsm;

use crate::Log;

/// Has no traits at all.
struct Key(u32);

fsm! {
    Chest for Log {
        initial: Locked,
        signals: [Unlock(Key, &'static str), Hit { damage: u32, by: String }],
        states: [
            { name: Locked, transitions: [
                { on: Unlock, when: |_, key| key.0 == 7, to: Open,
                  action: |cx, key, who| cx.push(format!("{who} used {}", key.0)) },
                { on: Hit, when: |_, &damage| damage >= 10, to: Open,
                  action: |log: &mut Log, _, by: &str| log.push(format!("smashed by {by}")) },
                { on: Knock, internal: true, action: || {} },
            ] },
            { name: Open, final: true, on_enter: |cx| {
                let cause = cx.fsm.signal.map_or("nothing", ChestSignal::name);
                cx.push(format!("opened by {cause}"));
            } },
        ],
    }
}

#[test]
fn a_tuple_payload_reaches_the_guard_and_the_action() {
    let log = &mut Log::new();
    let mut chest = Chest::start(log);
    assert!(!chest.emit(ChestSignal::Unlock(Key(1), "Al"), log));
    assert!(chest.emit(ChestSignal::Unlock(Key(7), "Bo"), log));
    assert_eq!(*log, ["Bo used 7", "opened by Unlock"]);
}

#[test]
fn parameters_may_be_patterns_and_have_types() {
    let log = &mut Log::new();
    let mut chest = Chest::start(log);
    assert!(!chest.emit(ChestSignal::Hit { damage: 9, by: "rat".into() }, log));
    assert!(chest.emit(ChestSignal::Hit { damage: 10, by: "ogre".into() }, log));
    assert_eq!(*log, ["smashed by ogre", "opened by Hit"]);
}

#[test]
fn only_a_signal_without_a_payload_is_taken_by_name() {
    let log = &mut Log::new();
    let mut chest = Chest::start(log);
    let taken = ["Hit", "Knock", "knock"].map(|name| chest.emit_named(name, log));
    assert_eq!(taken, [false, true, false]);
}

#[test]
fn a_signal_is_debug_whatever_its_payload() {
    assert_eq!(format!("{:?}", ChestSignal::Unlock(Key(1), "Al")), "Unlock");
}
