//! One vocabulary, for an asset and for the same template compiled.

use bevy_app::Update;
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Game, Health, Stage};

fsm_vocabulary! {
    Duties for Stage<'_, '_> {
        entity: Entity,
        commands: { "say"(str): |cx, text| cx.say(text) },
        predicates: {
            "health below"(u32): |cx, limit| cx.health.get(cx.me()).is_ok_and(|it| it.0 < *limit),
        },
    }
}

impl Vocabulary for Duties {
    type Param = Stage<'static, 'static>;

    fn bind(bindings: &mut Bindings<Self>) {
        *bindings = Self::bindings();
    }
}

fsm! {
    Sentry for Stage<'_, '_> {
        vocabulary: Duties,
        initial: Watching,
        states: [
            { name: Watching, on_enter: "say halt", transitions: [{ when: "health below 5", to: Fled }] },
            { name: Fled, on_enter: "say help", final: true },
        ],
    }
}

fn story<M: Bundle>(machine: impl FnOnce(&mut Game) -> M) -> [String; 2] {
    let mut game = Game::new();
    game.app.add_plugins((
        MachinePlugin::<Sentry, Stage<'_, '_>>::default().in_schedule(Update),
        LoadedPlugin::<Duties>::default().in_schedule(Update),
    ));
    let machine = machine(&mut game);
    let entity = game.world().spawn((Health(9), machine)).id();
    [9, 4].map(|health| {
        game.world().entity_mut(entity).insert(Health(health));
        game.tick(3);
        game.heard()
    })
}

#[test]
fn a_loaded_and_a_compiled_machine_share_their_functions() {
    let compiled = story(|_| StateMachine::<Sentry>::default());
    let loaded = story(|game| {
        let template = MachineTemplate::from(Sentry::TEMPLATE.to_value().unwrap());
        let handle = game.world().resource_mut::<Assets<MachineTemplate>>().add(template);
        StateMachine::<Loaded<Duties>>::load(handle)
    });
    assert_eq!(compiled, ["halt", "help"]);
    assert_eq!(loaded, compiled);
}
