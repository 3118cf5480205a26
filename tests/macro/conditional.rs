//! `cfg` inside a template.

use fsm_runtime::{State, fsm};

use crate::Log;

fsm! {
    Game for Log {
        initial: Play,
        signals: [#[cfg(not(test))] Cheat(Missing), #[cfg(test)] Score(u32)],
        states: [
            { name: Play,
              #[cfg(not(test))] on_enter: missing,
              #[cfg(test)] on_enter: [|cx| cx.push("test".into()), #[cfg(any())] missing],
              transitions: [
                #[cfg(not(test))] { on: Cheat, to: Editor },
                #[cfg(test)] #[cfg(not(any()))] { on: Score, when: |_, points| *points > 0, to: Won },
            ] },
            #[cfg(not(test))]
            { name: Editor, final: true },
            /// It is left in.
            #[cfg(test)]
            { name: Won, final: true },
        ],
    }
}

#[test]
fn what_is_configured_out_is_not_there() {
    let log = &mut Log::new();
    assert!(Game::start(log).emit(GameSignal::Score(1), log));
    assert_eq!((GameState::NAMES, &*log), (&["Play", "Won"][..], &vec!["test".to_owned()]));
}
