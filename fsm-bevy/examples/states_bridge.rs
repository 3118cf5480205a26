//! The bridge: a global machine drives Bevy's `States`, so `OnEnter` and `in_state` follow the chart.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_state::{app::StatesPlugin, prelude::*};
use fsm_bevy::prelude::*;

fsm! {
    Flow for () {
        initial: Title,
        endless: true,
        states: [
            { name: Title, transitions: [{ on: Play, to: Level }] },
            { name: Level, transitions: [{ on: Pause, push: Menu }] },
            { name: Menu, transitions: [{ on: Play, pop: true }, { on: Quit, to: Title }] },
        ],
    }
}

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
    Game,
}

#[derive(Resource, Default, Debug, PartialEq)]
struct Counts {
    entries: u32,
    frames: u32,
}

fn main() {
    let plugin = MachinePlugin::<Flow>::default()
        .drives(FlowState::Title, Screen::Menu)
        .drives(FlowState::Menu, Screen::Menu)
        .drives(FlowState::Level, Screen::Game);
    let mut app = App::new();
    app.add_plugins((StatesPlugin, plugin))
        .init_state::<Screen>()
        .init_resource::<Counts>()
        .init_resource::<GlobalMachine<Flow>>()
        .add_systems(OnEnter(Screen::Game), |mut counts: ResMut<Counts>| counts.entries += 1)
        .add_systems(
            Update,
            (|mut counts: ResMut<Counts>| counts.frames += 1).run_if(in_state(Screen::Game)),
        );
    for signal in [FlowSignal::Play, FlowSignal::Pause, FlowSignal::Play] {
        app.world_mut().commands().trigger(Broadcast(signal));
        app.world_mut().flush();
        app.update();
        app.update();
    }
    println!("{:?}", app.world().resource::<Counts>());
    assert_eq!(*app.world().resource::<Counts>(), Counts { entries: 2, frames: 4 });
}

#[test]
fn it_runs() {
    main();
}
