//! Templates as assets.

use bevy_app::App;
use bevy_asset::{Assets, Handle};
use fsm_bevy::prelude::*;
use fsm_bevy::runtime::template::{Value, export, snbt};

use crate::game::{Chore, Chores, Game, Health};

pub(crate) const CHORE: &str = r#"{ initial: idle, endless: true, states: [
    { name: idle, on_enter: "say idle", transitions: [{ on: go, to: sweeping, action: echo }] },
    { name: sweeping, transitions: [{ when: "health below 5", to: idle }, { after: 100000, to: idle }] },
] }"#;

fn parse(text: &str) -> Value {
    snbt::parse("chore", text).unwrap()
}

#[test]
fn commands_and_predicates_are_bound_by_name() {
    let mut game = Game::new();
    game.write("chore.snbt", CHORE);
    let entity = game.load("chore.snbt");
    game.emit(entity, NamedSignal::new("go").with_payload(3_u32));
    game.tick(2);
    assert_eq!((game.heard(), game.is_busy(entity)), ("idle Some(3)".into(), true));
    game.world().entity_mut(entity).insert(Health(4));
    game.tick(1);
    assert_eq!((game.heard(), game.is_busy(entity)), ("idle".into(), false));
}

#[test]
fn every_format_loads() {
    let json = r#"{"initial": "idle", "states": [{"name": "idle", "final": true}]}"#;
    let set = |path| format!("data modify storage town:fsm {path} set value {json}\n");
    let mut game = Game::new();
    game.write("a.json", json);
    game.write("b.nbt", export::to_nbt(&parse(json)).unwrap());
    game.write("c.csv", "from,event,to\nidle,go,idle\n");
    game.write("d.mcfunction", set("only"));
    game.write("e.mcfunction", set("first") + &set("second"));
    for path in ["a.json", "b.nbt", "c.csv", "d.mcfunction", "e.mcfunction#town:fsm second"] {
        let entity = game.load(path);
        assert_eq!(game.machine::<Loaded<Chores>>(entity).state(), Some("idle"), "{path}");
    }
}

/// The pack's one function writes two templates, each with one state of the same name.
#[test]
fn a_zipped_datapack_loads_by_label() {
    let mut game = Game::new();
    game.write("town.fsm.zip", include_bytes!("town.fsm.zip"));
    for name in ["baker", "smith"] {
        let entity = game.load(&format!("town.fsm.zip#town:fsm {name}"));
        assert_eq!(game.machine::<Loaded<Chores>>(entity).state(), Some(name));
    }
}

#[test]
#[should_panic = "add `LoadedPlugin` after Bevy's `AssetPlugin`"]
fn the_plugin_says_that_it_needs_assets() {
    App::new().add_plugins(LoadedPlugin::<Chores>::default());
}

#[test]
fn a_saved_file_reloads_onto_running_machines() {
    let mut game = Game::new();
    game.write("chore.snbt", CHORE);
    let entity = game.load("chore.snbt");
    game.emit(entity, NamedSignal::new("go"));
    game.tick(30);
    game.observe::<Loaded<Chores>>();
    game.heard();
    let child =
        r#"name: sweeping, initial: hall, states: [{ name: hall, on_enter: "say dusty" }],"#;
    game.write("chore.snbt", CHORE.replace("name: sweeping,", child));
    game.assets().reload("chore.snbt");
    game.until(|game| game.machine::<Loaded<Chores>>(entity).is_in("hall"));
    assert!(game.machine::<Loaded<Chores>>(entity).ticks_in("sweeping") > Some(30));
    assert_eq!((game.heard(), game.is_busy(entity)), ("dusty +hall".into(), true));
}

