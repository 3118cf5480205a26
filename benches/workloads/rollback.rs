//! `checkpoint` and `roll-back`: a game that keeps a ring of its last frames. In each frame its crowd
//! ticks, and a few members are replaced. Only the copying is timed.

use std::hint::black_box;

use fsm_runtime::{Checkpoint, Runtime};

use super::timed::{Countdown, SLEEPY};
use super::{Contender, Game, digest, polling, timed};

const CROWD: u32 = 10_000;
const RING: usize = 8;
const REPLACED_PER_FRAME: usize = 4;

/// Which of the two copies is timed.
#[derive(Clone, Copy)]
pub(crate) enum Way {
    /// Into the oldest place of the ring, after one frame.
    Checkpoint,
    /// Back to the oldest frame of the ring.
    RollBack,
}

trait Rewind {
    type Saved: Default;

    fn advance(&mut self);

    fn save(&self, saved: &mut Self::Saved);

    fn load(&mut self, saved: &Self::Saved);

    /// The number of frames that it has lived through.
    fn age(&self) -> u64;

    /// Of the states of all its members.
    fn digest(&self) -> u64;
}

struct Session<G: Rewind> {
    game: G,
    ring: [G::Saved; RING],
    frame: usize,
    way: Way,
}

impl<G: Rewind> Session<G> {
    fn new(game: G, way: Way) -> Self {
        let mut session = Self { game, ring: Default::default(), frame: 0, way };
        session.fill_ring();
        // The contenders' crowds differ, so each is checked against its own past.
        let saved = session.game.digest();
        (1..RING).for_each(|_| session.advance());
        assert_ne!(session.game.digest(), saved, "the crowd has moved on");
        session.load_oldest();
        assert_eq!(session.game.digest(), saved, "the crowd is back");
        session
    }

    fn advance(&mut self) {
        self.game.advance();
        self.frame += 1;
    }

    fn save(&mut self) {
        self.game.save(black_box(&mut self.ring[self.frame % RING]));
    }

    fn fill_ring(&mut self) {
        for _ in 0..RING {
            self.advance();
            self.save();
        }
    }

    fn load_oldest(&mut self) {
        self.frame -= RING - 1;
        self.game.load(black_box(&self.ring[self.frame % RING]));
    }
}

impl<G: Rewind> Contender for Session<G> {
    fn prepare(&mut self) {
        match self.way {
            Way::Checkpoint => self.advance(),
            Way::RollBack => self.fill_ring(),
        }
    }

    fn round(&mut self) {
        match self.way {
            Way::Checkpoint => self.save(),
            Way::RollBack => self.load_oldest(),
        }
    }

    fn checksum(&self) -> u64 {
        self.game.age()
    }
}

/// A crowd by hand, which is copied as it lies.
struct ByHand<C> {
    crowd: C,
    age: u64,
    tick: fn(&mut C),
    copy_from: fn(&mut C, &C),
    digest: fn(&C) -> u64,
}

impl<C: Default> Rewind for ByHand<C> {
    type Saved = (C, u64);

    fn advance(&mut self) {
        (self.tick)(&mut self.crowd);
        self.age += 1;
    }

    fn save(&self, (crowd, age): &mut (C, u64)) {
        (self.copy_from)(crowd, &self.crowd);
        *age = self.age;
    }

    fn load(&mut self, (crowd, age): &(C, u64)) {
        (self.copy_from)(&mut self.crowd, crowd);
        self.age = *age;
    }

    fn age(&self) -> u64 {
        self.age
    }

    fn digest(&self) -> u64 {
        (self.digest)(&self.crowd)
    }
}

pub(crate) fn polling_by_hand(way: Way) -> impl Contender {
    let (crowd, copy_from) = (polling::by_hand(CROWD), polling::ByHand::copy_from);
    Session::new(
        ByHand { crowd, age: 0, tick: Contender::round, copy_from, digest: Contender::checksum },
        way,
    )
}

pub(crate) fn sleepy_by_hand(way: Way) -> impl Contender {
    let (crowd, copy_from) = (Countdown::new(CROWD, SLEEPY), Countdown::copy_from);
    let (tick, digest) = (|crowd: &mut Countdown| crowd.tick(SLEEPY), Countdown::digest);
    Session::new(ByHand { crowd, age: 0, tick, copy_from, digest }, way)
}

/// Starts an entity's machine as some member of the crowd.
type Start<W, M> = fn(&mut Game<W>, u32, M);

struct Crowd<W: 'static, M> {
    game: Game<W>,
    members: Vec<M>,
    start: Start<W, M>,
}

impl<W, M: Copy> Crowd<W, M> {
    fn new(mut game: Game<W>, members: impl Iterator<Item = M>, start: Start<W, M>) -> Self {
        let members: Vec<_> = members.collect();
        for (entity, &member) in (0..).zip(&members) {
            start(&mut game, entity, member);
        }
        Self { game, members, start }
    }

    /// Each member has two entities, which take turns.
    fn replace(&mut self, member: u32) {
        let had_first = self.game.runtime.remove_entity(&member) > 0;
        self.game.runtime.remove_entity(&(member + CROWD));
        let entity = if had_first { member + CROWD } else { member };
        (self.start)(&mut self.game, entity, self.members[member as usize]);
    }
}

impl<W, M: Copy> Rewind for Crowd<W, M> {
    type Saved = Checkpoint<W, u32>;

    fn advance(&mut self) {
        self.game.tick();
        let mut random = fastrand::Rng::with_seed(self.age());
        (0..REPLACED_PER_FRAME).for_each(|_| self.replace(random.u32(..CROWD)));
    }

    fn save(&self, saved: &mut Self::Saved) {
        self.game.runtime.checkpoint_into(saved).expect("the data is `Clone`");
    }

    fn load(&mut self, saved: &Self::Saved) {
        self.game.runtime.roll_back(saved);
    }

    fn age(&self) -> u64 {
        self.game.runtime.now()
    }

    fn digest(&self) -> u64 {
        digest(self.game.runtime.machines().flat_map(|it| {
            let entity = it.entity().map_or(0, |&it| it.into());
            [entity, digest(it.state().bytes().map(u64::from)), it.ticks_in_state()]
        }))
    }
}

pub(crate) fn polling(way: Way) -> impl Contender {
    let game = Game { runtime: Runtime::new(), world: () };
    Session::new(Crowd::new(game, polling::crowd(CROWD), polling::start_compiled), way)
}

pub(crate) fn polling_loaded(way: Way) -> impl Contender {
    let states = polling::crowd(CROWD).map(|(state, _)| state);
    Session::new(Crowd::new(polling::loaded_game(2 * CROWD), states, polling::start_loaded), way)
}

pub(crate) fn sleepy(way: Way) -> impl Contender {
    let game = Game { runtime: Runtime::new(), world: timed::Entries::default() };
    Session::new(Crowd::new(game, timed::crowd(CROWD, SLEEPY), timed::sleepy::start), way)
}

pub(crate) fn sleepy_loaded(way: Way) -> impl Contender {
    let members = timed::crowd(CROWD, SLEEPY);
    Session::new(Crowd::new(timed::loaded_game(), members, timed::start_loaded), way)
}
