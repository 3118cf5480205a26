//! Watching transitions.

use std::sync::mpsc;

use crate::game::{Game, LAMP};

fn watch(game: &mut Game) -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    game.runtime.set_observer(move |seen| sender.send(seen.to_string()).unwrap());
    receiver
}

#[test]
fn the_observer_is_told_the_machine_the_states_the_cause_and_the_tick() {
    let mut game = Game::new();
    let seen = watch(&mut game);
    game.init_as(7, "hall", LAMP).unwrap();
    game.tick(2);
    game.emit((7, "hall"), "flip").unwrap();
    game.tick(3);
    assert_eq!(
        seen.try_iter().collect::<Vec<_>>(),
        ["tick 2, `hall` of 7: off -> on (signal flip)", "tick 5, `hall` of 7: on -> out (delay)"]
    );
}

#[test]
fn a_cleared_observer_is_told_nothing() {
    let mut game = Game::new();
    let seen = watch(&mut game);
    game.actor("a", "'say hi'");
    game.emit("a", "go").unwrap();
    game.runtime.clear_observer();
    game.emit("a", "go").unwrap();
    assert_eq!(seen.try_iter().collect::<Vec<_>>(), ["tick 0, `a`: a stays (signal go)"]);
}
