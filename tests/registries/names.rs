//! `init`, `emit` and `cancel`, by name and by handle.

use fsm_runtime::{Error, MachineName};

use crate::game::{Game, LAMP};

fn global(name: &str) -> MachineName<u32> {
    MachineName { entity: None, name: name.into() }
}

#[test]
fn init_enters_the_initial_state_before_it_returns() {
    let mut game = Game::new();
    game.init("hall", LAMP).unwrap();
    assert_eq!(game.heard(), ["off"]);
    assert_eq!(game.state("hall"), "off");
}

#[test]
fn a_name_in_use_is_refused_and_nothing_changes() {
    let mut game = Game::new();
    game.init("hall", LAMP).unwrap();
    game.emit("hall", "flip").unwrap();
    game.heard();
    let error = game.init("hall", LAMP).unwrap_err();
    assert!(matches!(&error, Error::NameInUse(name) if *name == global("hall")));
    assert_eq!(error.to_string(), "there is already a global machine `hall`");
    assert_eq!((game.heard().len(), game.runtime.len(), game.state("hall")), (0, 1, "on"));
}

#[test]
fn a_template_that_is_not_found_takes_no_name() {
    let mut game = Game::new();
    for missing in ["test:fsm torch", "other:fsm lamp", "Not An Address["] {
        let error = game.init("hall", missing).unwrap_err();
        assert!(matches!(error, Error::TemplateNotFound { uses, .. } if uses == missing));
    }
    assert!(game.runtime.is_empty());
    game.init("hall", LAMP).unwrap();
}

#[test]
fn emit_tells_whether_the_signal_was_taken() {
    let mut game = Game::new();
    game.init("hall", LAMP).unwrap();
    let taken = ["unheard of", "flip", "flip"].map(|signal| game.emit("hall", signal).unwrap());
    assert_eq!(taken, [false, true, false]);
}

#[test]
fn emit_and_cancel_need_a_machine() {
    let mut game = Game::new();
    for error in [game.emit("hall", "flip").unwrap_err(), game.cancel("hall").unwrap_err()] {
        assert!(matches!(error, Error::NoSuchMachine(name) if name == global("hall")));
    }
}

#[test]
fn cancel_runs_on_cancel_and_not_on_exit() {
    let mut game = Game::new();
    game.init("hall", LAMP).unwrap();
    game.cancel("hall").unwrap();
    assert_eq!(game.heard(), ["off", "cancelled"]);
    assert!(game.runtime.is_empty());
}

#[test]
fn on_cancel_may_start_a_machine_under_the_same_name() {
    let mut game = Game::new();
    let text = r#"{ initial: a, on_cancel: "init hall lamp",
        states: [{ name: a, transitions: [{ on: go, to: a }] }] }"#;
    game.store("test:fsm phoenix", text);
    game.init("hall", "test:fsm phoenix").unwrap();
    game.cancel("hall").unwrap();
    assert_eq!(game.runtime.machine("hall").unwrap().template(), LAMP);
}

#[test]
fn a_name_is_free_once_its_machine_ends() {
    let mut game = Game::new();
    game.init("hall", LAMP).unwrap();
    game.emit("hall", "flip").unwrap();
    game.tick(2);
    assert!(game.runtime.contains("hall"));
    game.tick(1);
    game.init("hall", LAMP).unwrap();
    assert_eq!(game.heard(), ["off", "leaving", "on", "out", "off"]);
}

#[test]
fn a_machine_that_ends_as_it_starts_keeps_no_name() {
    let mut game = Game::new();
    game.store("test:fsm once", "{ initial: a, states: [{ name: a, on_enter: 'say hi' }] }");
    game.init("once", "test:fsm once").unwrap();
    assert_eq!(game.heard(), ["hi"]);
    assert!(!game.runtime.contains("once"));
}

#[test]
fn a_stale_handle_never_stands_for_the_next_machine() {
    let mut game = Game::new();
    let old = game.runtime.init("hall", LAMP, &mut game.world).unwrap();
    game.cancel(old).unwrap();
    let new = game.runtime.init("hall", LAMP, &mut game.world).unwrap();
    assert!(matches!(game.emit(old, "flip"), Err(Error::StaleHandle(handle)) if handle == old));
    assert!(matches!(game.cancel(old), Err(Error::StaleHandle(_))));
    assert_eq!(game.state(new), "off");
}

#[test]
fn a_handle_stays_stale_when_its_template_is_replaced() {
    let mut game = Game::new();
    let old = game.runtime.init("hall", LAMP, &mut game.world).unwrap();
    game.cancel(old).unwrap();
    game.runtime.remove_template(LAMP).unwrap();
    game.actor("hall", "'say hi'");
    assert!(matches!(game.emit(old, "go"), Err(Error::StaleHandle(_))));
}

#[test]
fn a_cancelled_machine_leaves_no_timer_for_the_next() {
    let mut game = Game::new();
    for _ in 0..2 {
        _ = game.cancel("hall");
        game.init("hall", LAMP).unwrap();
        game.emit("hall", "flip").unwrap();
        game.tick(2);
    }
    assert_eq!(game.runtime.machine("hall").unwrap().ticks_until_due(), Some(1));
    game.tick(1);
    assert!(game.runtime.is_empty());
}
