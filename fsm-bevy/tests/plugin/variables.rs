//! Variables, kept signals and questions.

use bevy_app::Update;
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use fsm_bevy::prelude::*;
use fsm_bevy::runtime::{Number, VarError};
use fsm_bevy::{Chart, Takes};

use crate::game::{Busy, Chore, Chores, Game, Stage};

fsm! {
    Kettle for Stage<'_, '_> {
        vars: { water: { start: 0, range: [0, 9] }, heat: 0, lit: false },
        signals: { Fill: { amount: int } },
        private: [Whistle],
        never: [{ if: heat < 0 }],
        initial: Cold,
        endless: true,
        states: [
            { name: Cold, transitions: [
                { on: Fill, if: amount > 0, internal: true, action: { set: water += amount } },
                { if: lit, to: Heating },
            ] },
            { name: Heating, tags: [hot], defer: Fill, transitions: [{ after: 3, to: Boiling }] },
            { name: Boiling, on_tick: [{ set: heat += 1 }, { raise: Whistle }], defer: Fill,
              transitions: [{ on: Whistle, if: heat > 50, to: Cold }] },
        ],
    }
}

type Param = Stage<'static, 'static>;

fn new_game() -> Game {
    let mut game = Game::new();
    let kettles = MachinePlugin::<Kettle, Param>::default().in_schedule(Update);
    game.app.add_plugins(kettles.while_in(KettleState::Heating, Busy));
    game
}

fn loaded(game: &mut Game) -> Chore {
    let template = Kettle::TEMPLATE.to_value().unwrap();
    Chore::load(game.world().resource_mut::<Assets<MachineTemplate>>().add(template))
}

fn fill(amount: i64) -> NamedSignal {
    NamedSignal::new("Fill").with_field("amount", amount)
}

fn edit<C: Chart>(game: &mut Game, entity: Entity) -> Mut<'_, StateMachine<C>> {
    game.world().get_mut(entity).unwrap()
}

fn changes<C: Chart>(game: &mut Game, entity: Entity, act: impl FnOnce(&mut Game)) -> bool {
    let last = |game: &mut Game| edit::<C>(game, entity).last_changed();
    let before = last(game);
    game.world().increment_change_tick();
    act(game);
    last(game) != before
}

fn can<C: Takes<Param>>(game: &mut Game, entity: Entity, signal: C::Signal) -> Option<bool> {
    let ask = move |mut ask: Ask<'_, '_, C, Param>| ask.can(entity, &signal).ok();
    game.world().run_system_once(ask).unwrap()
}

#[test]
fn a_compiled_machine_starts_with_values_and_a_write_wakes_it() {
    let mut game = new_game();
    let vars = KettleVars { water: 20, ..KettleVars::default() };
    let entity = game.spawn(StateMachine::new(Kettle::setup().vars(vars)));
    game.tick(5);
    let mut kettle = edit::<Kettle>(&mut game, entity);
    let vars = kettle.vars();
    assert_eq!((vars.water, kettle.has_tag("hot")), (9, false));
    assert_eq!(kettle.set_var("milk", 1), Err(VarError::Unknown));
    kettle.set_vars(KettleVars { lit: true, ..vars });
    game.tick(1);
    assert!(game.machine::<Kettle>(entity).has_tag("hot") && game.is_busy(entity));
}

#[test]
fn a_loaded_machine_starts_with_values_and_a_write_wakes_it() {
    let mut game = new_game();
    let kettle = loaded(&mut game).with_var("water", 2);
    let entity = game.spawn(kettle);
    edit::<Loaded<Chores>>(&mut game, entity).set_var("heat", 7).unwrap();
    game.tick(5);
    game.emit(entity, fill(3));
    let mut kettle = edit::<Loaded<Chores>>(&mut game, entity);
    assert_eq!(["water", "heat"].map(|it| kettle.var(it)), [5, 7].map(|it| Some(Number::Int(it))));
    assert_eq!(kettle.set_var("milk", 1), Err(VarError::Unknown));
    kettle.set_var("lit", true).unwrap();
    game.tick(1);
    assert!(game.machine::<Loaded<Chores>>(entity).has_tag("hot"));
}

#[test]
fn a_start_value_that_fits_no_variable_keeps_the_machine_waiting() {
    let mut game = new_game();
    let kettle = loaded(&mut game).with_var("water", true);
    let entity = game.spawn(kettle);
    game.tick(3);
    let kettle = game.machine::<Loaded<Chores>>(entity);
    assert_eq!(kettle.status(), None);
}

#[test]
fn a_kept_signal_or_a_variable_alone_is_a_change() {
    let mut game = new_game();
    let vars = KettleVars { lit: true, ..KettleVars::default() };
    let entity = game.spawn(StateMachine::new(Kettle::setup().vars(vars)));
    game.tick(1);
    let fill = |game: &mut Game| game.emit(entity, KettleSignal::Fill { amount: 1 });
    assert!(changes::<Kettle>(&mut game, entity, fill));
    assert!(!changes::<Kettle>(&mut game, entity, fill), "there is room for one");
    assert!(!changes::<Kettle>(&mut game, entity, |game| game.tick(1)));
    game.tick(2);
    assert!(changes::<Kettle>(&mut game, entity, |game| game.tick(1)));
    assert_eq!(game.machine::<Kettle>(entity).vars().heat, 1);
}

#[test]
fn a_write_that_breaks_never_is_announced_once() {
    let mut game = new_game();
    let entity = game.spawn(StateMachine::<Kettle>::default());
    game.tick(1);
    game.observe::<Kettle>();
    edit::<Kettle>(&mut game, entity).set_var("heat", -1).unwrap();
    game.tick(3);
    assert_eq!(game.heard(), "Faulted(InvariantViolated)");
}

#[test]
fn asking_changes_nothing() {
    let mut game = new_game();
    let kettle = loaded(&mut game);
    let entity = game.spawn((kettle, StateMachine::<Kettle>::default()));
    game.tick(1);
    assert!(!changes::<Kettle>(&mut game, entity, |game| {
        let signals = [
            KettleSignal::Fill { amount: 1 },
            KettleSignal::Fill { amount: 0 },
            KettleSignal::Whistle,
        ];
        assert_eq!(
            signals.map(|it| can::<Kettle>(game, entity, it)),
            [Some(true), Some(false), None]
        );
    }));
    let answers =
        [fill(1), fill(0), "Whistle".into()].map(|it| can::<Loaded<Chores>>(&mut game, entity, it));
    assert_eq!(answers, [Some(true), Some(false), None]);
}
