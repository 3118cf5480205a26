//! Guards in a yard, each with its state written over it. They chase a thief who runs in circles.
//!
//! `cargo run --manifest-path fsm-bevy/demo/Cargo.toml`

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

mod guard;

use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::guard::{Guard, GuardState, Post, Thief, Yard};

/// What a guard is painted in. The plugin keeps it in step with the state.
#[derive(Component, Clone)]
struct Mood(Color);

fn main() {
    let guards = MachinePlugin::<Guard, Yard>::default()
        .while_in(GuardState::Calm, Mood(Color::srgb(0.35, 0.7, 0.45)))
        .while_in(GuardState::Startled, Mood(Color::srgb(0.95, 0.8, 0.3)))
        .while_in(GuardState::Chasing, Mood(Color::srgb(0.9, 0.3, 0.3)))
        .while_in(GuardState::Winded, Mood(Color::srgb(0.4, 0.55, 0.9)));
    App::new()
        .add_plugins((DefaultPlugins, guards))
        .insert_resource(ClearColor(Color::srgb(0.1, 0.11, 0.13)))
        .add_systems(Startup, populate)
        .add_systems(FixedUpdate, run_in_circles.before(MachineSystems::All))
        .add_systems(Update, (write_states, paint_moods))
        .run();
}

fn populate(mut commands: Commands) {
    let square = |color| Sprite::from_color(color, Vec2::splat(26.0));
    let label = |text, y| (Text2d::new(text), Transform::from_xyz(0.0, y, 1.0));
    commands.spawn(Camera2d);
    commands.spawn((Thief, square(Color::WHITE), children![label("thief", -30.0)]));
    for x in [-480.0, -160.0, 160.0, 480.0] {
        for y in [-230.0, 0.0, 230.0] {
            let post = Vec2::new(x, y);
            commands.spawn((
                (Post(post), Transform::from_translation(post.extend(0.0))),
                StateMachine::<Guard>::default(),
                (square(Color::BLACK), children![label("", 30.0)]),
            ));
        }
    }
}

fn run_in_circles(mut thief: Single<&mut Transform, With<Thief>>, time: Res<Time>) {
    let direction = Vec2::from_angle(0.5 * time.elapsed_secs());
    thief.translation = (direction * Vec2::new(420.0, 200.0)).extend(0.0);
}

/// A machine counts as changed only when a transition has fired.
fn write_states(
    guards: Query<(&StateMachine<Guard>, &Children), Changed<StateMachine<Guard>>>,
    mut labels: Query<&mut Text2d>,
) {
    for (machine, children) in guards {
        if let Ok(mut label) = labels.get_mut(children[0]) {
            machine.state().name().clone_into(&mut label.0);
        }
    }
}

fn paint_moods(guards: Query<(&Mood, &mut Sprite), Changed<Mood>>) {
    for (Mood(color), mut sprite) in guards {
        sprite.color = *color;
    }
}
