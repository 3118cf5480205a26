//! What the keys mean at the moment: playing, rewinding or the pause menu.

use fsm_runtime::fsm;

use crate::session::Session;

fsm! {
    pub(crate) Screen for Session {
        params: { rewind_frames: 20 },
        initial: Playing,
        states: [
            { name: Playing, on_tick: Session::play,
              transitions: [{ on: Pause, to: Menu }, { on: Rewind, to: Rewinding }] },

            // A terminal tells of no key going up, but a held key repeats, and that starts the delay again.
            { name: Rewinding, on_tick: Session::rewind,
              transitions: [{ on: Rewind, to: Rewinding }, { after: "rewind_frames", to: Playing }] },

            { name: Menu, initial: Resume, transitions: [{ on: Pause, to: Playing }], states: [
                { name: Resume, transitions: [
                    { on: Up, to: Leave }, { on: Down, to: Save }, { on: Choose, to: Playing },
                ] },
                { name: Save, transitions: [
                    { on: Up, to: Resume }, { on: Down, to: Load }, { on: Choose, action: Session::save, to: Resume },
                ] },
                { name: Load, transitions: [
                    { on: Up, to: Save }, { on: Down, to: Restart }, { on: Choose, action: Session::load, to: Resume },
                ] },
                { name: Restart, transitions: [
                    { on: Up, to: Load }, { on: Down, to: Leave }, { on: Choose, action: Session::restart, to: Playing },
                ] },
                { name: Leave, transitions: [
                    { on: Up, to: Restart }, { on: Down, to: Resume }, { on: Choose, to: Closed },
                ] },
            ] },

            { name: Closed, final: true },
        ],
    }
}
