//! Giving meaning to the commands and predicates of loaded templates.

use fsm_runtime::{Bindings, Caller, Error, Host, LoadedTemplate, NamedSignal, Runtime};

use crate::game::{Game, parse, reacting};

fn problems_of(state: &str) -> String {
    let text = format!("{{ initial: a, states: [{{ name: a, final: true,\n{state} }}] }}");
    match Game::new().runtime.set_template("test:fsm bad", parse(&text)) {
        Err(Error::InvalidTemplate { diagnostics, .. }) => diagnostics.to_string(),
        other => panic!("it was not refused: {other:?}"),
    }
}

#[test]
fn an_unbound_command_is_an_error_at_load_with_its_position() {
    assert_eq!(
        problems_of("on_enter: 'cancle door'"),
        "test.snbt:2:11: error[unbound-command]: the host has no command `cancle door`; \
         did you mean `cancel`?"
    );
}

#[test]
fn a_command_does_not_serve_as_a_predicate() {
    let text = parse(&reacting("when: 'say hi'", "'say hi'"));
    let error = Game::new().runtime.set_template("test:fsm bad", text).unwrap_err();
    assert!(error.to_string().contains("the host has no predicate `say hi`"), "{error}");
}

#[test]
fn arguments_that_do_not_fit_are_errors_at_load() {
    for (command, reason) in [
        ("remove 1 2", "it takes 1 argument, but has 2"),
        ("remove one", "`one` does not fit `u32`: invalid digit found in string"),
        ("remove \"1", "a quote is not closed"),
    ] {
        let expected = format!(
            "test.snbt:2:11: error[unbound-command]: the command `remove` cannot run: {reason}"
        );
        assert_eq!(problems_of(&format!("on_enter: '{command}'")), expected);
    }
}

#[test]
fn the_longest_name_wins_and_its_arguments_are_parsed() {
    let mut game = Game::new();
    game.runtime.bindings_mut().command_with("say times", |cx, (text, times): &(String, usize)| {
        cx.say(text.repeat(*times));
    });
    game.actor("a", r#"['say times "ho ho " 2', 'say timeslot']"#);
    game.emit("a", "go").unwrap();
    assert_eq!(game.heard(), ["ho ho ho ho ", "timeslot"]);
}

#[test]
fn a_payload_reaches_the_functions_of_its_own_signal_only() {
    let mut game = Game::new();
    game.runtime
        .bindings_mut()
        .predicate("heavy", |cx| cx.fsm.payload::<u32>().is_some_and(|damage| *damage > 5))
        .command("report", |cx| {
            let report = format!("{:?} {:?}", cx.fsm.signal(), cx.fsm.payload::<u32>());
            cx.say(report);
        });
    let text = "{ initial: a, states: [{ name: a, transitions: [
        { on: hit, when: heavy, internal: true, action: [report, { raise: ouch }] },
        { on: ouch, internal: true, action: report },
    ] }] }";
    game.store("test:fsm target", text);
    game.init("target", "test:fsm target").unwrap();
    let mut hit = |damage: u32| {
        game.runtime.emit("target", NamedSignal::new("hit").with_payload(damage), &mut game.world)
    };
    assert_eq!([hit(5).unwrap(), hit(6).unwrap()], [false, true]);
    assert_eq!(game.heard(), [r#"Some("hit") Some(6)"#, r#"Some("ouch") None"#]);
}

#[test]
fn a_commands_error_is_reported_and_the_step_completes() {
    let mut game = Game::new();
    game.runtime.bindings_mut().command_with("fail", |_, code: &u8| Err::<(), _>(*code));
    game.actor("a", "['fail 1', 'fail 2', 'say done']");
    assert!(game.emit("a", "go").unwrap());
    let Error::Hook(error) = game.only_failure().error else { panic!("it is not a hook's error") };
    assert_eq!(error.downcast_ref(), Some(&1_u8));
    assert_eq!(error.downcast(), Some(1_u8));
    assert_eq!(game.heard(), ["done"]);
}

#[test]
fn a_signal_that_another_template_looked_up_is_an_error() {
    let load = |trigger| {
        LoadedTemplate::new(&parse(&reacting(trigger, "[]")), &Bindings::<()>::new()).unwrap()
    };
    let (bell, door) = (load("on: ring"), load("on: open"));
    let mut machine = door.start(&mut ()).unwrap();
    let error = machine.emit_loaded(bell.signal("ring").unwrap(), &mut ()).unwrap_err();
    assert!(error.downcast_ref::<fsm_runtime::Undeliverable>().is_some(), "{error}");
    assert!(machine.emit_loaded(door.signal("open").unwrap(), &mut ()).unwrap());
}

struct Server(Vec<String>);

impl Host<u32> for Server {
    fn command(&mut self, command: &str, caller: &mut Caller<'_, u32>) -> bool {
        self.0.push(format!("{:?} {command}", caller.entity()));
        if let Some(name) = command.strip_prefix("function fsm:cancel ") {
            caller.cancel_local(name);
        }
        true
    }

    fn predicate(&self, id: &str, _: &Caller<'_, u32>) -> bool {
        id == "test:night"
    }
}

#[test]
fn a_host_takes_raw_text_and_makes_requests() {
    let (mut runtime, mut server) =
        (Runtime::with_bindings(Bindings::<Server, u32>::for_host()), Server(Vec::new()));
    let text = reacting("when: 'test:night'", "['say  two spaces ', 'function fsm:cancel ai']");
    runtime.set_template("test:fsm raw", parse(&text)).unwrap();
    runtime.init_as(9, "ai", "test:fsm raw", &mut server).unwrap();
    runtime.tick(&mut server).unwrap();
    assert_eq!(server.0, ["Some(9) say  two spaces ", "Some(9) function fsm:cancel ai"]);
    assert!(runtime.is_empty());
}
