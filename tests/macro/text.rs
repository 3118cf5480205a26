//! Templates in raw strings.

use fsm_runtime::{Caller, Host, fsm};

struct Server(Vec<String>);

impl<E> Host<E> for Server {
    fn command(&mut self, command: &str, _: &mut Caller<'_, E>) -> bool {
        self.0.push(command.to_owned());
        true
    }

    fn predicate(&self, id: &str, _: &Caller<'_, E>) -> bool {
        id == "demo:is_night"
    }
}

#[test]
fn a_bookshelf_template_pastes_in_unchanged() {
    fsm! {
        Lamp for Server r#"{ \
          initial: "off", \
          states: [ \
            { name: "off", final: 0b, on_exit: 'tellraw @a "caf\u00e9"', \
              transitions: [{ name: "turn_on", condition: "manual", to: "on" }] }, \
            { name: "on", final: 1b } \
          ] \
        }"#
    }
    let mut server = Server(Vec::new());
    assert!(Lamp::start(&mut server).emit(LampSignal::TurnOn, &mut server));
    assert_eq!(server.0, [r#"tellraw @a "café""#]);
}

#[test]
fn rust_types_may_stand_beside_the_text() {
    fsm! {
        Owl for Server {
            entity: u32,
            template: r#"{ initial: asleep, states: [
                { name: asleep, transitions: [{ when: "demo:is_night", to: awake }] },
                { name: awake, on_enter: "say hoot", final: true }
            ] }"#,
        }
    }
    let mut server = Server(Vec::new());
    Owl::start(&mut server).tick(&mut server);
    assert_eq!(server.0, ["say hoot"]);
}
