//! Saving components as RON, and writing them to another game. These are the steps of Bevy's
//! `DynamicWorld`, whose crate would double the time that the tests take to build.

use bevy_app::Update;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_reflect::TypePath;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use fsm_bevy::prelude::*;
use fsm_bevy::{GlobalHolder, GuestOf, Guests, MachineCounts};
use serde::de::DeserializeSeed;

use crate::assets::CHORE;
use crate::game::{Chore, Chores, Game, Health, Log, Stage, Worker, WorkerSignal, WorkerState};

type Scene = Vec<(Entity, String)>;

/// Every machine, global ones too.
pub(crate) fn save(game: &mut Game) -> Scene {
    let world = &*game.world();
    let registry = world.resource::<AppTypeRegistry>().read();
    let machines = registry
        .iter_with_data::<ReflectComponent>()
        .filter(|(it, _)| it.type_info().type_path().starts_with("fsm_bevy::"));
    let mut scene = Scene::new();
    for (_, component) in machines {
        for entity in world.iter_entities() {
            let Some(value) = component.reflect(entity) else { continue };
            let clone = value.reflect_clone().unwrap();
            let writer = ReflectSerializer::new(clone.as_partial_reflect(), &registry);
            scene.push((entity.id(), ron::to_string(&writer).unwrap()));
        }
    }
    scene
}

pub(crate) fn spawn(game: &mut Game, scene: &Scene, entities: &mut EntityHashMap<Entity>) {
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    for (saved, text) in scene {
        let counts = game.world().component_id::<MachineCounts>().unwrap();
        let counts = game.world().resource_entities().get(counts);
        let resource = counts.filter(|_| text.contains("MachineCounts"));
        entities.entry(*saved).or_insert_with(|| resource.unwrap_or_else(|| game.spawn(())));
    }
    // Resources come last, and entities in no set order.
    let mut scene: Vec<_> = scene.iter().rev().collect();
    scene.sort_by_key(|(_, text)| text.contains("MachineCounts"));
    for (saved, text) in scene {
        let input = &mut ron::Deserializer::from_str(text).unwrap();
        let value = ReflectDeserializer::new(&registry).deserialize(input).unwrap();
        let id = value.get_represented_type_info().unwrap().type_id();
        let entity = entities[saved];
        registry.get_type_data::<ReflectComponent>(id).unwrap().apply_or_insert_mapped(
            &mut game.world().entity_mut(entity),
            &*value,
            &registry,
            entities,
            RelationshipHookMode::Skip,
        );
    }
}

#[test]
fn a_scene_restores_states_timers_history_and_data() {
    let mut game = Game::new();
    let entity = game.spawn(StateMachine::<Worker>::default());
    game.app.init_resource::<GlobalMachine<Worker>>();
    game.tick(5);
    game.emit(entity, WorkerSignal::Rest);
    game.tick(4);
    let scene = save(&mut game);

    let (mut later, mut entities) = (Game::new(), EntityHashMap::new());
    later.observe::<Worker>();
    spawn(&mut later, &scene, &mut entities);
    later.tick(5);
    let (restored, global) =
        (entities[&entity], later.world().resource::<GlobalMachine<Worker>>().ticks_until_due());
    assert_eq!((later.heard(), global), (String::new(), Some(38)));
    later.tick(1);
    let machine = later.machine::<Worker>(restored);
    assert_eq!(
        (machine.state(), *machine.data(), later.is_busy(restored)),
        (WorkerState::Carrying, 1, true)
    );

    // Spawning it again writes over the component, and inserts nothing.
    spawn(&mut later, &scene, &mut entities);
    later.tick(1);
    assert_eq!(
        (later.machine::<Worker>(restored).ticks_until_due(), later.is_busy(restored)),
        (Some(5), false)
    );
}

#[test]
fn a_loaded_machine_comes_back_with_its_asset() {
    let (mut game, mut later, mut entities) = (Game::new(), Game::new(), EntityHashMap::new());
    game.write("chore.snbt", CHORE);
    later.write("chore.snbt", CHORE);
    let entity = game.load("chore.snbt");
    game.emit(entity, NamedSignal::new("go"));
    game.tick(40);
    spawn(&mut later, &save(&mut game), &mut entities);
    let restored = entities[&entity];
    later.until(|game| game.machine::<Loaded<Chores>>(restored).is_running());
    assert_eq!(later.machine::<Loaded<Chores>>(restored).ticks_in("sweeping"), Some(41));
    assert_eq!((later.heard(), later.is_busy(restored)), (String::new(), true));
}

