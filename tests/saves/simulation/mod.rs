//! Random calls, with saves and rollbacks in between, against a twin that is never interrupted.

mod calls;

use fastrand::Rng;
use fsm_runtime::{Checkpoint, Handle, Shared};

use self::calls::Player;
use crate::formats::Format;
use crate::game::{Game, Mob, World, any_mob, new_game, pick, shuffled_game};
use crate::seeds::seeds;

const CALLS: usize = 300;

struct Session {
    game: Game,
    world: World,
    handles: Vec<Handle>,
    checkpoint: Checkpoint<Shared<World>, Mob>,
}

impl Session {
    fn new(seed: u64) -> Self {
        let (game, world) = (new_game(), World::unruly(seed));
        Self { game, world, handles: Vec::new(), checkpoint: Checkpoint::default() }
    }

    fn call(&mut self, seed: u64) -> String {
        let Self { game, world, handles, .. } = self;
        Player { game, world, handles, rng: Rng::with_seed(seed) }.call()
    }

    /// Carries on in a new runtime.
    fn restart(&mut self, rng: &mut Rng) {
        let save = pick(rng, Format::ALL).carry(&self.game.snapshot().unwrap());
        let mut game = shuffled_game(rng);
        *game.storage_mut() = self.game.storage().clone();
        game.restore(&save).unwrap();
        self.game = game;
    }

    /// Makes calls, and takes them back.
    fn speculate(&mut self, rng: &mut Rng) {
        self.game.checkpoint_into(&mut self.checkpoint).unwrap();
        for _ in 0..rng.u8(1..3) {
            self.stray(rng);
            self.game.roll_back(&self.checkpoint);
        }
    }

    /// Makes calls, and loads a save from before them into the same runtime.
    fn quickload(&mut self, rng: &mut Rng) {
        let (save, templates) = (self.game.snapshot().unwrap(), self.game.storage().clone());
        self.stray(rng);
        *self.game.storage_mut() = templates;
        self.game.restore(&save).unwrap();
    }

    fn stray(&mut self, rng: &mut Rng) {
        let known = self.handles.len();
        for _ in 0..rng.u8(..12) {
            self.call(rng.u64(..));
        }
        self.handles.truncate(known);
    }

    /// Does something that leaves the runtime as it was, with a world that the hooks can spoil.
    fn interrupt(&mut self, rng: &mut Rng) {
        let world = std::mem::replace(&mut self.world, World::unruly(rng.u64(..)));
        pick(rng, [Self::restart, Self::restart, Self::speculate, Self::quickload])(self, rng);
        self.world = world;
    }

    /// Unloads an entity and loads it again, which gives its machines new handles.
    fn reload_entity(&mut self, mob: Mob, format: Option<Format>) -> Vec<Handle> {
        let save = self.game.snapshot_entity(&mob).unwrap();
        let each = |game: &Game| -> Vec<_> {
            save.names().map(|name| game.snapshot_machine((mob, name)).unwrap()).collect()
        };
        let (before, read) = (each(&self.game), format.map(|format| format.carry(&save)));
        self.game.remove_entity(&mob);
        let handles = self.game.restore_entity(mob, read.as_ref().unwrap_or(&save)).unwrap();
        assert_eq!(each(&self.game), before);
        self.handles.extend(&handles);
        handles
    }
}

#[test]
fn an_interrupted_runtime_cannot_be_told_from_its_twin() {
    for seed in seeds(0..10) {
        let (mut twin, mut session) = (Session::new(seed), Session::new(seed));
        let rng = &mut Rng::with_seed(!seed);
        for number in 0..CALLS {
            let (call, mob, case) =
                (rng.u64(..), any_mob(rng), format!("seed {seed}, call {number}"));
            if rng.u8(..8) == 0 {
                session.interrupt(rng);
                assert_eq!(
                    session.game.snapshot().unwrap(),
                    twin.game.snapshot().unwrap(),
                    "{case}"
                );
            }
            if rng.u8(..25) == 0 {
                let handles = session.reload_entity(mob, Some(pick(rng, Format::ALL)));
                assert_eq!(handles, twin.reload_entity(mob, None), "{case}");
            }
            assert_eq!(session.call(call), twin.call(call), "{case}");
            assert_eq!(session.world.take_log(), twin.world.take_log(), "{case}");
            assert_eq!(session.game.checksum().unwrap(), twin.game.checksum().unwrap(), "{case}");
        }
    }
}

#[test]
fn a_recording_replays_to_the_same_trace() {
    for (seed, format) in seeds(0..8).zip(Format::ALL.into_iter().cycle()) {
        let (mut session, rng) = (Session::new(!seed), &mut Rng::with_seed(seed));
        (0..4).for_each(|_| session.stray(rng));
        let mut replayer = shuffled_game(rng);
        *replayer.storage_mut() = session.game.storage().clone();
        session.world = World::unruly(seed);
        session.game.start_recording().unwrap();
        for _ in 0..CALLS {
            match rng.u8(..100) {
                0 => session.speculate(rng),
                1 => session.quickload(rng),
                2..5 => _ = session.reload_entity(any_mob(rng), None),
                _ => _ = session.call(rng.u64(..)),
            }
        }
        let (recording, world) =
            (format.carry(&session.game.stop_recording().unwrap()), World::unruly(seed));
        let played = replayer.replay(&recording).unwrap().finish(&mut &world);
        played.unwrap_or_else(|error| panic!("seed {seed}, {format:?}: {error}"));
        assert_eq!(world.take_log(), session.world.take_log(), "seed {seed}");
        assert_eq!(replayer.snapshot().unwrap(), session.game.snapshot().unwrap(), "seed {seed}");
    }
}
