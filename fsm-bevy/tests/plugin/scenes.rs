//! Saving a scene as RON, and spawning it in another game.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_world_serialization::DynamicWorldBuilder;
use bevy_world_serialization::serde::WorldDeserializer;
use fsm_bevy::prelude::*;
use serde::de::DeserializeSeed;

use crate::assets::CHORE;
use crate::game::{Chores, Game, Worker, WorkerSignal, WorkerState};

fn save(game: &mut Game, entity: Entity) -> String {
    let world = &*game.world();
    let registry = world.resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(world, &registry)
        .extract_entity(entity)
        .extract_resources();
    scene.build().serialize(&registry).unwrap()
}

fn spawn(game: &mut Game, text: &str, entities: &mut EntityHashMap<Entity>) {
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let reader =
        WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut game.assets() };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    scene.write_to_world(game.world(), entities).unwrap();
}

#[test]
fn a_scene_restores_states_timers_history_and_data() {
    let mut game = Game::new();
    let entity = game.spawn(StateMachine::<Worker>::default());
    game.app.init_resource::<GlobalMachine<Worker>>();
    game.tick(5);
    game.emit(entity, WorkerSignal::Rest);
    game.tick(4);
    let text = save(&mut game, entity);

    let (mut later, mut entities) = (Game::new(), EntityHashMap::new());
    later.observe::<Worker>();
    spawn(&mut later, &text, &mut entities);
    later.tick(5);
    let (restored, global) =
        (entities[&entity], later.world().resource::<GlobalMachine<Worker>>().next_deadline());
    assert_eq!((later.heard(), global), (String::new(), Some(38)));
    later.tick(1);
    let machine = later.machine::<Worker>(restored);
    assert_eq!(
        (machine.state(), *machine.data(), later.is_busy(restored)),
        (WorkerState::Carrying, 1, true)
    );

    // Spawning it again writes over the component, and inserts nothing.
    spawn(&mut later, &text, &mut entities);
    later.tick(1);
    assert_eq!(
        (later.machine::<Worker>(restored).next_deadline(), later.is_busy(restored)),
        (Some(5), false)
    );
}

#[test]
fn a_loaded_machine_comes_back_with_its_asset() {
    let (mut game, mut later, mut entities) = (Game::new(), Game::new(), EntityHashMap::new());
    game.write("chore.snbt", CHORE);
    later.write("chore.snbt", CHORE);
    let entity = game.load("chore.snbt");
    game.emit(entity, Named::new("go"));
    game.tick(40);
    spawn(&mut later, &save(&mut game, entity), &mut entities);
    let restored = entities[&entity];
    later.until(|game| game.machine::<Loaded<Chores>>(restored).is_running());
    assert_eq!(later.machine::<Loaded<Chores>>(restored).ticks_in("sweeping"), Some(41));
    assert_eq!((later.heard(), later.is_busy(restored)), (String::new(), true));
}
