//! A first chart: a message opens a door, and half a second closes it.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use fsm_bevy::prelude::*;

fsm! {
    Door for () {
        tick_rate: 64,
        initial: Closed,
        endless: true,
        states: [
            { name: Closed, transitions: [{ on: Push, to: Open }] },
            { name: Open, transitions: [{ after: { seconds: 0.5 }, to: Closed }] },
        ],
    }
}

fn report(doors: Query<&StateMachine<Door>, Changed<StateMachine<Door>>>) {
    for door in &doors {
        println!("the door is {}", door.state());
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, MachinePlugin::<Door>::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)))
        .add_systems(FixedUpdate, report.after(MachineSystems::All));
    let door = app.world_mut().spawn(StateMachine::<Door>::default()).id();
    app.update();

    app.world_mut().write_message(Emit::new(door, DoorSignal::Push));
    let frames = [(); 5].map(|()| {
        app.update();
        app.world().get::<StateMachine<Door>>(door).map(StateMachine::<Door>::state)
    });
    assert_eq!(
        frames,
        [DoorState::Open, DoorState::Open, DoorState::Open, DoorState::Open, DoorState::Closed]
            .map(Some)
    );
}

#[test]
fn it_runs() {
    main();
}
