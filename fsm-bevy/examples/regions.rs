//! Regions: legs and arms move independently, but a soldier cannot aim while running. `never` has the
//! compiler prove that.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

fsm! {
    Soldier for () {
        initial: Alive,
        endless: true,
        never: [{ all: [{ in: Running }, { in: Aiming }] }],
        states: [{ name: Alive, parallel: true, states: [
            { name: Legs, initial: Standing, states: [
                { name: Standing, transitions: [{ on: Run, to: Running }] },
                { name: Running, transitions: [{ on: Halt, to: Standing }] },
            ] },
            { name: Arms, initial: Lowered, states: [
                { name: Lowered, transitions: [{ on: Aim, when: { in: Standing }, to: Aiming }] },
                { name: Aiming, transitions: [{ on: Run, to: Lowered }] },
            ] },
        ] }],
    }
}

fn send(world: &mut World, entity: Entity, signal: SoldierSignal) -> Vec<SoldierState> {
    world.trigger(Emit::new(entity, signal));
    let leaves =
        world.get::<StateMachine<Soldier>>(entity).map(StateMachine::leaves).unwrap_or_default();
    println!("{leaves:?}");
    leaves
}

fn main() {
    use SoldierState::{Aiming, Lowered, Running, Standing};
    let mut app = App::new();
    let world = app.add_plugins(MachinePlugin::<Soldier>::default()).world_mut();
    let soldier = world.spawn(StateMachine::<Soldier>::default()).id();
    assert_eq!(send(world, soldier, SoldierSignal::Aim), [Standing, Aiming]);
    assert_eq!(send(world, soldier, SoldierSignal::Run), [Running, Lowered]);
    assert_eq!(send(world, soldier, SoldierSignal::Aim), [Running, Lowered]);
}

#[test]
fn it_runs() {
    main();
}
