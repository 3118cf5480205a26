//! Starting in given states, and watching what follows.

use PlayerState::{Air, Alive, Armed, Dead, Ground, Unarmed};
use fsm_runtime::{PlaceError, fsm};

fsm! {
    Player for u32 {
        initial: Alive,
        states: [
            { name: Alive, parallel: true, on_enter: |cx| **cx += 1, states: [
                { name: Legs, initial: Ground, states: [
                    { name: Ground, transitions: [{ on: Jump, to: Air }] },
                    { name: Air, on_enter: |cx| **cx += 1, transitions: [{ after: 10, to: Ground }] },
                ] },
                { name: Arms, initial: Unarmed, states: [
                    { name: Unarmed, transitions: [{ on: Draw, to: Armed }] },
                    { name: Armed },
                ] },
            ], transitions: [{ on: Die, to: Dead }] },
            { name: Dead, final: true },
        ],
    }
}

#[test]
fn no_hooks_run_and_delays_go_on_from_the_elapsed_ticks() {
    let mut entries = 0;
    let player = Player::start_in(&[(Air, 7)], &mut entries).unwrap();
    assert_eq!(player.leaves().collect::<Vec<_>>(), [Air, Unarmed]);
    assert_eq!((entries, player.ticks_until_due(), player.ticks_in(Alive)), (0, Some(3), Some(7)));
}

#[test]
fn states_that_exclude_each_other_are_refused() {
    let refused = Player::start_in(&[(Armed, 0), (Dead, 0)], &mut 0);
    assert_eq!(refused, Err(PlaceError::Exclusive(Armed, Dead)));
}

#[test]
fn an_observer_is_told_of_each_transition() {
    let (mut player, mut count) = (Player::start_in(&[(Air, 9)], &mut 0).unwrap(), 0);
    player.observed(|_| count += 1).tick(&mut 0);
    assert_eq!((count, player.state()), (1, Ground));
}

#[test]
fn a_constant_delay_is_placed_as_a_written_one_is() {
    const SECOND: u32 = 20;
    fsm! {
        Clock for Vec<&'static str> {
            initial: Running,
            endless: true,
            states: [{ name: Running, transitions: [
                { after: SECOND, internal: true, action: |cx| cx.push("once") },
                { every: SECOND, internal: true, action: |cx| cx.push("chime") },
            ] }],
        }
    }
    let mut heard = Vec::new();
    let mut clock = Clock::start_in(&[(ClockState::Running, 117)], &mut heard).unwrap();
    assert_eq!(clock.ticks_until_due(), Some(3));
    (0..3).for_each(|_| clock.tick(&mut heard));
    assert_eq!(heard, ["chime"]);
}
