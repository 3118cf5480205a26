//! Internal transitions: fanning a fire leaves its timer alone, and feeding it starts the state again.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

#[derive(Resource, Default)]
struct Sparks(u32);

fsm! {
    Fire for ResMut<'_, Sparks> {
        initial: Burning,
        states: [
            { name: Burning, transitions: [
                { on: Fan, internal: true, action: |cx| cx.0 += 1 },
                { on: Feed, to: Burning },
                { after: 100, to: Out },
            ] },
            { name: Out, final: true },
        ],
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins(MachinePlugin::<Fire, ResMut<Sparks>>::default().in_schedule(Update));
    let fire =
        app.init_resource::<Sparks>().world_mut().spawn(StateMachine::<Fire>::default()).id();
    let left = [FireSignal::Fan, FireSignal::Fan, FireSignal::Feed].map(|signal| {
        app.update();
        app.world_mut().trigger(Emit::new(fire, signal));
        app.world().get::<StateMachine<Fire>>(fire).and_then(StateMachine::ticks_until_due)
    });
    println!("ticks left: {left:?}");
    assert_eq!((left, app.world().resource::<Sparks>().0), ([99, 98, 100].map(Some), 2));
}

#[test]
fn it_runs() {
    main();
}
