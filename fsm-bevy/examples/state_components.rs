//! State components: ordinary queries find who is moving, how fast, and who can be talked to.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

fsm! {
    Walker for () {
        initial: Resting,
        endless: true,
        states: [
            { name: Resting, transitions: [{ on: Go, to: Moving }] },
            { name: Moving, initial: Walking, transitions: [{ after: 4, to: Resting }], states: [
                { name: Walking, transitions: [{ after: 2, to: Running }] },
                { name: Running },
            ] },
        ],
    }
}

#[derive(Component, Clone)]
struct Speed(u32);

#[derive(Component, Clone)]
struct Approachable;

#[derive(Component)]
struct Position(u32);

fn travel(mut movers: Query<(&mut Position, &Speed)>) {
    for (mut position, speed) in &mut movers {
        position.0 += speed.0;
    }
}

fn main() {
    let plugin = MachinePlugin::<Walker>::default()
        .in_schedule(Update)
        .while_in(WalkerState::Moving, Speed(1))
        .while_in(WalkerState::Running, Speed(10))
        .while_not_in(WalkerState::Running, Approachable);
    let mut app = App::new();
    app.add_plugins(plugin).add_systems(Update, travel.after(MachineSystems::All));
    let walker = app.world_mut().spawn((Position(0), StateMachine::<Walker>::default())).id();
    app.world_mut().write_message(Emit::new(walker, WalkerSignal::Go));
    let frames = [(); 5].map(|()| {
        app.update();
        let walker = app.world().entity(walker);
        (walker.get::<Position>().map_or(0, |it| it.0), walker.contains::<Approachable>())
    });
    println!("{frames:?}");
    assert_eq!(frames, [(1, true), (2, true), (12, false), (22, false), (22, true)]);
}

#[test]
fn it_runs() {
    main();
}
