//! Owners and children that go to other entities, also by way of a scene.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_bevy::Chart;
use fsm_bevy::prelude::*;

use super::{Arena, BOSS, Boss, CANCELLED, Demon, Demons, Imp, ImpSignal};
use crate::game::{Busy, Game, Health, Stage};
use crate::moving::Way;
use crate::scenes;

#[test]
fn a_family_stays_one_however_its_machines_are_moved() {
    fn move_away<C: Chart>(game: &mut Game, from: Entity, way: Way) -> Entity
    where
        StateMachine<C>: Default,
    {
        let to = game.spawn(Health(5));
        way.carry::<C>(game.world(), from, to);
        game.tick(1);
        game.world().despawn(from);
        game.heard();
        to
    }
    for way in Way::ALL {
        let mut arena = Arena::new(true);
        let minion = arena.minions()[0];
        let minion = move_away::<Imp>(&mut arena.game, minion, way);
        arena.boss = move_away::<Boss>(&mut arena.game, arena.boss, way);
        assert_eq!(arena.scare(minion), "health 5 coming less", "{way:?}");
        let familiar = arena.familiar();
        assert_eq!(arena.scare(familiar), "health 5 coming less", "{way:?}");
        assert_eq!(arena.tell("calm"), "cancelled", "{way:?}");
    }
}

#[test]
fn an_owner_keeps_its_guests_if_its_old_entity_is_despawned_at_once() {
    for way in Way::ALL {
        let mut arena = Arena::new(true);
        let (guest, to) = (arena.familiar(), arena.game.spawn(Health(5)));
        way.carry::<Boss>(arena.game.world(), arena.boss, to);
        arena.game.world().despawn(std::mem::replace(&mut arena.boss, to));
        assert_eq!(arena.familiar(), guest, "{way:?}");
        assert_eq!(arena.scare(guest), "health 5 coming less", "{way:?}");
    }
}

#[test]
fn guests_wait_for_an_owner_that_was_taken_from_an_entity_that_is_gone() {
    for (is_restored, is_dropped) in [(false, false), (false, true), (true, false)] {
        let mut arena = Arena::new(true);
        if is_restored {
            let (mut game, mut entities) = (Arena::empty(true), EntityHashMap::new());
            scenes::spawn(&mut game, &scenes::save(&mut arena.game), &mut entities);
            arena = Arena { game, boss: entities[&arena.boss], ..arena };
            arena.tick();
        }
        let guest = arena.familiar();
        let mut boss = arena.game.world().entity_mut(arena.boss);
        let machine = boss.take::<StateMachine<Boss>>().unwrap();
        boss.despawn();
        arena.game.emit(guest, ImpSignal::Flee);
        assert_eq!(arena.tick() + &arena.tick(), "");
        if is_dropped {
            drop(machine);
            assert_eq!(arena.tick(), CANCELLED);
            assert!(arena.game.world().get_entity(guest).is_err());
        } else {
            arena.boss = arena.game.spawn((Health(5), machine));
            assert_eq!(arena.scare(arena.boss), "health 5 coming less");
        }
    }
}

#[test]
fn an_owner_that_was_taken_hears_what_its_children_have_sent_meanwhile() {
    for is_moved in [false, true] {
        let mut arena = Arena::new(true);
        let minion = arena.minions()[0];
        let machine = arena.game.world().entity_mut(arena.boss).take::<StateMachine<Boss>>();
        assert_eq!(arena.scare(minion) + &arena.tick(), "health 1");
        let to = if is_moved { arena.game.spawn(()) } else { arena.boss };
        arena.game.world().entity_mut(to).insert(machine.unwrap());
        assert_eq!(arena.tick(), "coming less");
    }
}

#[test]
fn children_end_when_their_owner_goes_to_another_game() {
    let (mut arena, mut other) = (Arena::new(true), Arena::empty(true));
    let machine = arena.game.world().entity_mut(arena.boss).take::<StateMachine<Boss>>();
    other.spawn(machine.unwrap());
    assert_eq!(arena.tick(), CANCELLED);
}

