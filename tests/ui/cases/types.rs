//! A type error points into the user's own code.

use fsm_runtime::fsm;

struct World {
    alarms: u32,
}

impl World {
    fn ring(&mut self, times: u32) {
        self.alarms += times;
    }
}

fsm! {
    Guard for World {
        initial: Idle,
        endless: true,
        states: [
            { name: Idle, on_enter: |cx| cx.alarms = "one", on_exit: |cx| cx.alarms, transitions: [
                { when: |cx| cx.alarm > 0, to: Alert },
                { when: |cx| cx.alarms, to: Alert },
                { when: |cx| { cx.alarms += 1; true }, to: Alert },
                { after: |_| 1.5, to: Alert },
            ] },
            { name: Alert, on_enter: World::ring, on_tick: World::rnig,
              transitions: [{ after: 9, to: Calm }] },
            { name: Calm, on_enter: |cx| cx.alarms + 1, transitions: [{ after: 9, to: Idle }] },
        ],
    }
}

fsm! {
    Fallible for World {
        initial: End,
        error: String,
        states: [{ name: End, final: true, on_enter: |cx| cx.alarms }],
    }
}

fn main() {}
