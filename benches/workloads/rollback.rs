//! `checkpoint` and `roll-back`: a game that keeps a ring of its last frames. In each frame its crowd
//! ticks, and a few members are replaced. Only the copying is timed.

use std::hint::black_box;

use fsm_runtime::{Checkpoint, Runtime};

use super::polling::{self, Agent};
use super::{Contender, digest, timed};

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

trait Game {
    type Saved: Default;

    fn advance(&mut self);

    fn save(&self, saved: &mut Self::Saved);

    fn load(&mut self, saved: &Self::Saved);

    /// The number of members, and of the frames that they have lived through.
    fn census(&self) -> [u64; 2];
}

struct Session<G: Game> {
    game: G,
    ring: [G::Saved; RING],
    frame: usize,
    way: Way,
}

impl<G: Game> Session<G> {
    fn new(game: G, way: Way) -> Self {
        let mut session = Self { game, ring: Default::default(), frame: 0, way };
        session.fill_ring();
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

impl<G: Game> Contender for Session<G> {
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
        digest(self.game.census())
    }
}

struct ByHand(Vec<[u64; 8]>);

pub(crate) fn by_hand(way: Way) -> impl Contender {
    Session::new(ByHand(vec![[0; 8]; CROWD as usize]), way)
}

impl Game for ByHand {
    type Saved = Vec<[u64; 8]>;

    fn advance(&mut self) {
        self.0.iter_mut().for_each(|item| item[0] += 1);
    }

    fn save(&self, saved: &mut Self::Saved) {
        saved.clone_from(&self.0);
    }

    fn load(&mut self, saved: &Self::Saved) {
        self.0.clone_from(saved);
    }

    fn census(&self) -> [u64; 2] {
        [self.0.len() as u64, self.0[0][0]]
    }
}

/// Starts an entity's machine as some member of the crowd.
type Start<C, M> = fn(&mut Runtime<C, u32>, u32, M, &mut C);

struct Crowd<C: 'static, M> {
    runtime: Runtime<C, u32>,
    context: C,
    members: Vec<M>,
    start: Start<C, M>,
}

impl<C, M: Copy> Crowd<C, M> {
    fn new(
        mut runtime: Runtime<C, u32>,
        mut context: C,
        members: impl Iterator<Item = M>,
        start: Start<C, M>,
    ) -> Self {
        let members: Vec<_> = members.collect();
        for (entity, &member) in (0..).zip(&members) {
            start(&mut runtime, entity, member, &mut context);
        }
        Self { runtime, context, members, start }
    }

    /// Each member has two entities, which take turns.
    fn replace(&mut self, member: u32) {
        let had_first = self.runtime.remove_entity(&member) > 0;
        self.runtime.remove_entity(&(member + CROWD));
        let entity = if had_first { member + CROWD } else { member };
        (self.start)(&mut self.runtime, entity, self.members[member as usize], &mut self.context);
    }
}

impl<C, M: Copy> Game for Crowd<C, M> {
    type Saved = Checkpoint<C, u32>;

    fn advance(&mut self) {
        self.runtime.tick(&mut self.context).expect("no hook can fail");
        let mut random = fastrand::Rng::with_seed(self.runtime.now());
        (0..REPLACED_PER_FRAME).for_each(|_| self.replace(random.u32(..CROWD)));
    }

    fn save(&self, saved: &mut Self::Saved) {
        self.runtime.checkpoint_into(saved).expect("the data is `Clone`");
    }

    fn load(&mut self, saved: &Self::Saved) {
        self.runtime.roll_back(saved);
    }

    fn census(&self) -> [u64; 2] {
        [self.runtime.len() as u64, self.runtime.now()]
    }
}

pub(crate) fn polling(way: Way) -> impl Contender {
    let members = polling::crowd(CROWD);
    Session::new(Crowd::new(Runtime::new(), (), members, polling::start_compiled), way)
}

pub(crate) fn polling_loaded(way: Way) -> impl Contender {
    let agents = polling::crowd(2 * CROWD).map(|(_, agent)| agent).collect::<Vec<Agent>>();
    let states = polling::crowd(CROWD).map(|(state, _)| state);
    Session::new(Crowd::new(polling::loaded_runtime(), agents, states, polling::start_loaded), way)
}

pub(crate) fn sleepy(way: Way) -> impl Contender {
    let members = timed::crowd(CROWD, timed::SLEEPY);
    Session::new(Crowd::new(Runtime::new(), (), members, timed::start_sleeper), way)
}

pub(crate) fn sleepy_loaded(way: Way) -> impl Contender {
    let members = timed::crowd(CROWD, timed::SLEEPY);
    Session::new(Crowd::new(timed::loaded_runtime(), (), members, timed::start_loaded), way)
}
