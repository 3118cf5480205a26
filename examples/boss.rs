//! How does a boss go through phases, each with its own pattern, and return to one after a stagger?
//!
//! A phase is a parent state, so its way out is written once for all of its moves. Damage and death
//! are written once too, on the template. Shallow history remembers the phase but not the move.

use fsm_runtime::fsm;

const STAGGERING_DAMAGE: u32 = 25;

struct Dragon {
    health: u32,
}

impl Dragon {
    fn hurt(&mut self, damage: u32) {
        self.health = self.health.saturating_sub(damage);
    }
}

fsm! {
    Boss for Dragon {
        signals: [Hit { damage: u32 }],
        initial: Fighting,
        transitions: [
            { when: |dragon| dragon.health == 0, to: Slain },
            { on: Hit, internal: true, action: |dragon, &damage| dragon.hurt(damage) },
        ],
        states: [
            { name: Fighting, initial: Grounded,
              transitions: [{ on: Hit, when: |_, &damage| damage >= STAGGERING_DAMAGE,
                              action: |dragon, &damage| dragon.hurt(damage), to: Staggered }],
              states: [
                  { name: LastPhase, history: shallow },
                  { name: Grounded, initial: Stalk,
                    transitions: [{ when: |dragon| dragon.health <= 70, to: Flying }],
                    states: [
                        { name: Stalk, transitions: [{ after: 3, to: Bite }] },
                        { name: Bite, transitions: [{ after: 1, to: Stalk }] },
                    ] },
                  { name: Flying, initial: Circle,
                    transitions: [{ when: |dragon| dragon.health <= 30, to: Enraged }],
                    states: [
                        { name: Circle, transitions: [{ after: 2, to: Dive }] },
                        { name: Dive, transitions: [{ after: 2, to: Circle }] },
                    ] },
                  { name: Enraged, initial: Inhale, states: [
                      { name: Inhale, transitions: [{ after: 1, to: Flame }] },
                      { name: Flame, transitions: [{ after: 2, to: Inhale }] },
                  ] },
              ] },
            { name: Staggered, transitions: [{ after: 2, to: LastPhase }] },
            { name: Slain, final: true },
        ],
    }
}

/// The tick and the damage of each hit.
const HITS: [(u32, u32); 6] = [(2, 15), (5, 15), (8, 25), (13, 20), (17, 15), (19, 10)];

/// The boss at the end of the given tick.
fn fight(ticks: u32) -> Boss {
    let mut dragon = Dragon { health: 100 };
    let mut boss = Boss::start(&mut dragon);
    for tick in 1..=ticks {
        boss.tick(&mut dragon);
        let mut note = String::new();
        if let Some(&(_, damage)) = HITS.iter().find(|(at, _)| *at == tick) {
            boss.emit(BossSignal::Hit { damage }, &mut dragon);
            note = format!("  <- hit for {damage}");
        }
        println!("tick {tick:>2}  health {:>3}  {}{note}", dragon.health, boss.state());
    }
    boss
}

fn main() {
    fight(20);
}

#[test]
fn the_phases_follow_the_health() {
    assert!(fight(5).is_in(BossState::Grounded));
    assert!(fight(6).is_in(BossState::Flying));
    assert!(fight(14).is_in(BossState::Enraged));
    assert_eq!(fight(20).state(), BossState::Slain);
}

#[test]
fn a_stagger_returns_to_the_start_of_the_same_phase() {
    assert_eq!(fight(9).state(), BossState::Staggered);
    assert_eq!(fight(10).state(), BossState::Circle);
}
