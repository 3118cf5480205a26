//! What the user's types lack is said once.

use fsm_runtime::fsm;

struct World;

struct Plan;

fsm! {
    Lamp for World {
        initial: Off,
        states: [
            { name: Off, on_enter: "say off", transitions: [{ when: "demo:is_night", to: On }] },
            { name: On, on_enter: "say on", final: true },
        ],
    }
}

fsm! { Planner for World { initial: End, data: Plan, states: [{ name: End, final: true }] } }

fsm! { Builder for World { initial: End, states: [{ name: End, data: Plan, final: true }] } }

fn main() {
    Planner::start(&mut World);
}
