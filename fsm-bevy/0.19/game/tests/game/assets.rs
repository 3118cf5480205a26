//! A template from a file drives Bevy's `States`, which are where the versions of Bevy differ.

use bevy::asset::AssetPlugin;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use fsm_bevy::prelude::*;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Title,
    Playing,
}

struct Flow;

impl Vocabulary for Flow {
    type Param = ();

    fn bind(_: &mut Bindings<Self>) {}
}

#[test]
fn a_loaded_machine_hears_a_signal_and_drives_a_state() {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: "tests".into(), ..default() };
    app.add_plugins((MinimalPlugins, assets, StatesPlugin))
        .add_plugins(LoadedPlugin::<Flow>::default().drives("playing", Screen::Playing))
        .init_state::<Screen>();
    let template = app.world().resource::<AssetServer>().load("flow.snbt");
    let flow = app.world_mut().spawn(StateMachine::<Loaded<Flow>>::load(template)).id();
    app.world_mut().trigger(Emit::new(flow, NamedSignal::new("start")));
    let plays = (0..60_000).any(|_| {
        app.update();
        std::thread::sleep(std::time::Duration::from_millis(1));
        *app.world().resource::<State<Screen>>() == Screen::Playing
    });
    assert!(plays);
}
