//! How is a timed pattern interrupted, and then resumed where it stood?
//!
//! Pac-Man's ghosts scatter and chase by the clock. A power pellet pushes `Frightened`, which
//! freezes that clock until the `pop`. History would restore the state, but restart its delay.

use fsm_runtime::fsm;

use GhostSignal::{Eaten, Pellet};

fsm! {
    /// A tick is a second. The data counts the waves so far.
    Ghost for () {
        data: u32,
        initial: Hunting,
        endless: true,
        states: [
            { name: Hunting, initial: Scatter,
              transitions: [{ on: Pellet, push: Frightened }],
              states: [
                  { name: Scatter,
                    transitions: [{ after: |cx| scatter_seconds(*cx.fsm.data), to: Chase }] },
                  { name: Chase,
                    transitions: [{ after: 20, action: |cx| *cx.fsm.data += 1, to: Scatter }] },
              ] },
            { name: Frightened, initial: Edible, states: [
                { name: Edible, initial: Blue,
                  transitions: [{ on: Pellet, to: Blue }, { on: Eaten, to: Eyes }],
                  states: [
                      { name: Blue, transitions: [{ after: 4, to: Flashing }] },
                      { name: Flashing, transitions: [{ after: 2, pop: true }] },
                  ] },
                { name: Eyes, transitions: [{ after: 3, pop: true }] },
            ] },
        ],
    }
}

fn scatter_seconds(wave: u32) -> u32 {
    if wave < 2 { 7 } else { 5 }
}

/// Each change of state, with its second.
fn play(seconds: u32, events: &[(u32, GhostSignal)]) -> Vec<(u32, GhostState)> {
    let mut ghost = Ghost::start(&mut ());
    let mut changes = Vec::new();
    for second in 1..=seconds {
        let before = ghost.state();
        let mut observed = ghost.observed(|transition| println!("{second:>2} s  {transition}"));
        observed.tick(&mut ());
        for &(_, signal) in events.iter().filter(|(at, _)| *at == second) {
            observed.emit(signal, &mut ());
        }
        if ghost.state() != before {
            changes.push((second, ghost.state()));
        }
    }
    changes
}

fn main() {
    play(60, &[(3, Pellet), (20, Pellet), (22, Eaten)]);
}

#[cfg(test)]
mod tests {
    use super::GhostState::{Blue, Chase, Eyes, Flashing, Scatter};
    use super::*;

    #[test]
    fn the_third_scatter_is_shorter() {
        let waves = [(7, Chase), (27, Scatter), (34, Chase), (54, Scatter), (59, Chase)];
        assert_eq!(play(60, &[]), waves);
    }

    #[test]
    fn six_seconds_of_fright_put_the_chase_off_by_six() {
        assert_eq!(play(15, &[(3, Pellet)]), [(3, Blue), (7, Flashing), (9, Scatter), (13, Chase)]);
    }

    #[test]
    fn an_eaten_ghost_resumes_too() {
        let changes = play(15, &[(8, Pellet), (9, Eaten)]);
        assert_eq!(changes, [(7, Chase), (8, Blue), (9, Eyes), (12, Chase)]);
    }
}
