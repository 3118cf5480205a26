//! Saving without the feature for it.

use fsm_runtime::{Runtime, fsm};

fsm! {
    #[fsm(machine(derive(serde::Serialize)))]
    Door for () { initial: Open, states: [{ name: Open, final: true }] }
}

fn main() {
    _ = Door::start(&mut ()).snapshot();
    _ = Runtime::<()>::new().snapshot();
}
