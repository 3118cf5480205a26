//! Replays that differ, and calls that cannot be recorded.

use fsm_runtime::save::{Divergence, Recording};
use fsm_runtime::{Bindings, Error, NamedSignal};

use crate::formats::edited;
use crate::game::{
    ADDRESSES, Courier, CourierSignal, Game, LAMP, Mob, World, mob, new_game, parse, run,
};

fn record(calls: impl FnOnce(&mut Game, &mut &World)) -> Result<Recording, Error<Mob>> {
    let mut game = new_game();
    game.start_recording()?;
    calls(&mut game, &mut &World::default());
    game.stop_recording()
}

/// A compiled lamp, and then a loaded one. Both light up at tick 9 and rest at 14.
fn lamps() -> Recording {
    let recording = record(|game, world| {
        game.init_as(mob(1), "light", ADDRESSES[2], world).unwrap();
        game.init_as(mob(2), "light", ADDRESSES[0], world).unwrap();
        run(game, 20);
    });
    recording.unwrap()
}

fn play(mut game: Game, recording: &Recording) -> Result<(), Error<Mob>> {
    game.replay(recording)?.finish(&mut &World::default())
}

fn divergence(old: &str, new: &str) -> Divergence<Mob> {
    let mut game = new_game();
    game.set_template(ADDRESSES[0], parse(&LAMP.replace(old, new))).unwrap();
    let Err(Error::Diverged(divergence)) = play(game, &lamps()) else { panic!() };
    *divergence
}

#[test]
fn a_divergence_has_the_first_tick_and_machine() {
    assert_eq!(
        divergence("after: 5", "after: 6").to_string(),
        "the replay diverges at tick 14, in the machine `light` of entity Mob { zone: 1, id: 2 }: \
         `Lit -> Resting (delay)` was recorded, and nothing happened"
    );
    let Divergence { tick, machine, recorded, .. } = divergence("after: 5", "after: 4");
    assert_eq!((tick, machine.entity, recorded), (13, Some(mob(2)), None));
}

#[test]
fn a_difference_that_moves_no_machine_is_found_at_the_end() {
    let recording = record(|game, world| {
        game.init("post", Courier::TEMPLATE, world).unwrap();
        game.emit("post", CourierSignal::Give(1), world).unwrap();
    });
    let recording = edited(&recording.unwrap(), |json| {
        json["calls"][1]["call"]["emit"]["signal"]["data"]["Give"] = 2.into();
    });
    let Err(Error::Diverged(divergence)) = play(new_game(), &recording) else { panic!() };
    assert_eq!(divergence.machine.name, "post");
}

#[test]
fn a_replay_goes_tick_by_tick() {
    let (mut game, recording, world) = (new_game(), lamps(), &mut &World::default());
    let mut replay = game.replay(&recording).unwrap();
    for tick in 1..=20 {
        assert!(replay.tick(world).unwrap());
        assert_eq!(replay.runtime().now(), tick);
    }
    assert!(!replay.tick(world).unwrap() && !replay.step(world).unwrap());
}

#[test]
fn what_the_runtime_lacks_is_named_and_is_no_divergence() {
    let mut game = new_game();
    game.remove_template(ADDRESSES[0]).unwrap();
    assert!(matches!(play(game, &lamps()), Err(Error::TemplateNotFound { .. })));

    let recording = record(|game, _| _ = game.set_template("game:new lamp", parse(LAMP)).unwrap());
    let unbound = Game::with_bindings(Bindings::new());
    assert!(matches!(play(unbound, &recording.unwrap()), Err(Error::InvalidTemplate { .. })));

    let recording = record(|game, world| {
        game.register_payload::<u8>("byte");
        game.broadcast(ADDRESSES[0], NamedSignal::new("poke").with_payload(1_u8), world).unwrap();
    });
    let error = play(new_game(), &recording.unwrap()).unwrap_err();
    assert!(error.to_string().contains("the payload of `poke`"), "{error}");
}

#[test]
fn a_call_that_cannot_be_recorded_is_made_and_then_reported() {
    let error = record(|game, world| {
        game.init("lamp", ADDRESSES[0], world).unwrap();
        assert!(game.emit("lamp", NamedSignal::new("poke").with_payload(1_u8), world).unwrap());
    });
    assert_eq!(
        error.unwrap_err().to_string(),
        "the payload of `poke` has a type that `register_payload` has not been given"
    );
    let error = record(|game, _| _ = game.bindings_mut()).unwrap_err();
    assert_eq!(error.to_string(), "the bindings were changed during the recording");
    assert_eq!(new_game().stop_recording().unwrap_err().to_string(), "nothing is being recorded");
}
