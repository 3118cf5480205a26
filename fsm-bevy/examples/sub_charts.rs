//! Sub-charts: a spell is released once its words and its gesture have both finished.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

fsm! {
    Spell for () {
        initial: Casting,
        states: [
            { name: Casting, parallel: true, transitions: [{ condition: done, to: Released }], states: [
                { name: Words, initial: Chanting, states: [
                    { name: Chanting, transitions: [{ after: 2, to: Spoken }] },
                    { name: Spoken, final: true },
                ] },
                { name: Gesture, initial: Waving, states: [
                    { name: Waving, transitions: [{ after: 5, to: Pointed }] },
                    { name: Pointed, final: true },
                ] },
            ] },
            { name: Released, final: true },
        ],
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins(MachinePlugin::<Spell>::default().in_schedule(Update)).add_observer(
        |on: On<Finished<Spell>>, mut commands: Commands| commands.entity(on.entity).despawn(),
    );
    let spell = app.world_mut().spawn(StateMachine::<Spell>::default()).id();
    let gone_after = (1..100).find(|_| {
        app.update();
        app.world().get_entity(spell).is_err()
    });
    println!("released after {gone_after:?} ticks");
    assert_eq!(gone_after, Some(5));
}

#[test]
fn it_runs() {
    main();
}