/// A payload that no scene can hold.
#[derive(Clone)]
struct Torch;

fsm! {
    Target for Stage<'_, '_> {
        signals: [Hit { by: Entity, with: String }, Burn(Torch), Heal { amount: u64 }],
        initial: Standing,
        endless: true,
        states: [{ name: Standing, transitions: [
            { on: Hit, internal: true, action: |cx, by, with| cx.say(format!("{by} {with}")) },
            { on: Heal, internal: true, action: |cx, amount| cx.say(amount.to_string()) },
            { on: Burn, internal: true },
            { on: Wave, internal: true, action: |cx| cx.say("waves") },
        ] }],
    }
}

fn paused_game() -> Game {
    let mut game = Game::new();
    game.app.add_plugins(
        MachinePlugin::<Target, Stage<'_, '_>>::default().in_schedule(Update).reflect(),
    );
    game.app.insert_resource(MachinePause::all());
    game
}

#[test]
fn signals_that_wait_in_a_pause_are_in_the_scene_with_their_entities_mapped() {
    let (mut game, mut later) = (paused_game(), paused_game());
    let (archer, target) = (game.spawn(()), game.spawn(StateMachine::<Target>::default()));
    game.emit(target, TargetSignal::Hit { by: archer, with: "arrow".into() });
    game.world().write_message(Emit::new(target, TargetSignal::Wave));
    game.tick(1);
    game.emit(target, TargetSignal::Heal { amount: u64::MAX });

    let new_archer = (0..9).map(|_| later.spawn(())).last().unwrap();
    spawn(&mut later, &save(&mut game), &mut [(archer, new_archer)].into());
    later.tick(3);
    assert_eq!(later.heard(), "");
    later.world().remove_resource::<MachinePause>();
    later.tick(3);
    assert_eq!(later.heard(), format!("{new_archer} arrow waves {}", u64::MAX));
}

#[test]
fn a_scene_refuses_a_waiting_payload_that_it_cannot_hold() {
    let mut game = paused_game();
    let target = game.spawn(StateMachine::<Target>::default());
    game.emit(target, TargetSignal::Burn(Torch));
    let error = ron::to_string(game.machine::<Target>(target)).unwrap_err().to_string();
    assert!(
        error.contains("`Burn` cannot be saved: `plugin::scenes::Torch` is not `Serialize`"),
        "{error}"
    );
}

#[test]
fn a_loaded_machine_has_its_waiting_signals_in_the_scene() {
    let (mut game, mut later, mut entities) = (paused_game(), Game::new(), EntityHashMap::new());
    game.write("chore.snbt", CHORE);
    later.write("chore.snbt", CHORE);
    game.world().remove_resource::<MachinePause>();
    let entity = game.load("chore.snbt");
    game.world().insert_resource(MachinePause::all());
    game.emit(entity, NamedSignal::new("go"));
    spawn(&mut later, &save(&mut game), &mut entities);
    later.until(|game| game.machine::<Loaded<Chores>>(entities[&entity]).is_in("sweeping"));
    assert!(!game.machine::<Loaded<Chores>>(entity).is_in("sweeping"));
}

#[test]
fn a_scene_holds_the_counts() {
    let mut game = Game::new();
    let entity = game.spawn(StateMachine::<Worker>::default()).to_bits();
    let counts = format!(
        r#"{{"fsm_bevy::MachineCounts":[{{"plugin::game::Worker":(last_number:1,first_numbers:[({entity},1)])}}]}}"#
    );
    assert!(save(&mut game).iter().any(|it| it.1 == counts), "{:?}", save(&mut game));
}

/// A game in which a machine was removed from a disabled entity with 7 health.
fn with_waiting_on_cancel() -> (Game, Entity) {
    let mut game = Game::new();
    let entity = game.spawn((Health(7), StateMachine::<Worker>::default()));
    game.world().entity_mut(entity).insert(Disabled).remove::<StateMachine<Worker>>();
    assert_eq!(game.heard(), "working");
    (game, entity)
}

