//! History: a smith goes back to the work that was interrupted, unless he has slept on it.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

fsm! {
    Smith for () {
        initial: Working,
        endless: true,
        states: [
            { name: Working, initial: Heating, transitions: [{ on: Knock, to: Talking }], states: [
                { name: Heating, transitions: [{ on: Next, to: Hammering }] },
                { name: Hammering, transitions: [{ on: Next, to: Heating }] },
                { name: AsBefore, history: deep },
            ] },
            { name: Talking, transitions: [
                { on: Bye, to: AsBefore },
                { on: Sleep, reset: Working, to: AsBefore },
            ] },
        ],
    }
}

fn send(world: &mut World, entity: Entity, signal: SmithSignal) -> Vec<SmithState> {
    world.trigger(Emit::new(entity, signal));
    let leaves =
        world.get::<StateMachine<Smith>>(entity).map(StateMachine::leaves).unwrap_or_default();
    println!("{leaves:?}");
    leaves
}

fn main() {
    use SmithSignal::{Bye, Knock, Next, Sleep};
    use SmithState::{Hammering, Heating, Talking};
    let mut app = App::new();
    let world = app.add_plugins(MachinePlugin::<Smith>::default()).world_mut();
    let smith = world.spawn(StateMachine::<Smith>::default()).id();
    let states = [Next, Knock, Bye, Knock, Sleep].map(|signal| send(world, smith, signal)[0]);
    assert_eq!(states, [Hammering, Talking, Hammering, Talking, Heating]);
}

#[test]
fn it_runs() {
    main();
}
