//! `tree`: a crowd of guards, each with a behavior tree of 22 nodes. Five of its actions run for
//! several ticks, and two of those can be interrupted.

use fsm_runtime::{Progress, Runtime, fsm};

use crate::workloads::{Contender, digest};

pub(crate) const GUARDS: u32 = 1_000;

#[derive(Clone, Default)]
pub(crate) struct Guard {
    luck: u32,
    wounds: u32,
    ammo: u32,
    /// How far off the enemy is, if there is one.
    enemy: Option<u32>,
    /// How many ticks each action has had.
    counts: [u32; 6],
}

impl Guard {
    /// Runs before the tree. An enemy comes or goes on one tick in 32.
    #[inline]
    pub(crate) fn sense(&mut self) {
        self.luck = self.luck.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        match self.luck >> 27 {
            0 => self.enemy = self.enemy.xor(Some(self.luck >> 16 & 15)),
            1 | 2 => self.wounds += u32::from(self.sees_enemy()),
            _ => {}
        }
    }

    #[inline]
    pub(crate) fn is_hurt(&self) -> bool {
        self.wounds >= 3
    }

    #[inline]
    pub(crate) fn sees_enemy(&self) -> bool {
        self.enemy.is_some()
    }

    #[inline]
    pub(crate) fn is_alone(&self) -> bool {
        self.enemy.is_none()
    }

    #[inline]
    pub(crate) fn has_ammo(&self) -> bool {
        self.ammo > 0
    }

    #[inline]
    pub(crate) fn is_in_range(&self) -> bool {
        self.enemy.is_some_and(|distance| distance <= 3)
    }

    /// Counts a tick of an action, which succeeds on every `ticks`th.
    #[inline]
    fn work(&mut self, action: usize, ticks: u32) -> Progress {
        self.counts[action] += 1;
        if self.counts[action].is_multiple_of(ticks) {
            Progress::Success
        } else {
            Progress::Running
        }
    }

    #[inline]
    pub(crate) fn flee(&mut self) -> Progress {
        self.enemy = None;
        self.work(0, 8)
    }

    #[inline]
    pub(crate) fn heal(&mut self) -> Progress {
        self.wounds = 0;
        self.work(1, 8)
    }

    #[inline]
    pub(crate) fn reload(&mut self) -> Progress {
        self.ammo = 6;
        self.work(2, 4)
    }

    #[inline]
    pub(crate) fn shoot(&mut self) -> Progress {
        self.ammo -= 1;
        self.work(3, 1)
    }

    #[inline]
    pub(crate) fn chase(&mut self) -> Progress {
        self.counts[4] += 1;
        self.enemy = self.enemy.map(|distance| distance.saturating_sub(1));
        if self.is_in_range() { Progress::Success } else { Progress::Running }
    }

    #[inline]
    pub(crate) fn patrol(&mut self) -> Progress {
        self.work(5, 16)
    }

    pub(crate) fn checksum(&self) -> u64 {
        digest(self.counts.map(u64::from))
    }
}

pub(crate) fn crowd() -> impl Iterator<Item = Guard> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..GUARDS).map(move |_| Guard { luck: random.u32(..), ..Guard::default() })
}

fsm! {
    Tactics for () {
        data: Guard,
        initial: OnDuty,
        endless: true,
        states: [{ name: OnDuty, on_tick: |cx| cx.fsm.data.sense(), behavior: { selector: [
            { sequence: [
                { condition: |cx| cx.fsm.data.is_hurt() },
                |cx| cx.fsm.data.flee(),
                |cx| cx.fsm.data.heal(),
            ] },
            { sequence: [
                { condition: |cx| cx.fsm.data.sees_enemy() },
                { selector: [
                    { sequence: [
                        { invert: { condition: |cx| cx.fsm.data.has_ammo() } },
                        |cx| cx.fsm.data.reload(),
                    ] },
                    { sequence: [
                        { condition: |cx| cx.fsm.data.is_in_range() },
                        { wait: 4 },
                        |cx| cx.fsm.data.shoot(),
                    ] },
                    { reactive: true, sequence: [
                        { condition: |cx| cx.fsm.data.sees_enemy() },
                        |cx| cx.fsm.data.chase(),
                    ] },
                ] },
            ] },
            { reactive: true, sequence: [
                { condition: |cx| cx.fsm.data.is_alone() },
                |cx| cx.fsm.data.patrol(),
            ] },
        ] } }],
    }
}

struct Compiled(Runtime<(), u32>);

pub(crate) fn compiled() -> impl Contender {
    let mut runtime = Runtime::<(), u32>::new();
    for (entity, guard) in (0..).zip(crowd()) {
        runtime
            .init_as(entity, "ai", Tactics::with_data(guard), &mut ())
            .expect("the name is free");
    }
    Compiled(runtime)
}

impl Contender for Compiled {
    fn round(&mut self) {
        self.0.tick(&mut ()).expect("no hook can fail");
    }

    fn checksum(&self) -> u64 {
        digest(self.0.get_all(Tactics::TEMPLATE).map(|(_, tactics)| tactics.data().checksum()))
    }
}
