//! How does a character move and act at once, without a state for every combination?
//!
//! Locomotion and action are parallel regions. Coyote time, the jump buffer and the dodge cooldown
//! are each a state with a delay, so there are no timers to keep.

use fsm_runtime::fsm;

use HeroSignal::{Dodge, Jump};

const COYOTE_TICKS: u32 = 3;
const BUFFER_TICKS: u32 = 2;

fsm! {
    Hero for Body {
        initial: Alive,
        endless: true,
        states: [{ name: Alive, parallel: true, states: [
            { name: Locomotion, initial: Footing, states: [
                { name: Footing, initial: Running,
                  transitions: [{ on: Jump, to: Rising }],
                  states: [
                      { name: Running,
                        transitions: [{ when: { not: Body::is_grounded }, to: Coyote }] },
                      { name: Coyote, transitions: [{ after: COYOTE_TICKS, to: Falling }] },
                  ] },
                { name: Rising, on_enter: Body::jump,
                  transitions: [{ when: |body| body.climb <= 0, to: Falling }] },
                { name: Falling, initial: Dropping,
                  transitions: [
                      { when: { all: [Body::is_grounded, { in: JumpBuffered }] }, to: Rising },
                      { when: Body::is_grounded, to: Running },
                      { on: Jump, internal: true, to: JumpBuffered },
                  ],
                  states: [
                      { name: Dropping },
                      { name: JumpBuffered, transitions: [{ after: BUFFER_TICKS, to: Dropping }] },
                  ] },
            ] },
            { name: Action, initial: Ready, states: [
                { name: Ready, transitions: [{ on: Dodge, when: { in: Footing }, to: Dodging }] },
                { name: Dodging, transitions: [{ after: 2, to: Cooldown }] },
                { name: Cooldown, transitions: [{ after: 8, to: Ready }] },
            ] },
        ] }],
    }
}

/// Runs to the right, off a ledge at tick 4, and lands below at tick 10.
struct Body {
    x: i32,
    y: i32,
    climb: i32,
    jumps: u32,
}

impl Body {
    const LEDGE_HEIGHT: i32 = 28;

    fn floor(&self) -> i32 {
        if self.x < 4 { Self::LEDGE_HEIGHT } else { 0 }
    }

    fn is_grounded(&self) -> bool {
        self.y == self.floor()
    }

    fn jump(&mut self) {
        self.climb = 3;
        self.jumps += 1;
    }

    fn step(&mut self) {
        self.x += 1;
        self.climb -= 1;
        self.y = self.floor().max(self.y + self.climb);
        if self.is_grounded() {
            self.climb = 0;
        }
    }
}

/// Plays up to the given tick, pressing each button at the end of its tick.
fn play(ticks: u32, presses: &[(u32, HeroSignal)]) -> (Hero, Body) {
    let mut body = Body { x: 0, y: Body::LEDGE_HEIGHT, climb: 0, jumps: 0 };
    let mut hero = Hero::start(&mut body);
    for tick in 1..=ticks {
        body.step();
        hero.tick(&mut body);
        let press = presses.iter().find(|(at, _)| *at == tick).map(|&(_, button)| {
            let verdict = if hero.emit(button, &mut body) { "pressed" } else { "refused" };
            format!("  <- {button:?} {verdict}")
        });
        let leaves: Vec<_> = hero.leaves().map(HeroState::name).collect();
        let (leaves, press) = (leaves.join(" + "), press.unwrap_or_default());
        println!("tick {tick:>2}  height {:>2}  {leaves}{press}", body.y);
    }
    (hero, body)
}

fn main() {
    println!("A dodge, and a jump just after the ledge:");
    play(8, &[(1, Dodge), (3, Dodge), (5, Jump)]);
    println!("\nA jump just before landing:");
    play(12, &[(8, Jump)]);
}

#[test]
fn a_jump_just_after_the_ledge_counts() {
    assert_eq!(play(6, &[(6, Jump)]).1.jumps, 1);
}

#[test]
fn a_jump_just_before_landing_waits_for_the_ground() {
    assert_eq!(play(9, &[(8, Jump)]).1.jumps, 0);
    assert_eq!(play(10, &[(8, Jump)]).1.jumps, 1);
}

#[test]
fn a_jump_between_the_two_is_lost() {
    assert_eq!(play(20, &[(7, Jump)]).1.jumps, 0);
}

#[test]
fn a_dodge_waits_for_its_cooldown() {
    assert!(play(10, &[(1, Dodge), (10, Dodge)]).0.is_in(HeroState::Cooldown));
    assert!(play(11, &[(1, Dodge), (11, Dodge)]).0.is_in(HeroState::Dodging));
}
