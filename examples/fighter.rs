//! How does a fighter get its combo, cancel windows, input buffer and hit-stun, with no timing in Rust?
//!
//! `ticks` in a guard is a cancel window, `defer` is the buffer, and the stun comes from the payload of `Hit`. The game only
//! hears of the blows that land.

use fsm_runtime::fsm;

use FighterSignal::{Hit, Punch, Special};

fsm! {
    Fighter for Opponent {
        params: { buffer: 6, stun_per_damage: 2, fireball_cost: 2 },
        vars: {
            health: { start: 100, range: [0, 100] },
            meter: { start: 0, range: [0, 4] },
            combo: 0,
            stun: 0,
        },
        signals: { Hit: { damage: int } },
        commands: { "strike"(i64): |cx, damage| cx.damage += damage + cx.fsm.vars().combo },
        initial: Fighting,
        states: [
            { name: Fighting, initial: Neutral,
              transitions: [
                  { on: Hit, internal: true, to: Stunned,
                    action: [{ set: health -= damage }, { set: stun = damage * stun_per_damage }] },
                  { condition: always, if: health == 0, to: KnockedOut },
              ],
              states: [
                  { name: Neutral, on_enter: { set: combo = 0 }, transitions: [
                      { on: Punch, to: Jab },
                      { on: Special, if: meter >= fireball_cost, to: Fireball },
                  ] },
                  { name: Busy, tags: [busy], initial: Jab,
                    defer: [{ signal: Punch, for: buffer }, { signal: Special, for: buffer }],
                    states: [
                        { name: Jab, transitions: [
                            { after: 4, internal: true, action: ["strike 3", { set: combo += 1 }, { set: meter += 1 }] },
                            { on: Punch, if: ticks >= 8 && ticks <= 12, to: Cross },
                            { after: 20, to: Neutral },
                        ] },
                        { name: Cross, transitions: [
                            { after: 6, internal: true, action: ["strike 6", { set: combo += 1 }, { set: meter += 1 }] },
                            { on: Special, if: ticks >= 12 && ticks <= 18 && meter >= fireball_cost, to: Fireball },
                            { after: 28, to: Neutral },
                        ] },
                        { name: Fireball, on_enter: { set: meter -= fireball_cost }, transitions: [
                            { after: 10, internal: true, action: "strike 15" },
                            { after: 40, to: Neutral },
                        ] },
                        { name: Stunned, transitions: [{ after: "stun", to: Neutral }] },
                    ] },
              ] },
            { name: KnockedOut, final: true },
        ],
    }
}

#[derive(Default)]
struct Opponent {
    damage: i64,
}

/// Plays up to the given tick, sending each signal at the end of its tick.
fn play(ticks: u32, signals: Vec<(u32, FighterSignal)>) -> (Fighter, Opponent) {
    let mut opponent = Opponent::default();
    let mut fighter = Fighter::start(&mut opponent);
    let mut signals = signals.into_iter().peekable();
    for tick in 0..=ticks {
        let before = fighter.state();
        if tick > 0 {
            fighter.tick(&mut opponent);
        }
        if let Some((_, signal)) = signals.next_if(|(at, _)| *at == tick) {
            let when = if fighter.can(&signal, &mut opponent) { "at once" } else { "buffered" };
            println!("tick {tick:>2}  {signal:?}, {when}");
            fighter.emit(signal, &mut opponent);
        }
        if fighter.state() != before {
            println!("tick {tick:>2}  -> {:?}, with {:?}", fighter.state(), fighter.vars());
        }
    }
    (fighter, opponent)
}

fn main() {
    println!("A jab, a cross and a fireball, each pressed a little early:");
    let (_, opponent) = play(60, vec![(0, Punch), (5, Punch), (17, Special)]);
    println!("{} damage\n\nA punch as the stun wears off:", opponent.damage);
    play(20, vec![(0, Hit { damage: 8 }), (12, Punch)]);
}

#[test]
fn each_blow_of_a_combo_hurts_more() {
    let (fighter, opponent) = play(30, vec![(0, Punch), (5, Punch), (17, Special)]);
    assert_eq!(opponent.damage, 3 + (6 + 1) + (15 + 2));
    assert_eq!((fighter.state(), fighter.vars().meter), (FighterState::Fireball, 0));
}

#[test]
fn a_press_counts_from_six_ticks_before_the_window_to_its_end() {
    let cancels = |at| play(13, vec![(0, Punch), (at, Punch)]).0.is_in(FighterState::Cross);
    assert!((1..=13).filter(|&at| cancels(at)).eq(2..=12));
}

#[test]
fn the_stun_is_twice_the_damage() {
    assert!(play(15, vec![(0, Hit { damage: 8 })]).0.has_tag("busy"));
    assert!(!play(16, vec![(0, Hit { damage: 8 })]).0.has_tag("busy"));
}

#[test]
fn a_fireball_needs_meter() {
    assert_eq!(play(0, vec![(0, Special)]).0.state(), FighterState::Neutral);
}

#[test]
fn the_last_hit_ends_the_fight_at_once() {
    let (fighter, _) = play(1, vec![(0, Hit { damage: 60 }), (1, Hit { damage: 60 })]);
    assert_eq!((fighter.state(), fighter.vars().health), (FighterState::KnockedOut, 0));
}
