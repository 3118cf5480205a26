//! Starting in given states.

use fsm_runtime::{Error, PlaceError, Uses};

use crate::game::{Game, LAMP};

const HERO: &str = "{ initial: alive, endless: true, states: [{ name: alive, parallel: true, states: [
    { name: legs, initial: stand, states: [
        { name: stand, on_enter: 'say stand' },
        { name: jump, on_exit: 'say land', transitions: [{ after: 10, to: stand }] },
        { name: back, history: shallow },
    ] },
    { name: arms, initial: rest, states: [
        { name: rest, on_enter: 'say rest', transitions: [{ every: 4, internal: true, action: 'say yawn' }] },
    ] },
] }] }";

fn place(states: &[(&str, u64)]) -> Result<Game, Error<u32>> {
    let mut game = Game::new();
    game.store("test:fsm hero", HERO);
    let source = Uses::new("test:fsm hero").in_states(states.iter().copied());
    let started = game.runtime.init("hero", source, &mut game.world);
    assert_eq!(game.runtime.contains("hero"), started.is_ok());
    started.map(|_| game)
}

#[test]
fn no_hook_runs_and_what_is_left_open_is_filled_in() {
    let mut game = place(&[("jump", 8)]).unwrap();
    let hero = game.runtime.machine("hero").unwrap();
    assert_eq!(hero.leaves().collect::<Vec<_>>(), ["jump", "rest"]);
    let ticks = ["alive", "jump", "rest", "stand"].map(|state| hero.ticks_in(state));
    assert_eq!(ticks, [Some(8), Some(8), Some(0), None]);
    assert!(game.heard().is_empty());
}

#[test]
fn delays_count_the_elapsed_ticks() {
    let mut game = place(&[("jump", 8), ("rest", 7)]).unwrap();
    game.tick(1);
    assert_eq!(game.heard(), ["yawn"]);
    game.tick(1);
    assert_eq!(game.heard(), ["land", "stand"]);
}

#[test]
fn an_overdue_delay_fires_on_the_next_tick() {
    let mut game = place(&[("jump", u64::MAX)]).unwrap();
    game.tick(1);
    assert_eq!(game.heard(), ["land", "stand"]);
}

#[test]
fn impossible_states_are_refused() {
    let refusal = |states| match place(states).err() {
        Some(Error::Place(error)) => error,
        other => panic!("it was not refused: {other:?}"),
    };
    assert_eq!(refusal(&[("fly", 0)]), PlaceError::Unknown("fly".into()));
    assert_eq!(refusal(&[("back", 0)]), PlaceError::History("back".into()));
    let exclusive = PlaceError::Exclusive("stand".into(), "jump".into());
    assert_eq!(refusal(&[("stand", 0), ("jump", 0)]), exclusive);
}

#[test]
fn a_machine_placed_at_its_end_has_ended() {
    let mut game = Game::new();
    game.runtime.init("hall", Uses::new(LAMP).in_states([("out", 0)]), &mut game.world).unwrap();
    assert_eq!((game.runtime.len(), game.heard().len()), (0, 0));
}