#[test]
fn the_clone_of_a_guest_is_despawned_with_its_entity() {
    let mut arena = Arena::new(true);
    let guest = arena.familiar();
    let clone = arena.game.world().entity_mut(guest).clone_and_spawn();
    arena.game.world().despawn(arena.boss);
    assert!(arena.game.world().get_entity(clone).is_err());
}

#[test]
fn a_family_that_is_taken_whole_is_one_again_in_whatever_order_it_comes_back() {
    for owner_at in 0..3 {
        let mut arena = Arena::new(true);
        let minions = arena.minions();
        let world = arena.game.world();
        let mut boss = world.entity_mut(arena.boss).take::<StateMachine<Boss>>();
        let mut imps: Vec<StateMachine<Imp>> =
            minions.iter().map(|&it| world.entity_mut(it).take().unwrap()).collect();
        for turn in 0..3 {
            match boss.take_if(|_| turn == owner_at) {
                Some(boss) => arena.boss = world.spawn(boss).id(),
                None => _ = world.spawn((Health(2), imps.pop().unwrap())),
            }
        }
        assert_eq!(arena.tick(), "", "{owner_at}");
        let minion = arena.minions()[0];
        assert_eq!(arena.scare(minion), "health 2 coming less", "{owner_at}");
        assert_eq!(arena.tell("calm"), "cancelled cancelled", "{owner_at}");
    }
}

#[test]
fn an_owner_and_a_child_that_are_both_assigned_stay_related() {
    for way in [Way::TakeAndAssign, Way::Swap] {
        let mut arena = Arena::new(true);
        let (minion, [boss, imp]) =
            (arena.minions()[0], [4, 5].map(|it| arena.game.spawn(Health(it))));
        way.carry::<Boss>(arena.game.world(), arena.boss, boss);
        way.carry::<Imp>(arena.game.world(), minion, imp);
        arena.tick();
        assert_eq!(arena.scare(imp), "health 5 coming less", "{way:?}");
    }
}

fsm! {
    Lord for Stage<'_, '_> {
        entity: Entity,
        data: [Option<Entity>; 2],
        initial: Hall,
        endless: true,
        states: [
            { name: Hall, initial: Feast, children: [{ name: steward, uses: Steward }],
              on_enter: |cx| {
                  let cook = cx.fsm.data[0].unwrap();
                  cx.fsm.init_child_as(cook, "cook", Imp::TEMPLATE);
              },
              states: [
                { name: Feast, transitions: [{ on: Sleep, to: Night }],
                  on_enter: |cx| {
                      let bard = cx.fsm.data[1].unwrap();
                      cx.fsm.init_child_as(bard, "bard", Imp::TEMPLATE);
                  } },
                { name: Night, transitions: [{ after: 99, to: Feast }] },
            ] },
        ],
    }
}

fsm! {
    Steward for Stage<'_, '_> {
        entity: Entity,
        initial: Serving,
        endless: true,
        states: [{ name: Serving, children: [{ name: page, uses: Imp }], transitions: [{ after: 99, to: Serving }] }],
    }
}

/// A lord, and the entities of its children in `Hall` and in `Feast`.
fn court() -> (Game, Entity, [Entity; 2]) {
    let mut game = Arena::empty(true);
    game.app.add_plugins((
        MachinePlugin::<Lord, Stage<'_, '_>>::default().in_schedule(bevy_app::Update),
        MachinePlugin::<Steward, Stage<'_, '_>>::default().in_schedule(bevy_app::Update),
    ));
    let imps = [(); 2].map(|()| game.spawn(()));
    let lord = game.spawn(StateMachine::new(Lord::with_data(imps.map(Some))));
    game.tick(1);
    (game, lord, imps)
}

