//! The scout as enums and countdowns. Each variant's number is its place among the counters.

use super::ScoutSignal;
use crate::workloads::countdown::{Region, enter, then};

type Entries = [u64; 35];

#[derive(Clone, Copy)]
enum Legs {
    Stand = 6,
    Walk,
    Run,
    Rise,
    Fall,
    Land,
}

#[derive(Clone, Copy, PartialEq)]
enum Arms {
    Ready = 12,
    Windup,
    Strike,
    Recover,
    Combo,
    Block,
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Well = 18,
    Hurt,
    Stun,
    Down,
    GetUp,
    Regen,
}

#[derive(Clone, Copy)]
enum Mind {
    Calm = 24,
    Wary,
    Chase,
    Search,
    Flee,
    Home,
}

#[derive(Clone, Copy)]
enum Voice {
    Quiet = 30,
    Ask,
    Shout,
    Hum,
    Cool,
}

#[derive(Clone, Copy)]
pub(super) struct Scout {
    legs: Region<Legs>,
    arms: Region<Arms>,
    health: Region<Health>,
    mind: Region<Mind>,
    voice: Region<Voice>,
}

impl Scout {
    pub(super) fn new(entries: &mut Entries) -> Self {
        for state in [0, 1, 2, 3, 4, 5, 6, 12, 18, 24, 30] {
            entries[state] += 1;
        }
        Self {
            legs: Region { state: Legs::Stand, left: 0 },
            arms: Region { state: Arms::Ready, left: 0 },
            health: Region { state: Health::Well, left: 0 },
            mind: Region { state: Mind::Calm, left: 0 },
            voice: Region { state: Voice::Quiet, left: 400 },
        }
    }

    /// Those that ask about other regions go first, because they mean the states that the tick began in.
    #[inline]
    pub(super) fn tick(&mut self, senses: u8, place: &mut i32, entries: &mut Entries) {
        let senses = |bit: u8| senses >> bit & 1 == 1;
        match self.voice.state {
            Voice::Quiet if self.arms.state == Arms::Strike => {
                enter!(entries, self.voice, Voice::Shout, 20);
            }
            Voice::Quiet => then!(entries, self.voice, Voice::Hum, 100),
            Voice::Ask | Voice::Shout => then!(entries, self.voice, Voice::Cool, 60),
            Voice::Hum | Voice::Cool => then!(entries, self.voice, Voice::Quiet, 400),
        }
        match self.mind.state {
            Mind::Calm | Mind::Wary | Mind::Search if senses(4) => {
                enter!(entries, self.mind, Mind::Chase);
            }
            Mind::Calm => {}
            Mind::Wary | Mind::Home => then!(entries, self.mind, Mind::Calm),
            Mind::Search | Mind::Flee => then!(entries, self.mind, Mind::Home, 60),
            Mind::Chase => {
                *place += 7;
                if self.health.state == Health::Hurt {
                    enter!(entries, self.mind, Mind::Flee, 80);
                } else if !senses(4) {
                    enter!(entries, self.mind, Mind::Search, 120);
                }
            }
        }
        match self.health.state {
            Health::Well => {}
            Health::Hurt | Health::GetUp => then!(entries, self.health, Health::Regen, 50),
            Health::Stun => then!(entries, self.health, Health::Down, 60),
            Health::Down => then!(entries, self.health, Health::GetUp, 15),
            Health::Regen => {
                *place += 5;
                then!(entries, self.health, Health::Well);
            }
        }
        match self.arms.state {
            Arms::Ready if senses(3) => enter!(entries, self.arms, Arms::Block),
            Arms::Block if !senses(3) => enter!(entries, self.arms, Arms::Ready),
            Arms::Ready | Arms::Block => {}
            Arms::Windup => then!(entries, self.arms, Arms::Strike, 3),
            Arms::Strike | Arms::Combo => then!(entries, self.arms, Arms::Recover, 15),
            Arms::Recover => then!(entries, self.arms, Arms::Ready),
        }
        self.tick_legs(senses, place, entries);
    }

    #[inline]
    fn tick_legs(&mut self, senses: impl Fn(u8) -> bool, place: &mut i32, entries: &mut Entries) {
        match self.legs.state {
            Legs::Stand if senses(0) => enter!(entries, self.legs, Legs::Walk),
            Legs::Stand => {}
            Legs::Walk => {
                *place += 1;
                if !senses(0) {
                    enter!(entries, self.legs, Legs::Stand);
                } else if senses(1) {
                    enter!(entries, self.legs, Legs::Run, 90);
                }
            }
            Legs::Run => {
                *place += 3;
                if senses(1) {
                    then!(entries, self.legs, Legs::Land, 4);
                } else {
                    enter!(entries, self.legs, Legs::Walk);
                }
            }
            Legs::Rise => {
                *place += 2;
                then!(entries, self.legs, Legs::Fall, 30);
            }
            Legs::Fall => {
                *place -= 2;
                if senses(2) || self.legs.count_down() {
                    enter!(entries, self.legs, Legs::Land, 4);
                }
            }
            Legs::Land => then!(entries, self.legs, Legs::Stand),
        }
    }

    #[inline]
    pub(super) fn emit(&mut self, signal: ScoutSignal, entries: &mut Entries) {
        match signal {
            ScoutSignal::Jump => {
                if matches!(self.legs.state, Legs::Stand | Legs::Walk | Legs::Run) {
                    enter!(entries, self.legs, Legs::Rise, 12);
                }
            }
            ScoutSignal::Attack => match self.arms.state {
                Arms::Ready if self.health.state == Health::Well => {
                    enter!(entries, self.arms, Arms::Windup, 8);
                }
                Arms::Recover => enter!(entries, self.arms, Arms::Combo, 10),
                _ => {}
            },
            ScoutSignal::Hit => {
                if self.arms.state == Arms::Windup {
                    enter!(entries, self.arms, Arms::Ready);
                }
                match self.health.state {
                    Health::Well | Health::Regen => enter!(entries, self.health, Health::Hurt, 20),
                    Health::Hurt => enter!(entries, self.health, Health::Stun, 45),
                    _ => {}
                }
            }
            ScoutSignal::Noise => {
                if matches!(self.mind.state, Mind::Calm) {
                    enter!(entries, self.mind, Mind::Wary, 100);
                }
                if matches!(self.voice.state, Voice::Quiet) {
                    enter!(entries, self.voice, Voice::Ask, 40);
                }
            }
        }
    }
}
