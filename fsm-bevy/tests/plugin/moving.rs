//! A machine goes from one entity to another.

use bevy_app::Update;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use fsm_bevy::Chart;
use fsm_bevy::prelude::*;

use crate::game::{Game, Health, Worker, WorkerSignal};

type Machine = StateMachine<Worker>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Way {
    TakeAndInsert,
    TakeAndAssign,
    MoveComponents,
    ReplaceAndInsert,
    Swap,
}

impl Way {
    pub(crate) const ALL: [Self; 5] = [
        Self::TakeAndInsert,
        Self::TakeAndAssign,
        Self::MoveComponents,
        Self::ReplaceAndInsert,
        Self::Swap,
    ];

    pub(crate) fn carry<C: Chart>(self, world: &mut World, from: Entity, to: Entity)
    where
        StateMachine<C>: Default,
    {
        if matches!(self, Self::TakeAndAssign | Self::Swap) {
            world.entity_mut(to).insert_if_new(StateMachine::<C>::default());
        }
        match self {
            Self::TakeAndInsert => {
                let machine = world.entity_mut(from).take::<StateMachine<C>>().unwrap();
                world.entity_mut(to).insert(machine);
            }
            Self::TakeAndAssign => {
                let machine = world.entity_mut(from).take::<StateMachine<C>>().unwrap();
                *world.get_mut(to).unwrap() = machine;
            }
            Self::MoveComponents => {
                _ = world.entity_mut(from).move_components::<StateMachine<C>>(to);
            }
            Self::ReplaceAndInsert => {
                let machine: StateMachine<C> = std::mem::take(&mut *world.get_mut(from).unwrap());
                world.entity_mut(to).insert(machine);
            }
            Self::Swap => {
                let mut machines = world.query_filtered::<&mut StateMachine<C>, Allow<Disabled>>();
                let [mut from, mut to] = machines.get_many_mut(world, [from, to]).unwrap();
                std::mem::swap(&mut *from, &mut *to);
            }
        }
    }
}

/// A worker has rested for three ticks, and then left an entity with 7 health for one with 3.
fn moved(way: Way) -> (Game, Entity, Entity) {
    let mut game = Game::new();
    let (from, to) = (game.spawn((Health(7), Machine::default())), game.spawn(Health(3)));
    game.emit(from, WorkerSignal::Rest);
    game.tick(3);
    way.carry::<Worker>(game.world(), from, to);
    assert!(!game.heard().contains("cancelled"), "{way:?}");
    (game, from, to)
}

#[test]
fn it_carries_on_with_its_state_components() {
    for way in Way::ALL {
        let (mut game, _, to) = moved(way);
        game.tick(1);
        assert_eq!(game.machine::<Worker>(to).ticks_until_due(), Some(6), "{way:?}");
        assert!(!game.is_busy(to), "{way:?}");
        game.tick(6);
        assert!(game.is_busy(to) && !game.heard().contains("cancelled"), "{way:?}");
    }
}

#[test]
fn it_is_cancelled_once_and_for_its_new_entity() {
    let ends: [fn(EntityWorldMut<'_>); 2] =
        [|it| it.despawn(), |mut it| _ = it.remove::<Machine>()];
    for (way, ticks) in Way::ALL.into_iter().flat_map(|way| [(way, 0), (way, 1)]) {
        for end in ends {
            let (mut game, from, to) = moved(way);
            game.world().entity_mut(from).insert(Disabled);
            game.tick(ticks);
            game.observe::<Worker>();
            game.app
                .add_observer(move |on: On<'_, '_, Finished<Worker>>| assert_eq!(on.entity, to));
            end(game.world().entity_mut(to));
            game.tick(2);
            assert_eq!(game.heard(), "cancelled with Some(3) Cancelled", "{way:?} after {ticks}");
        }
    }
}

#[test]
fn one_that_is_taken_leaves_no_state_components_behind() {
    for way in [Way::TakeAndInsert, Way::TakeAndAssign, Way::MoveComponents] {
        let mut game = Game::new();
        let (from, to) = (game.spawn(Machine::default()), game.spawn(()));
        way.carry::<Worker>(game.world(), from, to);
        assert_eq!([from, to].map(|it| game.is_busy(it)), [false, true], "{way:?}");
    }
}

#[test]
fn one_that_is_taken_in_a_bundle_carries_on() {
    let mut game = Game::new();
    let [removed, from] = [3, 7].map(|it| game.spawn((Health(it), Machine::default())));
    game.world().entity_mut(removed).remove::<(Health, Machine)>();
    assert_eq!(game.heard(), "working working cancelled with Some(3)");

    let bundle = game.world().entity_mut(from).take::<(Health, Machine)>().unwrap();
    game.tick(1);
    let to = game.spawn(bundle);
    game.tick(2);
    assert_eq!(game.machine::<Worker>(to).ticks_until_due(), Some(50));
    assert_eq!((game.heard(), game.is_busy(from), game.is_busy(to)), (String::new(), false, true));

    game.world().entity_mut(to).clear();
    assert_eq!(game.heard(), "cancelled with Some(7)");
}

#[test]
fn one_that_is_assigned_back_sees_its_entity_when_that_is_despawned() {
    let mut game = Game::new();
    let entity = game.spawn((Health(7), Machine::default()));
    let machine = game.world().entity_mut(entity).take::<Machine>().unwrap();
    *game.world().entity_mut(entity).insert(Machine::default()).get_mut().unwrap() = machine;
    game.world().despawn(entity);
    assert_eq!(game.heard(), "working working cancelled with Some(7)");
}

#[test]
fn one_that_is_not_clone_moves_together_with_other_components() {
    #[derive(Default)]
    struct Unique;
    fsm! {
        Statue for () {
            data: Unique,
            initial: Still,
            states: [{ name: Still, transitions: [{ after: 5, to: Dust }] }, { name: Dust, final: true }],
        }
    }
    let mut game = Game::new();
    game.app.add_plugins(MachinePlugin::<Statue>::default().in_schedule(Update));
    let (from, to) = (game.spawn((Health(7), StateMachine::<Statue>::default())), game.spawn(()));
    game.tick(1);
    game.world().entity_mut(from).move_components::<(Health, StateMachine<Statue>)>(to);
    game.tick(1);
    assert_eq!(game.machine::<Statue>(to).ticks_until_due(), Some(3));
    assert_eq!([from, to].map(|it| game.world().get::<Health>(it).is_some()), [false, true]);
}
