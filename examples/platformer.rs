//! How does a character move and act at once, without a state for every combination?
//!
//! Locomotion and action are parallel regions. Coyote time is a state with a delay, the jump buffer is `defer`, and dodges
//! cost stamina, which is a variable. So there are no timers to keep, and every number is in the template.

use fsm_runtime::fsm;

use HeroSignal::{Dodge, Jump};

fsm! {
    Hero for Body {
        params: { coyote: 3, buffer: 2, dodge_cost: 10 },
        vars: { stamina: { start: 10, range: [0, 10] } },
        reads: [climb],
        inputs: { "climb": |body| f64::from(body.climb) },
        initial: Alive,
        endless: true,
        states: [{ name: Alive, parallel: true, states: [
            { name: Locomotion, initial: Footing, states: [
                { name: Footing, initial: Running,
                  transitions: [{ on: Jump, to: Rising }],
                  states: [
                      { name: Running,
                        transitions: [{ when: { not: Body::is_grounded }, to: Coyote }] },
                      { name: Coyote, transitions: [{ after: "coyote", to: Falling }] },
                  ] },
                { name: Rising, on_enter: Body::jump, transitions: [{ if: climb <= 0, to: Falling }] },
                { name: Falling, defer: { signal: Jump, for: buffer },
                  transitions: [{ when: Body::is_grounded, to: Running }] },
            ] },
            { name: Action, initial: Ready, states: [
                { name: Ready, on_tick: { set: stamina += 1 },
                  transitions: [{ on: Dodge, if: stamina >= dodge_cost, when: { in: Footing }, to: Dodging }] },
                { name: Dodging, on_enter: { set: stamina -= dodge_cost }, transitions: [{ after: 2, to: Ready }] },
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
        let mut note = String::new();
        if let Some(&(_, button)) = presses.iter().find(|(at, _)| *at == tick) {
            let verdict = if hero.emit(button, &mut body) { "pressed" } else { "refused" };
            note = format!("  <- {button:?} {verdict}");
        }
        let leaves: Vec<_> = hero.leaves().map(HeroState::name).collect();
        println!("tick {tick:>2}  height {:>2}  {}{note}", body.y, leaves.join(" + "));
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
fn a_dodge_waits_for_stamina() {
    assert!(play(12, &[(1, Dodge), (12, Dodge)]).0.is_in(HeroState::Ready));
    assert!(play(13, &[(1, Dodge), (13, Dodge)]).0.is_in(HeroState::Dodging));
}
