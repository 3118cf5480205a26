//! Guards and payloads: a hit kills, hurts or glances off. A stat says how long the hurt lasts, and the
//! game's own message is the signal.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_bevy::prelude::*;

#[derive(Component)]
struct Body {
    health: u32,
    armour: u32,
    recovery: f32,
}

#[derive(Message)]
struct Attacked {
    target: Entity,
    damage: u32,
}

#[derive(SystemParam)]
struct Combat<'w, 's> {
    bodies: Query<'w, 's, &'static mut Body>,
    commands: Commands<'w, 's>,
}

impl Combat<'_, '_> {
    fn body(&self, entity: Entity) -> &Body {
        self.bodies.get(entity).expect("a fighter has a body")
    }

    fn hurt(&mut self, entity: Entity, damage: u32) {
        self.bodies.get_mut(entity).expect("a fighter has a body").health -= damage;
    }
}

fsm! {
    Fighter for Combat<'_, '_> {
        entity: Entity,
        tick_rate: 10,
        signals: [Hit { damage: u32 }],
        initial: Well,
        states: [
            { name: Well, transitions: [
                { on: Hit, when: |cx, damage| *damage >= cx.body(cx.me()).health, to: Dead },
                { on: Hit, when: |cx, damage| *damage > cx.body(cx.me()).armour, to: Hurt,
                  action: |cx, damage| { let me = cx.me(); cx.hurt(me, *damage) } },
            ] },
            { name: Hurt, transitions: [{ after: { seconds: |cx| cx.body(cx.me()).recovery }, to: Well }] },
            { name: Dead, final: true, on_enter: |cx| { let me = cx.me(); cx.commands.entity(me).despawn() } },
        ],
    }
}

fn main() {
    let mut app = App::new();
    let plugin = MachinePlugin::<Fighter, Combat>::default().in_schedule(Update);
    app.add_plugins(plugin.on_message(|&Attacked { target, damage }| {
        Some(Emit::new(target, FighterSignal::Hit { damage }))
    }));
    let body = Body { health: 10, armour: 2, recovery: 0.3 };
    let target = app.world_mut().spawn((body, StateMachine::<Fighter>::default())).id();
    let states = [1, 6, 0, 0, 0, 6].map(|damage| {
        app.world_mut().write_message(Attacked { target, damage });
        app.update();
        app.world().get::<StateMachine<Fighter>>(target).map(|it| it.state().name())
    });
    println!("{states:?}");
    assert_eq!(
        states,
        [Some("Well"), Some("Hurt"), Some("Hurt"), Some("Hurt"), Some("Well"), None]
    );
}

#[test]
fn it_runs() {
    main();
}
