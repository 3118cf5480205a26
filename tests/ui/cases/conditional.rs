//! What `cfg` leaves out is not there for the rest of the template. A shared part cannot have one.

fsm_runtime::fsm! {
    Game for () {
        initial: Play,
        states: [
            { name: Play, transitions: [{ on: Win, to: Won }, { on: Cheat, to: Editor }] },
            #[cfg(windows)] #[cfg(unix)]
            { name: Editor, final: true },
            { name: Won, final: true },
        ],
    }
}

fsm_runtime::fsm_parts! {
    shared { parts: { idle: { transitions: [#[cfg(unix)] { after: 1, internal: true }] } } }
}

fn main() {}
