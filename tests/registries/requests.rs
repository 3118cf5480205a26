//! What hooks ask of the registries, and when it is done.

use fsm_runtime::{CHAIN_LIMIT, Error, Fault};

use crate::game::{Game, LAMP, reacting};

#[test]
fn requests_wait_for_the_step_and_are_served_in_order() {
    let mut game = Game::new();
    game.actor("a", "['emit b go', 'emit c go', 'say a']");
    game.actor("b", "['emit d go', 'say b']");
    game.actor("c", "'say c'");
    game.actor("d", "'say d'");
    game.emit("a", "go").unwrap();
    assert_eq!(game.heard(), ["a", "b", "c", "d"]);
}

#[test]
fn a_hook_can_init_emit_broadcast_cancel_and_remove() {
    let mut game = Game::new();
    game.init_as(7, "lamp", LAMP).unwrap();
    let action = "['remove 7', 'init x lamp', 'init y lamp', 'emit x flip', 'cancel x', \
        'broadcast lamp flip']";
    game.actor("boss", action);
    game.emit("boss", "go").unwrap();
    assert_eq!(
        game.heard(),
        ["7: off", "off", "off", "leaving", "on", "cancelled", "leaving", "on"]
    );
    assert_eq!(game.runtime.machines_of(LAMP).map(|lamp| lamp.name()).collect::<Vec<_>>(), ["y"]);
}

#[test]
fn a_machine_that_a_hook_cancels_still_steps_in_that_tick() {
    let mut game = Game::new();
    for (name, other) in [("a", "b"), ("b", "a")] {
        let (uses, action) =
            (format!("test:fsm {name}"), format!("['cancel {other}', 'say {name}']"));
        game.store(&uses, &reacting("every: 1", &action));
        game.init(name, &uses).unwrap();
    }
    game.tick(1);
    assert_eq!(game.heard(), ["a", "b"]);
    assert!(game.runtime.is_empty());
}

#[test]
fn a_state_entered_by_a_request_in_a_tick_gets_its_full_delay() {
    let mut game = Game::new();
    game.store("test:fsm timer", &reacting("after: 1", "['init hall lamp', 'emit hall flip']"));
    game.init("timer", "test:fsm timer").unwrap();
    game.tick(3);
    assert_eq!(game.state("hall"), "on");
    game.tick(1);
    assert!(!game.runtime.contains("hall"));
}

#[test]
fn a_local_request_is_about_the_machines_own_entity() {
    let mut game = Game::new();
    game.actor("switch", "'emit local lamp flip'");
    game.init_as(2, "switch", "test:fsm switch").unwrap();
    (1..=2).for_each(|entity| game.init_as(entity, "lamp", LAMP).unwrap());
    game.emit((2, "switch"), "go").unwrap();
    assert_eq!([game.state((1, "lamp")), game.state((2, "lamp"))], ["off", "on"]);

    game.emit("switch", "go").unwrap();
    assert!(matches!(game.only_failure().error, Error::NoEntity));
}

#[test]
fn a_failed_request_is_reported_and_the_rest_are_served() {
    let mut game = Game::new();
    game.actor("a", "['emit nobody go', 'init hall lamp']");
    game.tick(2);
    assert!(game.emit("a", "go").unwrap());
    let expected = "tick 2, global machine `a`: there is no global machine `nobody`";
    assert_eq!(game.only_failure().to_string(), expected);
    assert_eq!(game.state("hall"), "off");
}

#[test]
fn a_tick_returns_each_failure_once() {
    let mut game = Game::new();
    game.store("test:fsm lost", &reacting("after: 1", "'cancel nobody'"));
    game.init_as(4, "ai", "test:fsm lost").unwrap();
    let failures = game.runtime.tick(&mut game.world).unwrap_err();
    let expected = "tick 1, machine `ai` of entity 4: there is no global machine `nobody`";
    assert_eq!(failures.to_string(), expected);
    game.tick(1);
}

#[test]
fn an_endless_chain_is_cut_at_the_stated_depth() {
    let mut game = Game::new();
    game.actor("echo", "['say again', 'emit echo go']");
    game.emit("echo", "go").unwrap();
    assert_eq!(game.heard().len(), 1 + CHAIN_LIMIT as usize);
    assert!(matches!(game.only_failure().error, Error::EndlessRequests { depth: CHAIN_LIMIT, .. }));
    game.tick(1);
    assert_eq!((game.heard().len(), game.state("echo")), (0, "a"));
}

#[test]
fn a_chain_that_branches_is_cut_sooner() {
    let mut game = Game::new();
    game.actor("echo", &format!("[{}]", ["'emit echo go'"; 16].join(", ")));
    game.emit("echo", "go").unwrap();
    assert!(matches!(game.only_failure().error, Error::EndlessRequests { depth: 3, .. }));
}

#[test]
fn a_fault_stops_only_its_own_machine() {
    let mut game = Game::new();
    game.init("hall", LAMP).unwrap();
    game.actor("loop", "{ raise: go }");
    game.emit("loop", "go").unwrap();
    assert!(matches!(game.only_failure().error, Error::Fault { fault: Fault::StepLimit, .. }));
    assert_eq!(game.runtime.machines().map(|machine| machine.name()).collect::<Vec<_>>(), ["hall"]);
}

#[test]
fn the_order_of_service_depends_only_on_the_calls() {
    let story = || {
        let mut game = Game::new();
        game.store("test:fsm beat", &reacting("every: 2", "'say beat'"));
        (0..100).for_each(|entity| game.init_as(entity, "ai", "test:fsm beat").unwrap());
        (0..100).step_by(3).for_each(|entity| _ = game.runtime.remove_entity(&entity));
        (100..120).for_each(|entity| game.init_as(entity, "ai", "test:fsm beat").unwrap());
        game.tick(4);
        game.heard()
    };
    assert_eq!(story().len(), 2 * 86);
    assert_eq!(story(), story());
}

#[test]
fn an_optional_signal_may_find_nobody() {
    let mut game = Game::new();
    game.runtime.bindings_mut().command("offer", |cx| cx.fsm.emit_if_running("lamp", "flip"));
    game.actor("switch", "offer");
    game.emit("switch", "go").unwrap();
    assert!(game.runtime.take_failures().is_empty());
    game.init("lamp", LAMP).unwrap();
    game.emit("switch", "go").unwrap();
    assert_eq!(game.state("lamp"), "on");
}
