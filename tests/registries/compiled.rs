//! Compiled machines in a runtime, beside loaded ones.

use fsm_runtime::{Error, fsm};

use crate::game::{Game, LAMP, World, reacting};

fsm! {
    Guard for World {
        entity: u32,
        initial: Calm,
        signals: [Hit { damage: u32 }],
        states: [
            { name: Calm, transitions: [
                { on: Alarm, to: Alert },
                { on: Hit, when: |_, damage| *damage > 5, to: Down,
                  action: |cx, damage| cx.fsm.emit("medic", GuardSignal::Hit { damage: *damage }) },
            ] },
            { name: Alert, on_enter: |cx| cx.fsm.emit("hall", "flip"),
              transitions: [{ after: 10, to: Calm }] },
            { name: Down, final: true },
        ],
    }
}

fsm! {
    Captain for World {
        initial: Done,
        states: [{ name: Done, on_enter: |cx| cx.fsm.init("recruit", Guard::TEMPLATE), final: true }],
    }
}

#[test]
fn compiled_and_loaded_machines_signal_each_other() {
    let mut game = Game::new();
    let guard = game.runtime.init("guard", Guard::TEMPLATE, &mut game.world).unwrap();
    game.init("hall", LAMP).unwrap();
    game.actor("bell", "'emit guard Alarm'");
    game.emit("bell", "go").unwrap();
    assert_eq!(game.runtime.get(guard).unwrap().state(), GuardState::Alert);
    assert_eq!([game.state("guard"), game.state("hall")], ["Alert", "on"]);
}

#[test]
fn a_payload_passes_from_a_compiled_machine_to_a_loaded_one() {
    let mut game = Game::new();
    game.runtime.bindings_mut().command("treat", |cx| {
        if let Some(GuardSignal::Hit { damage }) = cx.fsm.payload() {
            cx.say(format!("healed {damage}"));
        }
    });
    game.store("test:fsm medic", &reacting("on: Hit", "treat"));
    game.init("medic", "test:fsm medic").unwrap();
    let guard = game.runtime.init_as(1, "ai", Guard::TEMPLATE, &mut game.world).unwrap();
    let mut hit = |damage| game.runtime.emit(guard, GuardSignal::Hit { damage }, &mut game.world);
    assert_eq!([hit(5).unwrap(), hit(8).unwrap()], [false, true]);
    assert_eq!(game.heard(), ["healed 8"]);
}

fsm! {
    Crate for World {
        entity: u32,
        signals: [Hit { damage: u32 }],
        initial: Whole,
        states: [{ name: Whole, transitions: [{ on: Hit, when: |_, &damage| damage > 0, to: Broken }] }, { name: Broken, final: true }],
    }
}

#[test]
fn a_signal_that_can_never_be_delivered_is_an_error() {
    let Game { runtime, world } = &mut Game::new();
    let guard = runtime.init_as(1, "ai", Guard::TEMPLATE, world).unwrap();
    for outcome in [
        runtime.emit(guard, "Hit", world),
        runtime.emit(guard, fsm_runtime::NamedSignal::new("Hit").with_payload(9_u32), world),
        runtime.emit((1, "ai"), CrateSignal::Hit { damage: 9 }, world),
    ] {
        assert!(matches!(outcome, Err(fsm_runtime::Error::Undeliverable(_))), "{outcome:?}");
    }
}

#[test]
fn a_hook_that_sends_an_undeliverable_signal_fails() {
    let mut game = Game::new();
    game.runtime.init("box", Crate::TEMPLATE, &mut game.world).unwrap();
    game.actor("trap", r#""emit box Hit""#);
    let outcome = game.emit("trap", "go");
    let failure = game.only_failure().to_string();
    assert!(failure.contains("`Hit` has a payload in `Crate`"), "{outcome:?}: {failure}");
}

#[test]
fn a_loaded_machine_starts_and_calls_compiled_ones_by_address() {
    let mut game = Game::new();
    game.runtime.register_at("test:fsm guard", Guard::TEMPLATE);
    game.actor("gate", "['init a guard', 'init b guard', 'broadcast guard Alarm']");
    game.emit("gate", "go").unwrap();
    let guards = game.runtime.machines_of(Guard::TEMPLATE);
    let states = guards.map(|guard| (guard.name(), guard.state())).collect::<Vec<_>>();
    assert_eq!(states, [("a", "Alert"), ("b", "Alert")]);
}

#[test]
fn a_hook_can_only_start_a_compiled_template_that_is_registered() {
    let mut game = Game::new();
    game.runtime.init("captain", Captain::TEMPLATE, &mut game.world).unwrap();
    assert!(matches!(game.only_failure().error, Error::Unregistered(name) if name == "Guard"));
    game.runtime.register(Guard::TEMPLATE);
    game.runtime.init("captain", Captain::TEMPLATE, &mut game.world).unwrap();
    assert_eq!(game.state("recruit"), "Calm");
}

#[test]
fn a_typed_handle_goes_stale() {
    let mut game = Game::new();
    let old = game.runtime.init("guard", Guard::TEMPLATE, &mut game.world).unwrap();
    game.cancel(old).unwrap();
    let new = game.runtime.init("guard", Guard::TEMPLATE, &mut game.world).unwrap();
    assert!(matches!(game.runtime.get(old), Err(Error::StaleHandle(_))));
    assert_eq!(game.runtime.machine("guard").unwrap().downcast::<Guard>(), Some(new));
    assert_eq!(game.runtime.machine("guard").unwrap().downcast::<Captain>(), None);
}

#[test]
fn a_compiled_machine_starts_in_a_state_and_is_suspended_there() {
    let mut game = Game::new();
    let placed = Guard::setup().in_states([(GuardState::Alert, 8)]);
    let guard = game.runtime.init_as(1, "ai", placed, &mut game.world).unwrap();
    game.tick(1);
    game.runtime.suspend_entity(&1);
    game.tick(50);
    game.runtime.resume_entity(&1);
    assert_eq!(game.runtime.get(guard).unwrap().ticks_in_state(), 9);
    game.tick(1);
    assert_eq!(game.state(guard), "Calm");
}

#[test]
fn a_name_gives_a_typed_handle() {
    let mut game = Game::new();
    let guard = game.runtime.init_as(1, "ai", Guard::TEMPLATE, &mut game.world).unwrap();
    game.init("hall", LAMP).unwrap();
    assert_eq!(game.runtime.handle::<Guard>((1, "ai")).unwrap(), guard);
    let error = game.runtime.handle::<Guard>("hall").unwrap_err();
    assert!(matches!(error, Error::OtherTemplate(_, "Guard")), "{error}");
}
