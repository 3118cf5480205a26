//! How does a menu go back to whichever screen opened it?
//!
//! `push` pauses the screen below, with its data and its delays, and `pop` resumes it. A plain `to`
//! abandons the whole stack.

use fsm_runtime::fsm;

use ScreenSignal::{Escape, OpenOptions, Play, Quit};

#[derive(Default)]
struct Audio {
    music: bool,
}

fsm! {
    Screen for Audio {
        initial: Title,
        endless: true,
        states: [
            { name: Title,
              transitions: [{ on: Play, to: Playing }, { on: OpenOptions, push: Options }] },
            // The data is the score.
            { name: Playing, data: u32,
              on_tick: |cx| *cx.fsm.state.playing += 10,
              on_enter: |audio| audio.music = true, on_exit: |audio| audio.music = false,
              on_pause: |audio| audio.music = false, on_resume: |audio| audio.music = true,
              transitions: [{ on: Escape, push: Paused }] },
            { name: Paused,
              transitions: [
                  { on: Escape, pop: true },
                  { on: OpenOptions, push: Options },
                  { on: Quit, to: Title },
              ] },
            { name: Options, transitions: [{ on: Escape, pop: true }] },
        ],
    }
}

/// Presses each button, and lets a tick pass after it.
fn play(buttons: &[ScreenSignal]) -> (Screen, Audio) {
    let mut audio = Audio::default();
    let mut screen = Screen::start(&mut audio);
    println!("button       screen   music  score");
    for &button in buttons {
        screen.emit(button, &mut audio);
        screen.tick(&mut audio);
        let music = if audio.music { "on" } else { "off" };
        let score = screen.state_data().playing.map_or("-".to_owned(), |score| score.to_string());
        println!("{:<12} {:<8} {music:<6} {score}", button.name(), screen.state().name());
    }
    (screen, audio)
}

fn main() {
    play(&[OpenOptions, Escape, Play, Escape, OpenOptions, Escape, Escape, Escape, Quit]);
}

#[test]
fn the_options_return_to_whichever_screen_opened_them() {
    assert_eq!(play(&[OpenOptions, Escape]).0.state(), ScreenState::Title);
    assert_eq!(play(&[Play, Escape, OpenOptions, Escape]).0.state(), ScreenState::Paused);
}

#[test]
fn a_paused_game_keeps_its_score_and_gains_none() {
    let (screen, audio) = play(&[Play, Escape, OpenOptions, Escape, Escape]);
    assert_eq!(screen.state_data().playing, Some(20));
    assert!(audio.music);
}

#[test]
fn quitting_drops_the_paused_game() {
    let (screen, _) = play(&[Play, Escape, Quit]);
    assert_eq!((screen.state(), screen.state_data().playing), (ScreenState::Title, None));
}
