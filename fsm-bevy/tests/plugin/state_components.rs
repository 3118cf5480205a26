//! State components that overlap, and those of a machine that is restored.

use std::sync::Mutex;

use bevy_app::prelude::*;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::assets::CHORE;
use crate::game::{Busy, Game};
use crate::scenes::{save, spawn};

#[derive(Component, Clone, Debug, PartialEq)]
struct Hitbox(u32);

#[derive(Component, Clone)]
struct Invulnerable;

#[derive(Clone, Default, MapEntities, Serialize, Deserialize)]
struct Grudges(#[entities] Vec<Entity>);

fsm! {
    Fencer for () {
        data: Grudges,
        signals: [Lunge(Entity)],
        initial: Guarding,
        endless: true,
        states: [
            { name: Guarding, transitions: [{ on: Lunge, to: Lunging, action: |cx, &foe| cx.fsm.data.0.push(foe) }] },
            { name: Lunging, data: Entity = |_, &foe| foe, transitions: [{ on: Roll, to: Rolling }] },
            { name: Rolling, transitions: [{ after: 1, to: Guarding }] },
        ],
    }
}

fn new_game() -> Game {
    let mut game = Game::new();
    let plugin = MachinePlugin::<Fencer>::default()
        .in_schedule(Update)
        .while_in(FencerState::Lunging, (Busy, Hitbox(3)))
        .while_in(FencerState::Rolling, (Busy, Invulnerable));
    game.app.add_plugins(plugin.reflect());
    game
}

fn lunging(game: &mut Game, foe: Entity) -> Entity {
    let fencer = game.spawn(StateMachine::<Fencer>::default());
    game.emit(fencer, FencerSignal::Lunge(foe));
    fencer
}

fn shown(game: &mut Game, fencer: Entity) -> (bool, Option<u32>, bool) {
    let it = game.world().entity(fencer);
    (it.contains::<Busy>(), it.get::<Hitbox>().map(|it| it.0), it.contains::<Invulnerable>())
}

#[test]
fn bundles_that_share_a_component_both_give_it() {
    let mut game = new_game();
    let fencer = lunging(&mut game, Entity::PLACEHOLDER);
    assert_eq!(shown(&mut game, fencer), (true, Some(3), false));
    game.emit(fencer, FencerSignal::Roll);
    assert_eq!(shown(&mut game, fencer), (true, None, true));
    game.tick(1);
    assert_eq!(shown(&mut game, fencer), (false, None, false));
}

#[test]
fn a_restored_value_stays_whether_it_comes_before_the_machine_or_after() {
    let mut game = new_game();
    let fencer = lunging(&mut game, Entity::PLACEHOLDER);
    let machine = game.machine::<Fencer>(fencer).clone();
    let [before, after, together] = [(); 3].map(|()| game.spawn(()));
    game.world().entity_mut(before).insert(Hitbox(9)).insert(machine.clone());
    game.world().entity_mut(after).insert(machine.clone()).insert(Hitbox(9));
    game.world().entity_mut(together).insert((machine, Hitbox(9)));
    game.tick(2);
    for restored in [before, after, together] {
        assert_eq!(shown(&mut game, restored), (true, Some(9), false));
    }
}

#[test]
fn a_scene_maps_the_entities_in_the_data_of_a_machine_and_of_its_states() {
    let (mut game, mut later) = (new_game(), new_game());
    let foe = game.spawn(StateMachine::<Fencer>::default());
    let fencer = lunging(&mut game, foe);
    (0..9).for_each(|_| _ = later.spawn(()));
    let mut entities = EntityHashMap::new();
    spawn(&mut later, &save(&mut game), &mut entities);
    let (machine, moved) = (later.machine::<Fencer>(entities[&fencer]), entities[&foe]);
    assert_ne!(moved, foe);
    assert_eq!((&*machine.data().0, machine.state_data().lunging), (&[moved][..], Some(moved)));
}

#[test]
fn a_save_that_is_loaded_while_the_schedule_stands_still_shows_its_states() {
    let (mut game, mut later) = (new_game(), new_game());
    game.write("chore.snbt", CHORE);
    later.write("chore.snbt", CHORE);
    let (fencer, chore) = (lunging(&mut game, Entity::PLACEHOLDER), game.load("chore.snbt"));
    game.emit(chore, NamedSignal::new("go"));
    later.app.configure_sets(Update, MachineSystems::All.run_if(|| false));
    // One is written over, and the other inserted.
    let standing = later.spawn(StateMachine::<Fencer>::default());
    let mut entities = EntityHashMap::from_iter([(fencer, standing)]);
    spawn(&mut later, &save(&mut game), &mut entities);
    later.until(|game| game.is_busy(entities[&chore]));
    assert_eq!(shown(&mut later, standing), (true, Some(3), false));
}

struct Warnings(Mutex<Vec<String>>);

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn a_state_that_no_loaded_template_has_is_reported() {
    static WARNINGS: Warnings = Warnings(Mutex::new(Vec::new()));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let mut game = Game::new();
    game.write("misspelt.snbt", "{ initial: sweping, states: [{ name: sweping, final: true }] }");
    game.load("misspelt.snbt");
    let warnings = WARNINGS.0.lock().unwrap().clone();
    assert!(
        warnings.iter().any(|it| it.contains("misspelt.snbt") && it.contains("`sweeping`")),
        "{warnings:?}"
    );
}