#[test]
fn an_on_cancel_that_waits_is_in_the_scene() {
    let ((mut game, entity), mut later) = (with_waiting_on_cancel(), Game::new());
    later.observe::<Worker>();
    let restored = (0..9).map(|_| later.spawn((Health(3), Disabled))).last().unwrap();
    spawn(&mut later, &save(&mut game), &mut [(entity, restored)].into());
    later.tick(2);
    assert_eq!(later.heard(), "");
    later.world().entity_mut(restored).remove::<Disabled>();
    later.tick(2);
    assert_eq!(later.heard(), "cancelled with Some(3)");
    assert_eq!(later.world().resource::<MachineCounts>(), game.world().resource::<MachineCounts>());
}

#[test]
fn an_on_cancel_from_a_scene_runs_when_its_entity_is_enabled_before_any_tick() {
    let ((mut game, entity), mut later) = (with_waiting_on_cancel(), Game::new());
    let restored = later.spawn((Health(3), Disabled));
    spawn(&mut later, &save(&mut game), &mut [(entity, restored)].into());
    later.world().entity_mut(restored).remove::<Disabled>();
    assert_eq!(later.heard(), "cancelled with Some(3)");
}

#[test]
fn a_scene_that_is_written_over_its_game_leaves_each_on_cancel_to_run_once() {
    let (mut game, entity) = with_waiting_on_cancel();
    let scene = save(&mut game);
    let other = game.spawn((Health(1), StateMachine::<Worker>::default()));
    game.world().entity_mut(other).insert(Disabled).remove::<StateMachine<Worker>>();
    spawn(&mut game, &scene, &mut [(entity, entity)].into());
    game.tick(1);
    for entity in [entity, other] {
        game.world().entity_mut(entity).remove::<Disabled>();
    }
    game.tick(2);
    assert_eq!(game.heard(), "working cancelled with Some(7) cancelled with Some(1)");
}

#[test]
fn the_on_cancel_of_a_despawned_entity_runs_once_after_a_load_over_its_game() {
    let mut game = Game::new();
    let entity = game.spawn(StateMachine::<Worker>::default());
    let log = game.world().remove_resource::<Log>().unwrap();
    game.world().despawn(entity);
    let scene = save(&mut game);
    spawn(&mut game, &scene, &mut [(entity, Entity::PLACEHOLDER)].into());
    game.world().insert_resource(log);
    game.tick(2);
    assert_eq!(game.heard(), "working cancelled with None");
}

fsm! {
    Dice for Stage<'_, '_> {
        data: u32,
        vars: { sides: 6 },
        initial: Rolling,
        endless: true,
        states: [{ name: Rolling, on_enter: |cx| cx.say("start"), on_tick: |cx| {
            let text = format!("{}d{}", cx.fsm.data, cx.fsm.vars().sides);
            cx.say(text);
        }, transitions: [{ when: { chance: 0.5 }, internal: true, action: |cx| cx.say("!") }] }],
    }
}

fn casino() -> Game {
    let mut game = Game::new();
    game.app
        .add_plugins(MachinePlugin::<Dice, Stage<'_, '_>>::default().in_schedule(Update).reflect());
    game
}

#[test]
fn a_game_that_is_loaded_has_the_order_and_the_seeds_of_one_that_goes_on() {
    let play = |game: &mut Game| {
        game.heard();
        game.tick(1);
        game.spawn(StateMachine::new(Dice::with_data(9)));
        game.tick(20);
        game.heard()
    };
    let [(mut first, dice), (mut second, _)] = [(); 2].map(|()| {
        let mut game = casino();
        let dice = [1, 2, 3].map(|it| game.spawn(StateMachine::new(Dice::with_data(it))));
        game.tick(3);
        (game, dice)
    });
    let (scene, mut new) = (save(&mut first), casino());
    spawn(&mut new, &scene, &mut EntityHashMap::new());
    spawn(&mut second, &scene, &mut dice.map(|it| (it, it)).into());
    let mut twice = casino();
    spawn(&mut twice, &save(&mut new), &mut EntityHashMap::new());
    let heard = play(&mut first);
    for mut game in [new, second, twice] {
        assert_eq!(play(&mut game), heard);
    }
}

