//! The hero as enums and countdowns. Each variant's number is its place among the counters.

use super::{Controls, HeroSignal, Heroes, World};
use crate::workloads::countdown::{Region, enter, then};

type Entries = [u64; 35];

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Well = 2,
    Flinch,
    Stunned,
    GettingUp,
    Dying,
    Dead,
    Spawning,
}

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Stand = 10,
    Walk,
    Run,
    Rise,
    Fall,
    Land,
    Rolling,
}

#[derive(Clone, Copy, PartialEq)]
enum Arms {
    Ready = 18,
    Windup,
    Strike,
    Recover,
    Windup2,
    Strike2,
    Recover2,
    Blocking,
    Casting,
}

#[derive(Clone, Copy, PartialEq)]
enum Stamina {
    Fresh = 28,
    Winded,
    Tired,
}

#[derive(Clone, Copy, PartialEq)]
enum Mana {
    Charged = 32,
    Empty,
    Charging,
}

#[derive(Clone, Copy)]
struct Hero {
    health: Region<Health>,
    legs: Region<Move>,
    arms: Region<Arms>,
    stamina: Region<Stamina>,
    mana: Region<Mana>,
}

impl Hero {
    /// The legs go first, because their conditions ask about the states that the tick began in.
    #[inline]
    fn tick(&mut self, controls: Controls, entries: &mut Entries) {
        self.tick_legs(controls, entries);
        match self.health.state {
            Health::Well => {}
            Health::Flinch | Health::GettingUp | Health::Spawning => {
                then!(entries, self.health, Health::Well);
            }
            Health::Stunned => then!(entries, self.health, Health::GettingUp, 30),
            Health::Dying => then!(entries, self.health, Health::Dead, 300),
            Health::Dead => then!(entries, self.health, Health::Spawning, 45),
        }
        match self.stamina.state {
            Stamina::Fresh => {}
            Stamina::Winded => then!(entries, self.stamina, Stamina::Fresh),
            Stamina::Tired => then!(entries, self.stamina, Stamina::Winded, 120),
        }
        match self.mana.state {
            Mana::Charged => {}
            Mana::Empty => then!(entries, self.mana, Mana::Charging, 60),
            Mana::Charging => then!(entries, self.mana, Mana::Charged),
        }
        match self.arms.state {
            Arms::Ready | Arms::Blocking => {}
            Arms::Windup => {
                if self.arms.count_down() {
                    enter!(entries, self.arms, Arms::Strike, 5);
                    self.spend(entries);
                }
            }
            Arms::Strike => then!(entries, self.arms, Arms::Recover, 20),
            Arms::Windup2 => then!(entries, self.arms, Arms::Strike2, 7),
            Arms::Strike2 => then!(entries, self.arms, Arms::Recover2, 35),
            Arms::Recover | Arms::Recover2 | Arms::Casting => {
                then!(entries, self.arms, Arms::Ready);
            }
        }
    }

    #[inline]
    fn tick_legs(&mut self, Controls { stick, ground }: Controls, entries: &mut Entries) {
        let is_tired = self.stamina.state == Stamina::Tired;
        match self.legs.state {
            Move::Stand if stick && self.health.state == Health::Well => {
                enter!(entries, self.legs, Move::Walk, 40);
            }
            Move::Walk if !stick => enter!(entries, self.legs, Move::Stand),
            Move::Walk => {
                if self.legs.count_down() && !is_tired {
                    enter!(entries, self.legs, Move::Run);
                }
            }
            Move::Run if !stick || is_tired => enter!(entries, self.legs, Move::Stand),
            Move::Rise => then!(entries, self.legs, Move::Fall),
            Move::Fall if ground => enter!(entries, self.legs, Move::Land, 6),
            Move::Land | Move::Rolling => then!(entries, self.legs, Move::Stand),
            Move::Stand | Move::Run | Move::Fall => {}
        }
    }

    fn emit(&mut self, signal: HeroSignal, entries: &mut Entries) {
        let (health, legs, arms) = (self.health.state, self.legs.state, self.arms.state);
        let (is_well, is_ready) = (health == Health::Well, arms == Arms::Ready);
        let can_act = is_well && is_ready && legs != Move::Rolling;
        match signal {
            HeroSignal::Hit if is_well && legs != Move::Rolling => {
                enter!(entries, self.health, Health::Flinch, 12);
            }
            HeroSignal::Smash if is_well && arms != Arms::Blocking => {
                enter!(entries, self.health, Health::Stunned, 90);
                self.interrupt(entries);
            }
            HeroSignal::Kill if is_well || matches!(health, Health::Flinch | Health::Stunned) => {
                enter!(entries, self.health, Health::Dying, 60);
                self.interrupt(entries);
            }
            HeroSignal::Jump if is_well && matches!(legs, Move::Stand | Move::Walk | Move::Run) => {
                enter!(entries, self.legs, Move::Rise, 18);
            }
            HeroSignal::Roll
                if can_act
                    && matches!(legs, Move::Stand | Move::Walk)
                    && self.stamina.state != Stamina::Tired =>
            {
                enter!(entries, self.legs, Move::Rolling, 24);
                self.spend(entries);
            }
            HeroSignal::Attack if can_act => enter!(entries, self.arms, Arms::Windup, 10),
            HeroSignal::Attack if is_well && arms == Arms::Recover => {
                enter!(entries, self.arms, Arms::Windup2, 8);
            }
            HeroSignal::Block if can_act => enter!(entries, self.arms, Arms::Blocking),
            HeroSignal::Release if arms == Arms::Blocking => {
                enter!(entries, self.arms, Arms::Ready);
            }
            HeroSignal::Cast
                if can_act && legs == Move::Stand && self.mana.state == Mana::Charged =>
            {
                enter!(entries, self.arms, Arms::Casting, 50);
                enter!(entries, self.mana, Mana::Empty, 600);
            }
            _ => {}
        }
    }

    fn interrupt(&mut self, entries: &mut Entries) {
        enter!(entries, self.legs, Move::Stand);
        enter!(entries, self.arms, Arms::Ready);
    }

    fn spend(&mut self, entries: &mut Entries) {
        match self.stamina.state {
            Stamina::Fresh => enter!(entries, self.stamina, Stamina::Winded, 120),
            Stamina::Winded => enter!(entries, self.stamina, Stamina::Tired, 180),
            Stamina::Tired => {}
        }
    }
}

pub(super) struct Crowd {
    heroes: Vec<Hero>,
    world: World,
}

impl Crowd {
    pub(super) fn new(size: u32) -> Self {
        let hero = Hero {
            health: Region { state: Health::Well, left: 0 },
            legs: Region { state: Move::Stand, left: 0 },
            arms: Region { state: Arms::Ready, left: 0 },
            stamina: Region { state: Stamina::Fresh, left: 0 },
            mana: Region { state: Mana::Charged, left: 0 },
        };
        let mut world = World::new(size);
        for entered in [0, 1, 2, 9, 10, 17, 18, 27, 28, 31, 32] {
            world.entries[entered] = size.into();
        }
        Self { heroes: vec![hero; size as usize], world }
    }
}

impl Heroes for Crowd {
    fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn entries(&self) -> Entries {
        self.world.entries
    }

    fn emit(&mut self, entity: usize, signal: HeroSignal) {
        self.heroes[entity].emit(signal, &mut self.world.entries);
    }

    fn tick(&mut self) {
        let World { entries, controls } = &mut self.world;
        for (hero, &controls) in self.heroes.iter_mut().zip(&*controls) {
            hero.tick(controls, entries);
        }
    }
}