#[test]
fn children_that_change_places_keep_their_states() {
    for is_taken in [false, true] {
        let (mut game, lord, [first, second]) = court();
        let world = game.world();
        if is_taken {
            let [cook, bard]: [StateMachine<Imp>; 2] =
                [first, second].map(|it| world.entity_mut(it).take().unwrap());
            world.entity_mut(second).insert(cook);
            world.entity_mut(first).insert(bard);
        } else {
            Way::Swap.carry::<Imp>(world, first, second);
        }
        game.tick(1);
        game.emit(lord, LordSignal::Sleep);
        let left = [first, second].map(|it| {
            game.world().get::<StateMachine<Imp>>(it).map(StateMachine::name) == Some(Some("cook"))
        });
        assert_eq!(left, [false, true]);
        assert!(game.world().get::<StateMachine<Imp>>(first).is_none());
    }
}

#[test]
fn the_guests_of_a_guest_follow_too() {
    for is_despawned_first in [false, true] {
        let (mut game, lord, _) = court();
        let world = game.world();
        let machine = world.entity_mut(lord).take::<StateMachine<Lord>>().unwrap();
        if is_despawned_first {
            world.despawn(lord);
        }
        let new = world.spawn((Health(5), machine)).id();
        _ = world.try_despawn(lord);
        game.tick(1);
        game.heard();
        game.emit(new, ImpSignal::Flee);
        assert_eq!(game.heard(), "health 5");
    }
}

#[test]
fn children_that_change_places_are_still_their_owners() {
    let mut arena = Arena::new(true);
    let [first, second] = arena.minions()[..] else { panic!("there are two") };
    Way::Swap.carry::<Imp>(arena.game.world(), first, second);
    assert_eq!(arena.tick(), "");
    assert_eq!(arena.tell("calm"), "cancelled cancelled cancelled");
}

#[test]
fn a_child_that_is_written_over_its_sibling_ends_only_that() {
    let mut arena = Arena::new(true);
    let [first, second] = arena.minions()[..] else { panic!("there are two") };
    Way::TakeAndAssign.carry::<Imp>(arena.game.world(), first, second);
    assert_eq!(arena.tick() + &arena.tick(), "less");
    assert_eq!(arena.tell("calm"), "cancelled cancelled");
}

#[test]
fn a_guest_is_despawned_once_its_machine_has_moved_away() {
    for way in [Way::TakeAndInsert, Way::TakeAndAssign, Way::MoveComponents] {
        let mut arena = Arena::new(true);
        let (guest, to) = (arena.familiar(), arena.game.spawn(Health(5)));
        way.carry::<Imp>(arena.game.world(), guest, to);
        arena.tick();
        assert!(arena.game.world().get_entity(guest).is_err(), "{way:?}");
        assert_eq!(arena.scare(to), "health 5 coming less", "{way:?}");
    }
}

#[test]
fn an_owner_that_moves_in_a_pause_hears_its_children() {
    for way in Way::ALL {
        let mut arena = Arena::new(true);
        let (minion, to) = (arena.minions()[0], arena.game.spawn(()));
        arena.tick();
        arena.game.world().insert_resource(MachinePause::all());
        way.carry::<Boss>(arena.game.world(), arena.boss, to);
        arena.tick();
        arena.game.world().remove_resource::<MachinePause>();
        assert_eq!(arena.scare(minion), "health 1 coming less", "{way:?}");
    }
}

#[test]
fn a_guest_is_disabled_with_the_entity_to_which_its_owner_moves() {
    for way in Way::ALL {
        let mut arena = Arena::new(true);
        let (guest, to) = (arena.familiar(), arena.game.spawn(Disabled));
        way.carry::<Boss>(arena.game.world(), arena.boss, to);
        arena.tick();
        assert!(arena.game.world().entity(guest).contains::<Disabled>(), "{way:?}");
        Way::TakeAndInsert.carry::<Boss>(arena.game.world(), to, arena.boss);
        assert!(!arena.game.world().entity(guest).contains::<Disabled>(), "{way:?}");
    }
}

