//! A machine whose data cannot be saved.

use fsm_runtime::fsm;
use fsm_runtime::save::Save;

#[derive(Default)]
struct Socket;

fsm! { Link for () { initial: End, data: Socket, states: [{ name: End, final: true }] } }

fn save(_: &impl Save) {}

fn main() {
    let link = Link::start(&mut ());
    save(&link);
    _ = link.snapshot();
}
