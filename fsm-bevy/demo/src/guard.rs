//! A guard's chart, and what its hooks can reach.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use fsm_bevy::prelude::*;

const SIGHT: f32 = 170.0;

#[derive(Component)]
pub(crate) struct Thief;

/// Where a guard belongs.
#[derive(Component)]
pub(crate) struct Post(pub(crate) Vec2);

#[derive(SystemParam)]
pub(crate) struct Yard<'w, 's> {
    guards: Query<'w, 's, (&'static mut Transform, &'static Post), Without<Thief>>,
    thieves: Query<'w, 's, &'static Transform, With<Thief>>,
    time: Res<'w, Time<Fixed>>,
}

fsm! {
    pub(crate) Guard for Yard<'_, '_> {
        entity: Entity,
        tick_rate: 64,
        initial: Calm,
        endless: true,
        states: [
            { name: Calm, initial: Returning,
              transitions: [{ when: |cx| cx.sees_thief(cx.me()), to: Startled }],
              states: [
                { name: Returning, on_tick: |cx| { let me = cx.me(); cx.go_back(me) },
                  transitions: [{ when: |cx| cx.is_at_post(cx.me()), to: Watching }] },
                { name: Watching, transitions: [{ after: { seconds: 1 }, when: { chance: 0.005 }, to: Dozing }] },
                { name: Dozing, transitions: [{ after: { seconds: 3 }, to: Watching }] },
              ] },
            { name: Startled, transitions: [{ after: { seconds: 0.5 }, to: Chasing }] },
            { name: Chasing, on_tick: |cx| { let me = cx.me(); cx.chase(me) },
              transitions: [{ after: { seconds: 1.5 }, to: Winded }] },
            { name: Winded, transitions: [{ after: { seconds: 2 }, to: Calm }] },
        ],
    }
}

impl Yard<'_, '_> {
    fn thief(&self) -> Vec2 {
        self.thieves.single().expect("there is one thief").translation.xy()
    }

    fn position(&self, guard: Entity) -> Vec2 {
        self.guards.get(guard).expect("a guard has a post").0.translation.xy()
    }

    fn post(&self, guard: Entity) -> Vec2 {
        self.guards.get(guard).expect("a guard has a post").1.0
    }

    fn sees_thief(&self, guard: Entity) -> bool {
        self.position(guard).distance(self.thief()) < SIGHT
    }

    fn is_at_post(&self, guard: Entity) -> bool {
        self.position(guard) == self.post(guard)
    }

    fn go_back(&mut self, guard: Entity) {
        self.walk(guard, self.post(guard), 70.0);
    }

    fn chase(&mut self, guard: Entity) {
        self.walk(guard, self.thief(), 90.0);
    }

    fn walk(&mut self, guard: Entity, goal: Vec2, speed: f32) {
        let next = self.position(guard).move_towards(goal, speed * self.time.delta_secs());
        self.guards.get_mut(guard).expect("a guard has a post").0.translation = next.extend(0.0);
    }
}