#[test]
fn children_are_cancelled_in_the_order_of_their_insertion_whatever_their_entities() {
    #[derive(Resource, Default)]
    struct Ended(Vec<Entity>);
    for is_reversed in [false, true] {
        let mut arena = Arena::new(true);
        let mut homes = [(); 2].map(|()| arena.game.spawn(()));
        homes.rotate_left(is_reversed.into());
        for (minion, home) in arena.minions().into_iter().zip(homes) {
            Way::TakeAndInsert.carry::<Imp>(arena.game.world(), minion, home);
        }
        arena.game.app.init_resource::<Ended>().add_observer(
            |on: On<'_, '_, Finished<Imp>>, mut ended: ResMut<'_, Ended>| ended.0.push(on.entity),
        );
        arena.tell("calm");
        assert_eq!(arena.game.world().resource::<Ended>().0[1..], homes);
    }
}

#[test]
fn spawning_a_scene_leaves_its_waiting_signals_for_the_next_tick() {
    super::in_both_engines(|mut arena| {
        let (guest, is_compiled) = (arena.familiar(), arena.is_compiled);
        arena.game.world().insert_resource(MachinePause::all());
        if is_compiled {
            arena.game.emit(guest, ImpSignal::Flee);
        } else {
            arena.game.emit(guest, NamedSignal::new("flee"));
        }
        let (scene, mut game) = (scenes::save(&mut arena.game), Arena::empty(is_compiled));
        let template = game.assets().load::<MachineTemplate>("imp.snbt");
        game.until(|game| game.assets().is_loaded(&template));
        let mut entities = EntityHashMap::from([(arena.boss, game.spawn(Health(9)))]);
        scenes::spawn(&mut game, &scene, &mut entities);
        assert_eq!(game.heard(), "");
        game.tick(1);
        assert!(game.heard().starts_with("health 9"));
    });
}

/// A game that has spawned a scene of loaded machines, and has not had the time to load a template.
fn just_restored() -> Arena {
    let (mut arena, mut game, mut entities) =
        (Arena::new(false), Game::new(), EntityHashMap::new());
    game.write("boss.snbt", BOSS);
    game.write("imp.snbt", include_str!("../imp.snbt"));
    let demons = LoadedPlugin::<Demons>::default().in_schedule(bevy_app::Update);
    game.app.add_plugins(demons.while_in("brood", Busy).reflect());
    entities.insert(arena.boss, game.spawn(Busy));
    scenes::spawn(&mut game, &scenes::save(&mut arena.game), &mut entities);
    let boss = entities[&arena.boss];
    assert_eq!(game.machine::<Loaded<Demons>>(boss).status(), None);
    Arena { game, boss, is_compiled: false }
}

#[test]
fn a_restored_owner_that_moves_before_its_template_has_loaded_keeps_its_children() {
    let mut arena = just_restored();
    let (from, to) = (arena.boss, arena.game.spawn(()));
    arena.game.world().entity_mut(from).move_components::<Demon>(to);
    arena.boss = to;
    arena.game.until(|game| {
        let demons = game.app.world().iter_entities().filter_map(|it| it.get::<Demon>());
        demons.filter(|it| it.is_running()).count() == 4
    });
    assert_eq!([from, to].map(|it| arena.game.is_busy(it)), [false, true]);
    assert_eq!(arena.tell("calm"), CANCELLED);
}

#[test]
fn a_restored_family_that_is_despawned_before_its_templates_have_loaded_is_cancelled() {
    let Arena { mut game, boss, .. } = just_restored();
    game.observe::<Loaded<Demons>>();
    game.world().despawn(boss);
    game.until(|game| game.log().iter().filter(|&it| it == "Cancelled").count() == 4);
    assert_eq!(game.heard().matches("cancelled").count(), 3);
}

#[test]
fn a_restored_machine_whose_template_has_arrived_takes_a_triggered_signal_at_once() {
    let Arena { mut game, boss, .. } = just_restored();
    let template = game.assets().load::<MachineTemplate>("boss.snbt");
    let has_arrived = (0..60_000).any(|_| {
        game.world().run_schedule(bevy_app::PreUpdate);
        std::thread::sleep(std::time::Duration::from_millis(1));
        game.assets().is_loaded(&template)
    });
    assert!(has_arrived && game.machine::<Loaded<Demons>>(boss).status().is_none());
    game.emit(boss, NamedSignal::new("calm"));
    assert!(game.machine::<Loaded<Demons>>(boss).is_in("asleep"));
}
