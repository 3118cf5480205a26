//! Behaviors on entities.

use bevy_app::Update;
use fsm_bevy::prelude::*;

use crate::game::{Chore, Chores, Game};

fsm! {
    Napper for () {
        initial: Asleep,
        states: [
            { name: Asleep, behavior: { wait: 2, name: nap }, transitions: [{ condition: success, to: Up }] },
            { name: Up, final: true },
        ],
    }
}

#[test]
fn a_compiled_tree_is_ticked_and_tells_what_runs() {
    let mut game = Game::new();
    game.app.add_plugins(MachinePlugin::<Napper, ()>::default().in_schedule(Update));
    let entity = game.spawn(StateMachine::<Napper>::default());
    game.tick(2);
    let running = game.machine::<Napper>(entity).running_nodes();
    assert_eq!(running.map(|node| node.label).collect::<Vec<_>>(), ["nap"]);
    game.tick(1);
    assert_eq!(game.machine::<Napper>(entity).state(), NapperState::Up);
}

#[test]
fn a_loaded_tree_shares_its_blackboard_with_systems() {
    let text = r#"{ initial: idle, endless: true, states: [{ name: idle, behavior:
        { sequence: [{ condition: "my dust > 0" }, "my add dust -1", { wait: 9 }] } }] }"#;
    let mut game = Game::new();
    game.write("sweep.snbt", text);
    let entity = game.load("sweep.snbt");
    game.world().get_mut::<Chore>(entity).unwrap().blackboard_mut().unwrap().set("dust", 3);
    game.tick(2);
    let machine = game.machine::<Loaded<Chores>>(entity);
    assert_eq!(machine.blackboard().unwrap().get("dust"), Some(2));
    assert_eq!(
        machine.running_nodes().map(|it| it.label).collect::<Vec<_>>(),
        ["sequence", "wait 9"]
    );
}
