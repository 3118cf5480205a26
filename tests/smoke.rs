//! A loaded template runs in a runtime.

use fsm_runtime::template::{Diagnostics, snbt};
use fsm_runtime::{Bindings, Runtime};

#[test]
fn a_loaded_template_runs() {
    let text = "{ initial: a, states: [{ name: a, transitions: [{ after: 2, to: b }] }, { name: b, on_enter: 'add 3', final: true }] }";
    let mut bindings = Bindings::<u32>::new();
    bindings.command_with("add", |cx, amount: &u32| **cx += amount);
    let (mut runtime, mut total) = (Runtime::with_bindings(bindings), 0);
    runtime
        .set_template("demo:fsm a", snbt::parse("a", text, &mut Diagnostics::default()).unwrap())
        .unwrap();
    runtime.init("a", "demo:fsm a", &mut total).unwrap();
    runtime.tick(&mut total).unwrap();
    runtime.tick(&mut total).unwrap();
    assert_eq!((total, runtime.len()), (3, 0));
}
