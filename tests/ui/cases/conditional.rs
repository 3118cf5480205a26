//! `cfg` inside a template is refused, and never ignored.

fsm_runtime::fsm! {
    Game for () {
        initial: Play,
        signals: [#[cfg(false)] Cheat],
        states: [
            { name: Play, transitions: [#[cfg(false)] { on: Cheat, to: Won }] },
            #[cfg(false)]
            { name: Won, final: true },
        ],
    }
}

fn main() {}
