//! `polling`: a crowd with 16 bytes of data each. Each of 6 states has its own `on_tick` and two
//! predicates, and 2% of the crowd change state on each tick. In `lockstep` they all do so together.

use fsm_runtime::{Bindings, LoadedCx, Runtime, State, Uses, fsm};

use super::{Contender, Game, digest, parse};

#[derive(Clone, Copy, Default)]
pub(crate) struct Agent {
    luck: u32,
    energy: u32,
    x: u32,
    y: u32,
}

const ONE_PERCENT: u32 = u32::MAX / 100;

impl Agent {
    #[inline]
    fn roll(&mut self) -> u32 {
        self.luck = self.luck.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.luck
    }

    #[inline]
    pub(crate) fn rest(&mut self) {
        self.energy = self.energy.wrapping_add(self.roll() >> 30);
    }

    #[inline]
    pub(crate) fn wander(&mut self) {
        self.x = self.x.wrapping_add(self.roll() >> 28);
    }

    #[inline]
    pub(crate) fn patrol(&mut self) {
        self.y ^= self.roll() >> 24;
    }

    #[inline]
    pub(crate) fn chase(&mut self) {
        self.x = self.x.wrapping_add(self.y & self.roll());
    }

    #[inline]
    pub(crate) fn attack(&mut self) {
        self.energy = self.energy.wrapping_sub(self.roll() & 7);
    }

    #[inline]
    pub(crate) fn flee(&mut self) {
        self.y = self.y.rotate_left(3).wrapping_sub(self.roll());
    }

    #[inline]
    pub(crate) fn is_lucky(&self) -> bool {
        self.luck < ONE_PERCENT
    }

    #[inline]
    pub(crate) fn is_unlucky(&self) -> bool {
        self.luck > u32::MAX - ONE_PERCENT
    }

    pub(crate) fn checksum(&self) -> u64 {
        digest([self.luck, self.energy, self.x, self.y].map(u64::from))
    }
}

/// Each member's first state, as an index, and its data.
pub(crate) fn crowd(size: u32) -> impl Iterator<Item = (usize, Agent)> {
    let mut random = fastrand::Rng::with_seed(2);
    (0..size).map(move |_| (random.usize(..6), Agent { luck: random.u32(..), ..Agent::default() }))
}

/// A crowd that is always in one state, so that every branch of a hand-written loop predicts.
pub(crate) fn lockstep(size: u32) -> impl Iterator<Item = (usize, Agent)> {
    (0..size).map(|_| (0, Agent::default()))
}

#[derive(Clone, Copy)]
enum Mode {
    Rest,
    Wander,
    Patrol,
    Chase,
    Attack,
    Flee,
}

#[derive(Default)]
pub(crate) struct ByHand {
    modes: Vec<Mode>,
    agents: Vec<Agent>,
}

pub(crate) fn by_hand(size: u32) -> ByHand {
    by_hand_of(crowd(size))
}

pub(crate) fn by_hand_of(members: impl Iterator<Item = (usize, Agent)>) -> ByHand {
    let all = [Mode::Rest, Mode::Wander, Mode::Patrol, Mode::Chase, Mode::Attack, Mode::Flee];
    let (modes, agents) = members.map(|(state, agent)| (all[state], agent)).unzip();
    ByHand { modes, agents }
}

impl ByHand {
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.modes.clone_from(&source.modes);
        self.agents.clone_from(&source.agents);
    }
}

impl Contender for ByHand {
    fn round(&mut self) {
        for (mode, agent) in self.modes.iter_mut().zip(&mut self.agents) {
            let ((), lucky, unlucky) = match mode {
                Mode::Rest => (agent.rest(), Mode::Wander, Mode::Chase),
                Mode::Wander => (agent.wander(), Mode::Patrol, Mode::Attack),
                Mode::Patrol => (agent.patrol(), Mode::Chase, Mode::Flee),
                Mode::Chase => (agent.chase(), Mode::Attack, Mode::Rest),
                Mode::Attack => (agent.attack(), Mode::Flee, Mode::Wander),
                Mode::Flee => (agent.flee(), Mode::Rest, Mode::Patrol),
            };
            if agent.is_lucky() {
                *mode = lucky;
            } else if agent.is_unlucky() {
                *mode = unlucky;
            }
        }
    }

    fn checksum(&self) -> u64 {
        digest(self.agents.iter().map(Agent::checksum))
    }
}