#[test]
fn a_template_has_what_it_imports() {
    let mut game = Game::new();
    game.write("maid.snbt", r#"{ import: ["./all.snbt"], endless: true, use: chore }"#);
    game.write("all.snbt", r#"{ import: ["chores.snbt"] }"#);
    let chores = format!("{{ parts: {{ chore: {} }} }}", CHORE.replace("endless: true,", ""));
    game.write("chores.snbt", chores.as_str());
    let entity = game.load("maid.snbt");
    assert_eq!(game.heard(), "idle");
    game.write("chores.snbt", chores.replace("idle", "resting"));
    game.assets().reload("maid.snbt");
    game.until(|game| game.machine::<Loaded<Chores>>(entity).is_in("resting"));
}

#[test]
fn a_broken_edit_leaves_the_old_version_and_a_removed_state_falls_back() {
    fn edit(game: &mut Game, handle: &Handle<MachineTemplate>, text: &str) {
        let mut assets = game.world().resource_mut::<Assets<MachineTemplate>>();
        assets.insert(handle, parse(text).into()).unwrap();
        game.tick(3);
    }
    let mut game = Game::new();
    let handle = game.world().resource_mut::<Assets<MachineTemplate>>().add(parse(CHORE));
    let entity = game.spawn(Chore::load(handle.clone()));
    game.tick(1);
    game.emit(entity, NamedSignal::new("go"));
    for (right, wrong) in [("echo", "unbound"), ("on_enter", "on_entre")] {
        edit(&mut game, &handle, &CHORE.replace("sweeping", "mopping").replace(right, wrong));
        assert_eq!(game.machine::<Loaded<Chores>>(entity).state(), Some("sweeping"));
    }
    edit(&mut game, &handle, &CHORE.replace("sweeping", "mopping"));
    assert_eq!(game.machine::<Loaded<Chores>>(entity).state(), Some("idle"));
    assert!(!game.is_busy(entity));
}

#[test]
fn a_machine_waits_while_its_template_cannot_start() {
    let mut game = Game::new();
    let broken = parse(&CHORE.replace("to: sweeping", "to: sweping"));
    let handle = game.world().resource_mut::<Assets<MachineTemplate>>().add(broken);
    let entity = game.spawn(Chore::load(handle));
    game.tick(3);
    game.emit(entity, NamedSignal::new("go"));
    assert_eq!(game.machine::<Loaded<Chores>>(entity).status(), None);
    game.world().despawn(entity);
    assert_eq!(game.heard(), "");
}

#[test]
fn templates_that_share_a_file_are_all_reloaded_or_none() {
    let mut game = Game::new();
    let common = |parameter: &str, state: &str| {
        let states = format!(
            "initial: {state}, states: [{{ name: {state}, transitions: [{{ after: '{parameter}', to: {state} }}] }}]"
        );
        format!("{{ parts: {{ job: {{ params: {{ {parameter}: 9 }}, {states} }} }} }}")
    };
    let user = |with: &str| {
        format!("{{ import: ['common.snbt'], endless: true, use: job, with: {{ {with} }} }}")
    };
    game.write("common.snbt", common("pace", "first"));
    game.write("maid.snbt", user(""));
    game.write("cook.snbt", user("pace: 3"));
    let entities = ["maid.snbt", "cook.snbt"].map(|path| game.load(path));
    let count = move |game: &Game, state| {
        let count =
            entities.iter().filter(|&&it| game.machine::<Loaded<Chores>>(it).is_in(state)).count();
        assert_ne!(count, 1);
        count
    };

    game.write("common.snbt", common("pace", "second"));
    game.assets().reload("maid.snbt");
    game.until(|game| count(game, "second") == 2);

    game.write("common.snbt", common("rate", "third"));
    game.assets().reload("maid.snbt");
    game.until(|game| {
        let assets = game.app.world().resource::<Assets<MachineTemplate>>();
        assets.iter().all(|(_, asset)| format!("{asset:?}").contains("third"))
    });
    game.tick(3);
    assert_eq!(count(&game, "second"), 2);

    game.write("cook.snbt", user("rate: 3"));
    game.assets().reload("cook.snbt");
    game.until(|game| count(game, "third") == 2);
}

#[test]
fn a_machine_whose_template_has_loaded_starts_when_it_is_inserted() {
    let mut game = Game::new();
    game.write("chore.snbt", CHORE);
    let template = game.assets().load("chore.snbt");
    game.until(|game| game.assets().is_loaded(&template));
    let entity = game.spawn((Health(9), Chore::load(template)));
    assert_eq!(game.heard(), "idle");
    game.emit(entity, NamedSignal::new("go"));
    assert!(game.is_busy(entity));
}

#[test]
fn a_signal_starts_a_machine_whose_template_has_loaded_since_the_last_tick() {
    let mut game = Game::new();
    let template = game.world().resource::<Assets<MachineTemplate>>().reserve_handle();
    let entity = game.spawn((Health(9), Chore::load(template.clone())));
    game.tick(1);
    let mut assets = game.world().resource_mut::<Assets<MachineTemplate>>();
    assets.insert(&template, parse(CHORE).into()).unwrap();
    game.emit(entity, NamedSignal::new("go").with_payload(3_u32));
    assert_eq!(game.heard(), "idle Some(3)");
}

#[test]
fn a_signal_waits_for_a_template_that_is_still_loading_unless_the_machine_is_replaced() {
    let mut game = Game::new();
    let template = game.world().resource::<Assets<MachineTemplate>>().reserve_handle();
    let [kept, replaced] = [(); 2].map(|()| game.spawn((Health(9), Chore::load(template.clone()))));
    game.emit(kept, NamedSignal::new("go").with_payload(3_u32));
    game.emit(replaced, NamedSignal::new("go").with_payload(4_u32));
    game.world().entity_mut(replaced).insert(Chore::load(template.clone()));
    game.tick(1);
    assert_eq!(game.heard(), "");
    let mut assets = game.world().resource_mut::<Assets<MachineTemplate>>();
    assets.insert(&template, parse(CHORE).into()).unwrap();
    game.tick(1);
    let heard = game.heard();
    assert!(heard.contains("Some(3)") && !heard.contains("Some(4)"), "{heard}");
}