#[test]
fn machines_that_were_assigned_keep_their_order_in_a_scene() {
    let (mut game, mut later) = (casino(), casino());
    for number in [1, 2, 3] {
        let entity = game.spawn(StateMachine::new(Dice::with_data(0)));
        *game.world().get_mut(entity).unwrap() = StateMachine::new(Dice::with_data(number));
    }
    let scene = save(&mut game);
    let mut entities = scene
        .iter()
        .rev()
        .filter(|it| !it.1.contains("MachineCounts"))
        .map(|it| (it.0, later.spawn(())))
        .collect();
    spawn(&mut later, &scene, &mut entities);
    game.heard();
    let [heard, restored] = [game, later].map(|mut game| {
        game.tick(9);
        game.heard()
    });
    assert_eq!(heard, restored);
}

#[test]
fn a_scene_without_the_counts_adds_machines_after_the_others() {
    let mut game = casino();
    game.spawn(StateMachine::new(Dice::with_data(1)));
    let mut prefab = save(&mut game);
    prefab.retain(|(_, text)| !text.contains("MachineCounts"));
    game.spawn(StateMachine::new(Dice::with_data(2)));
    spawn(&mut game, &prefab, &mut EntityHashMap::new());
    game.heard();
    game.tick(1);
    assert_eq!(game.heard().replace([' ', '!'], ""), "1d62d61d6");
}

#[test]
fn a_machine_that_is_yet_to_start_is_saved_with_what_it_starts_from() {
    for seed in [None, Some(5)] {
        let (mut game, mut later, mut entities) = (casino(), casino(), EntityHashMap::new());
        let setup = Dice::with_data(2).vars(DiceVars { sides: 20 });
        let setup = seed.into_iter().fold(setup, fsm_bevy::runtime::Setup::seed);
        let entity = game.spawn((Disabled, StateMachine::new(setup)));
        spawn(&mut later, &save(&mut game), &mut entities);
        assert_eq!(later.heard(), "");
        game.world().entity_mut(entity).remove::<Disabled>();
        let [heard, restored] = [game, later].map(|mut game| {
            game.tick(20);
            game.heard()
        });
        assert!(heard.starts_with("start 2d20"), "{heard}");
        assert_eq!(heard, restored);
    }
}

#[test]
fn one_that_a_scene_has_brought_starts_when_the_game_inserts_it() {
    let (mut game, mut later, mut entities) = (casino(), casino(), EntityHashMap::new());
    let entity = game.spawn((Disabled, StateMachine::<Dice>::default()));
    spawn(&mut later, &save(&mut game), &mut entities);
    let machine = later.world().entity_mut(entities[&entity]).take::<StateMachine<Dice>>();
    later.spawn(machine.unwrap());
    assert_eq!(later.heard(), "start");
}

#[test]
fn a_loaded_machine_that_is_yet_to_start_is_saved_with_its_values_and_signals() {
    const MINER: &str = r#"{ initial: a, vars: { ore: 0 }, states: [
        { name: a, on_enter: "say start", transitions: [{ on: go, to: b }] }, { name: b, final: true }] }"#;
    for has_loaded in [false, true] {
        let (mut game, mut later, mut entities) = (Game::new(), Game::new(), EntityHashMap::new());
        game.write("miner.snbt", MINER);
        later.write("miner.snbt", MINER);
        let template = game.assets().load("miner.snbt");
        let machine = Chore::load(template.clone()).with_var("ore", 7).named("gimli");
        if has_loaded {
            game.until(|game| game.assets().is_loaded(&template));
        }
        game.world().remove_resource::<Log>();
        let entity = game.spawn(machine);
        game.emit(entity, NamedSignal::new("go"));
        spawn(&mut later, &save(&mut game), &mut entities);
        later.until(|game| game.machine::<Loaded<Chores>>(entities[&entity]).status().is_some());
        let machine = later.machine::<Loaded<Chores>>(entities[&entity]);
        assert_eq!(
            (machine.state(), machine.var("ore"), machine.name()),
            (Some("b"), Some(7.into()), Some("gimli"))
        );
        assert_eq!(later.heard(), "start");
    }
}

const QUITTER: &str = r#"{ initial: a, on_cancel: "say bye", states: [
    { name: a, on_enter: "say hello", transitions: [{ on: go, to: b }] }, { name: b, final: true }] }"#;