fsm! {
    pub(crate) Brain for () {
        data: Agent,
        initial: Rest,
        endless: true,
        allow: [flicker],
        states: [
            { name: Rest, on_tick: |cx| cx.fsm.data.rest(), transitions: [
                { when: |cx| cx.fsm.data.is_lucky(), to: Wander },
                { when: |cx| cx.fsm.data.is_unlucky(), to: Chase },
            ] },
            { name: Wander, on_tick: |cx| cx.fsm.data.wander(), transitions: [
                { when: |cx| cx.fsm.data.is_lucky(), to: Patrol },
                { when: |cx| cx.fsm.data.is_unlucky(), to: Attack },
            ] },
            { name: Patrol, on_tick: |cx| cx.fsm.data.patrol(), transitions: [
                { when: |cx| cx.fsm.data.is_lucky(), to: Chase },
                { when: |cx| cx.fsm.data.is_unlucky(), to: Flee },
            ] },
            { name: Chase, on_tick: |cx| cx.fsm.data.chase(), transitions: [
                { when: |cx| cx.fsm.data.is_lucky(), to: Attack },
                { when: |cx| cx.fsm.data.is_unlucky(), to: Rest },
            ] },
            { name: Attack, on_tick: |cx| cx.fsm.data.attack(), transitions: [
                { when: |cx| cx.fsm.data.is_lucky(), to: Flee },
                { when: |cx| cx.fsm.data.is_unlucky(), to: Wander },
            ] },
            { name: Flee, on_tick: |cx| cx.fsm.data.flee(), transitions: [
                { when: |cx| cx.fsm.data.is_lucky(), to: Rest },
                { when: |cx| cx.fsm.data.is_unlucky(), to: Patrol },
            ] },
        ],
    }
}

pub(crate) fn compiled(size: u32) -> impl Contender {
    compiled_of(crowd(size))
}

pub(crate) fn compiled_of(members: impl Iterator<Item = (usize, Agent)>) -> impl Contender {
    let mut game = Game { runtime: Runtime::new(), world: () };
    for (entity, member) in (0..).zip(members) {
        start_compiled(&mut game, entity, member);
    }
    game
}

pub(crate) fn start_compiled(game: &mut Game<()>, entity: u32, (state, agent): (usize, Agent)) {
    game.start(entity, Brain::with_data(agent).in_states([(BrainState::ALL[state], 0)]));
}

impl Contender for Game<()> {
    fn round(&mut self) {
        self.tick();
    }

    fn checksum(&self) -> u64 {
        digest(self.runtime.get_all(Brain::TEMPLATE).map(|(_, brain)| brain.data().checksum()))
    }
}

const BRAIN: &str = "{ initial: Rest, endless: true, states: [
    { name: Rest, on_tick: rest, transitions: [{ when: lucky, to: Wander }, { when: unlucky, to: Chase }] },
    { name: Wander, on_tick: wander, transitions: [{ when: lucky, to: Patrol }, { when: unlucky, to: Attack }] },
    { name: Patrol, on_tick: patrol, transitions: [{ when: lucky, to: Chase }, { when: unlucky, to: Flee }] },
    { name: Chase, on_tick: chase, transitions: [{ when: lucky, to: Attack }, { when: unlucky, to: Rest }] },
    { name: Attack, on_tick: attack, transitions: [{ when: lucky, to: Flee }, { when: unlucky, to: Wander }] },
    { name: Flee, on_tick: flee, transitions: [{ when: lucky, to: Rest }, { when: unlucky, to: Patrol }] },
] }";

pub(crate) fn loaded(size: u32) -> impl Contender {
    let mut game = loaded_game(size);
    for (entity, (state, _)) in (0..).zip(crowd(size)) {
        start_loaded(&mut game, entity, state);
    }
    game
}

/// A game with the template, the data of that many members, and no machines.
pub(crate) fn loaded_game(size: u32) -> Game<Vec<Agent>> {
    let mut runtime = Runtime::with_bindings(bindings());
    runtime.set_template("bench:ai brain", parse(BRAIN)).expect("the workload loads");
    Game { runtime, world: crowd(size).map(|(_, agent)| agent).collect() }
}

pub(crate) fn start_loaded(game: &mut Game<Vec<Agent>>, entity: u32, state: usize) {
    game.start(entity, Uses::new("bench:ai brain").in_states([(BrainState::NAMES[state], 0)]));
}

fn bindings() -> Bindings<Vec<Agent>, u32> {
    fn index(cx: &LoadedCx<'_, Vec<Agent>, u32>) -> usize {
        cx.fsm.entity().expect("the machines are local") as usize
    }
    fn agent<'a>(cx: &'a mut LoadedCx<'_, Vec<Agent>, u32>) -> &'a mut Agent {
        let index = index(cx);
        &mut cx[index]
    }
    let mut bindings = Bindings::<Vec<Agent>, u32>::new();
    bindings
        .command("rest", |cx| agent(cx).rest())
        .command("wander", |cx| agent(cx).wander())
        .command("patrol", |cx| agent(cx).patrol())
        .command("chase", |cx| agent(cx).chase())
        .command("attack", |cx| agent(cx).attack())
        .command("flee", |cx| agent(cx).flee())
        .predicate("lucky", |cx| cx[index(cx)].is_lucky())
        .predicate("unlucky", |cx| cx[index(cx)].is_unlucky());
    bindings
}

impl Contender for Game<Vec<Agent>> {
    fn round(&mut self) {
        self.tick();
    }

    fn checksum(&self) -> u64 {
        digest(self.world.iter().map(Agent::checksum))
    }
}
