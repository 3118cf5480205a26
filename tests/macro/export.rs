//! A compiled machine's template as a value.

use fsm_runtime::template::validate;
use fsm_runtime::{Caller, Host, fsm};

struct Server;

impl Host for Server {
    fn command(&mut self, _: &str, _: &mut Caller<'_>) -> bool {
        true
    }

    fn predicate(&self, _: &str, _: &Caller<'_>) -> bool {
        true
    }
}

const FUSE: u32 = 80;

fsm! {
    Lamp for Server {
        initial: Off,
        states: [
            /// Dark.
            { name: Off, transitions: [{ after: 5, when: "a:dark", to: On }] },
            { name: On, on_enter: "say \"lit\"", final: true },
        ],
    }
}

fsm! {
    Bomb for Vec<u32> {
        initial: Lit,
        states: [
            { name: Lit, on_exit: Vec::clear, transitions: [{ after: FUSE, to: Gone }] },
            { name: Gone, final: true },
        ],
    }
}

#[test]
fn a_machine_of_commands_gives_its_template() {
    assert_eq!(
        Lamp::TEMPLATE.to_value().unwrap().to_string(),
        r#"{initial: "Off", states: [{name: "Off", transitions: [{after: 5, when: "a:dark", to: "On"}]}, {name: "On", on_enter: 'say "lit"', final: 1b}]}"#
    );
}

#[test]
fn rust_is_refused_by_name_but_can_be_sketched() {
    assert_eq!(
        Bomb::TEMPLATE.to_value().unwrap_err().message,
        "`Bomb` cannot be exported: the action `Vec::clear` of `Lit` is Rust"
    );
    let sketch = Bomb::TEMPLATE.to_sketch();
    assert!(sketch.to_string().contains(r#"on_exit: "Vec::clear", transitions: [{after: "FUSE""#));
    assert_eq!(validate(&sketch).to_string(), "");
}

fsm! {
    Mine for () {
        initial: Armed,
        params: { pause: 4 },
        states: [
            { name: Armed, transitions: [{ after: "pause * 2", to: Lit }] },
            { name: Lit, transitions: [{ after: FUSE, to: Gone }] },
            { name: Gone, final: true },
        ],
    }
}

#[test]
fn a_sketch_tells_expressions_from_rust() {
    let sketch = Mine::TEMPLATE.to_sketch();
    let states = sketch.get("states").and_then(|it| it.as_list()).unwrap();
    let delay =
        |state: usize| states[state].get("transitions")?.as_list()?[0].get("after")?.as_str();
    assert_eq!((delay(0), delay(1)), (Some("pause * 2"), None));
    assert_eq!(validate(&sketch).to_string(), "");
}
