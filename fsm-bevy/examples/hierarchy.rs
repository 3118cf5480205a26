//! Hierarchy: a parent's transition serves all of its children. Observers see each exit and entry.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

fsm! {
    Hero for () {
        initial: Grounded,
        endless: true,
        states: [
            { name: Grounded, initial: Idle, transitions: [{ on: Jump, to: Airborne }], states: [
                { name: Idle, transitions: [{ on: Move, to: Walking }] },
                { name: Walking },
            ] },
            { name: Airborne, initial: Rising, transitions: [{ on: Land, to: Grounded }], states: [
                { name: Rising, transitions: [{ after: 20, to: Falling }] },
                { name: Falling },
            ] },
        ],
    }
}

#[derive(Resource, Default)]
struct Log(Vec<String>);

fn main() {
    let mut app = App::new();
    let world =
        app.add_plugins(MachinePlugin::<Hero>::default()).init_resource::<Log>().world_mut();
    let hero = world
        .spawn(StateMachine::<Hero>::default())
        .observe(|on: On<Entered<Hero>>, mut log: ResMut<Log>| log.0.push(format!("+{}", on.state)))
        .observe(|on: On<Exited<Hero>>, mut log: ResMut<Log>| log.0.push(format!("-{}", on.state)))
        .id();
    for signal in [HeroSignal::Move, HeroSignal::Jump] {
        world.trigger(Emit::new(hero, signal));
        world.flush();
    }
    let log = world.resource::<Log>().0.join(" ");
    println!("{log}");
    assert_eq!(log, "+Grounded +Idle -Idle +Walking -Walking -Grounded +Airborne +Rising");
}

#[test]
fn it_runs() {
    main();
}