/// A game with a machine of that template, into which a scene has just brought another's `on_cancel`.
fn with_quitters() -> (Game, Entity) {
    let [(mut game, entity), (mut earlier, gone)] = [(); 2].map(|()| {
        let mut game = Game::new();
        game.write("quitter.snbt", QUITTER);
        let entity = game.load("quitter.snbt");
        (game, entity)
    });
    earlier.world().entity_mut(gone).insert(Disabled).remove::<Chore>();
    let scene = save(&mut earlier);
    // This one waits from before the load, and goes on waiting.
    let sleeper = game.load("quitter.snbt");
    game.world().entity_mut(sleeper).insert(Disabled).remove::<Chore>();
    game.heard();
    spawn(&mut game, &scene, &mut [(gone, Entity::PLACEHOLDER)].into());
    (game, entity)
}

#[test]
fn a_saved_on_cancel_runs_in_the_first_tick_if_its_template_is_there() {
    let (mut game, _) = with_quitters();
    game.tick(1);
    assert_eq!(game.heard(), "bye");
    game.tick(3);
    assert_eq!(game.heard(), "");
}

#[test]
fn a_saved_on_cancel_runs_before_the_next_machine_starts() {
    let (mut game, _) = with_quitters();
    game.spawn(Chore::load(game.assets().load("quitter.snbt")));
    game.world().flush();
    assert_eq!(game.heard(), "bye hello");
    game.tick(3);
    assert_eq!(game.heard(), "");
}

#[test]
fn a_machine_that_a_scene_has_just_written_is_cancelled_at_once() {
    let (mut game, entity) = with_quitters();
    game.tick(1);
    let scene = save(&mut game);
    spawn(&mut game, &scene, &mut [(entity, entity)].into());
    game.heard();
    game.world().despawn(entity);
    assert_eq!(game.heard(), "bye");
    game.tick(3);
    assert_eq!(game.heard(), "");
}

#[test]
fn a_replacement_waits_for_the_template_of_the_machine_that_it_cancels() {
    const HEIR: &str = r#"{ initial: a, states: [
        { name: a, on_enter: "say heir", transitions: [{ on: go, to: b }] },
        { name: b, on_enter: "say gone", final: true }] }"#;
    for (old, heard) in [(QUITTER, "bye heir gone"), ("{ broken", "heir gone")] {
        let (mut game, mut later, mut entities) = (Game::new(), Game::new(), EntityHashMap::new());
        game.write("quitter.snbt", QUITTER);
        let entity = game.load("quitter.snbt");
        later.write("quitter.snbt", old);
        later.write("heir.snbt", HEIR);
        later.load("heir.snbt");
        later.heard();
        spawn(&mut later, &save(&mut game), &mut entities);
        let heir = Chore::load(later.assets().load("heir.snbt"));
        later.world().entity_mut(entities[&entity]).insert(heir);
        later.emit(entities[&entity], NamedSignal::new("go"));
        later.until(|game| game.machine::<Loaded<Chores>>(entities[&entity]).state() == Some("b"));
        assert_eq!(later.heard(), heard);
    }
}

#[test]
fn a_loaded_machines_on_cancel_is_in_the_scene() {
    let (mut game, mut later) = (Game::new(), Game::new());
    game.write("quitter.snbt", QUITTER);
    later.write("quitter.snbt", QUITTER);
    later.observe::<Loaded<Chores>>();
    let entity = game.load("quitter.snbt");
    game.world().entity_mut(entity).insert(Disabled).remove::<Chore>();
    spawn(&mut later, &save(&mut game), &mut [(entity, Entity::PLACEHOLDER)].into());
    later.until(|game| !game.log().is_empty());
    later.tick(2);
    assert_eq!(later.heard(), "bye");
}

#[test]
fn the_names_that_scenes_hold_stay_as_they_are() {
    assert_eq!(GuestOf::type_path(), "fsm_bevy::family::guests::GuestOf");
    assert_eq!(Guests::type_path(), "fsm_bevy::family::guests::Guests");
    assert_eq!(GlobalHolder::type_path(), "fsm_bevy::names::GlobalHolder");
    assert_eq!(MachineCounts::type_path(), "fsm_bevy::MachineCounts");
    // Families and counts know a chart by the name of its type.
    assert!(std::any::type_name::<Loaded<Chores>>().starts_with("fsm_bevy::loaded::Loaded<"));
}
