//! A branch on entry: a state's `always` transitions choose before the call returns.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

#[derive(Component)]
struct Ammo(u32);

type Ammunition<'w, 's> = Query<'w, 's, &'static Ammo>;

fsm! {
    Archer for Ammunition<'_, '_> {
        entity: Entity,
        initial: Waiting,
        endless: true,
        states: [
            { name: Waiting, transitions: [{ on: Spot, to: Choosing }] },
            { name: Choosing, transitions: [
                { condition: always, when: |cx| cx.get(cx.me()).is_ok_and(|ammo| ammo.0 > 0), to: Shooting },
                { condition: always, to: Fleeing },
            ] },
            { name: Shooting, transitions: [{ after: 30, to: Waiting }] },
            { name: Fleeing, transitions: [{ after: 90, to: Waiting }] },
        ],
    }
}

fn main() {
    let mut app = App::new();
    let world = app.add_plugins(MachinePlugin::<Archer, Ammunition>::default()).world_mut();
    let archers =
        [3, 0].map(|ammo| world.spawn((Ammo(ammo), StateMachine::<Archer>::default())).id());
    world.trigger(Broadcast(ArcherSignal::Spot));
    let states =
        archers.map(|it| world.get::<StateMachine<Archer>>(it).map(StateMachine::<Archer>::state));
    println!("{states:?}");
    assert_eq!(states, [ArcherState::Shooting, ArcherState::Fleeing].map(Some));
}

#[test]
fn it_runs() {
    main();
}
