//! Machines that are bound to entities.

use fsm_runtime::{Error, MachineName};

use crate::game::{Game, LAMP, reacting};

fn with_lit_lamp(entity: u32) -> Game {
    let mut game = Game::new();
    game.init_as(entity, "lamp", LAMP).unwrap();
    game.emit((entity, "lamp"), "flip").unwrap();
    game.heard();
    game
}

#[test]
fn commands_and_predicates_run_as_the_entity() {
    let mut game = Game::new();
    game.store("test:fsm picky", &reacting("when: 'is 2'", "'say me'"));
    (1..=3).for_each(|entity| game.init_as(entity, "ai", "test:fsm picky").unwrap());
    game.tick(1);
    assert_eq!(game.heard(), ["2: me"]);
}

#[test]
fn global_names_and_each_entitys_names_are_separate() {
    let mut game = with_lit_lamp(1);
    game.init("lamp", LAMP).unwrap();
    game.init_as(2, "lamp", LAMP).unwrap();
    let states = [game.state("lamp"), game.state((1, "lamp")), game.state((2, "lamp"))];
    assert_eq!(states, ["off", "on", "off"]);

    let taken = MachineName { entity: Some(1), name: "lamp".into() };
    assert!(matches!(game.init_as(1, "lamp", LAMP), Err(Error::NameInUse(name)) if name == taken));
    let error = game.emit((3, "lamp"), "flip").unwrap_err();
    assert_eq!(error.to_string(), "there is no machine `lamp` of entity 3");
}

#[test]
fn the_host_may_refuse_an_entity() {
    let mut game = Game::new();
    game.runtime.set_entity_filter(|_, entity| *entity != 0);
    assert!(matches!(game.init_as(0, "lamp", LAMP), Err(Error::EntityRefused(0))));
    game.init_as(1, "lamp", LAMP).unwrap();
    assert_eq!(game.heard(), ["1: off"]);
}

#[test]
fn an_entity_that_leaves_stops_ticking_and_keeps_its_names() {
    let mut game = with_lit_lamp(1);
    assert_eq!([1, 1, 2].map(|entity| game.runtime.suspend_entity(&entity)), [1, 0, 0]);
    game.tick(10);
    assert_eq!(game.state((1, "lamp")), "on");
    assert!(matches!(game.emit((1, "lamp"), "flip"), Err(Error::Suspended(_))));
    assert!(matches!(game.init_as(1, "lamp", LAMP), Err(Error::NameInUse(_))));
}

#[test]
fn a_suspended_machine_is_not_polled_and_hears_no_broadcast() {
    let mut game = Game::new();
    game.store("test:fsm busy", &reacting("when: { not: 'is 0' }", "'say busy'"));
    for entity in [1, 2] {
        game.init_as(entity, "lamp", LAMP).unwrap();
        game.init_as(entity, "ai", "test:fsm busy").unwrap();
    }
    game.runtime.suspend_entity(&1);
    assert_eq!(game.runtime.broadcast(LAMP, "flip", &mut game.world).unwrap(), 1);
    game.tick(1);
    assert_eq!(game.heard(), ["1: off", "2: off", "2: leaving", "2: on", "2: busy"]);
}

#[test]
fn cancelling_a_suspended_machine_frees_its_name() {
    let mut game = with_lit_lamp(1);
    game.runtime.suspend_entity(&1);
    game.cancel((1, "lamp")).unwrap();
    game.init_as(1, "lamp", LAMP).unwrap();
    assert_eq!(game.heard(), ["1: cancelled", "1: off"]);
    assert!(game.emit((1, "lamp"), "flip").unwrap());
}

#[test]
fn cancelling_by_name_takes_only_that_one_of_an_entitys_many_machines() {
    let (mut game, names) = (Game::new(), ["a", "b", "c", "d", "e", "f", "g"]);
    game.init_as(2, "other", LAMP).unwrap();
    for first in 0..names.len() {
        for name in names {
            game.init_as(1, name, LAMP).unwrap();
        }
        game.heard();
        let mut left = names.to_vec();
        left.rotate_left(first);
        while let Some(name) = left.pop() {
            game.cancel((1, name)).unwrap();
            for absent in [name, "other", "unheard of"] {
                assert!(matches!(game.cancel((1, absent)), Err(Error::NoSuchMachine(_))));
            }
            assert_eq!(game.heard(), ["1: cancelled"]);
            assert_eq!(game.runtime.len(), left.len() + 1);
            assert!(left.iter().all(|&name| game.runtime.contains((1, name))));
        }
    }
}

#[test]
fn a_resumed_delay_carries_on_where_it_stood() {
    let mut game = with_lit_lamp(1);
    game.tick(1);
    game.runtime.suspend_entity(&1);
    game.tick(100);
    assert_eq!(game.runtime.machine((1, "lamp")).unwrap().ticks_in_state(), 1);
    assert_eq!(game.runtime.resume_entity(&1), 1);
    game.tick(1);
    assert_eq!(game.state((1, "lamp")), "on");
    game.tick(1);
    assert_eq!(game.heard(), ["1: out"]);
}

#[test]
fn removing_an_entity_drops_its_machines_without_hooks() {
    let mut game = with_lit_lamp(1);
    game.init_as(1, "spare", LAMP).unwrap();
    game.init_as(2, "lamp", LAMP).unwrap();
    assert_eq!(game.runtime.machines_on(&1).count(), 2);
    assert_eq!(game.runtime.remove_entity(&1), 2);
    game.tick(5);
    assert_eq!(game.heard(), ["1: off", "2: off"]);
    assert_eq!(game.runtime.machines().map(|each| each.entity()).collect::<Vec<_>>(), [Some(&2)]);
}
