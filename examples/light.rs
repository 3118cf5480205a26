//! What is the least that it takes to write and run a machine?
//!
//! A stairwell light: a press turns it on, and it turns itself off.

use fsm_runtime::fsm;

#[derive(Default)]
struct Bulb {
    lit: bool,
}

fsm! {
    Light for Bulb {
        initial: Off,
        endless: true,
        states: [
            { name: Off, transitions: [{ on: Press, to: On }] },
            { name: On, on_enter: |bulb| bulb.lit = true, on_exit: |bulb| bulb.lit = false,
              transitions: [
                  { after: 3, to: Off },
                  // Entering a state again restarts its delays.
                  { on: Press, to: On },
              ] },
        ],
    }
}

/// Whether the bulb is lit at the end of each tick.
fn play(presses: &[u32]) -> Vec<bool> {
    let mut bulb = Bulb::default();
    let mut light = Light::start(&mut bulb);
    let mut lit = Vec::new();
    for tick in 1..=8 {
        light.tick(&mut bulb);
        if presses.contains(&tick) {
            println!("tick {tick}: press");
            light.emit(LightSignal::Press, &mut bulb);
        }
        println!("tick {tick}: {}", light.state());
        lit.push(bulb.lit);
    }
    lit
}

fn main() {
    play(&[2, 4]);
}

#[test]
fn the_light_turns_itself_off() {
    assert_eq!(play(&[2]), [false, true, true, true, false, false, false, false]);
}

#[test]
fn a_second_press_restarts_the_timer() {
    assert_eq!(play(&[2, 4]), [false, true, true, true, true, true, false, false]);
}
