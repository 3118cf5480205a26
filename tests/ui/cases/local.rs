//! A mistake that hides a signal is the only error, inside a function too.

fn main() {
    fsm_runtime::fsm! {
        Door for () {
            initial: Shut,
            states: [{ name: Shut, transitons: [{ on: Push, to: Open }] }, { name: Open, final: true }],
        }
    }
    Door::start(&mut ()).emit(DoorSignal::Push, &mut ());
}
