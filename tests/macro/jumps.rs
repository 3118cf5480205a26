//! Sending a running machine to a state, and testing one on its own. `tests/model` has both for random charts.

use fsm_runtime::template::snbt;
use fsm_runtime::{Bindings, Error, LoadedTemplate, PlaceError, Runtime, StandIn, fsm};

use crate::Log;

fsm! {
    Hero for Log {
        entity: u32,
        initial: Alive,
        endless: true,
        states: [
            { name: Alive, parallel: true, on_exit: |cx| cx.push("-alive".into()), transitions: [{ on: Die, to: Dead }], states: [
                { name: Legs, initial: Still, states: [
                    { name: Still, on_exit: |cx| cx.push("-still".into()), transitions: [{ on: Go, to: Running }] },
                    { name: Running, on_enter: |cx| cx.push("+running".into()), children: [{ name: dust, uses: Dust }],
                      transitions: [{ after: 9, to: Still }] },
                ] },
                { name: Arms, on_enter: |cx| cx.push("+arms".into()) },
            ] },
            { name: Dead, on_enter: |cx| cx.fsm.emit("score", DustSignal::Settle), transitions: [{ after: 9, to: Alive }] },
        ],
    }
}

fsm! {
    Dust for Log {
        initial: Flying,
        on_cancel: |cx| cx.push("no dust".into()),
        states: [{ name: Flying, transitions: [{ on: Settle, to: Gone }] }, { name: Gone, final: true }],
    }
}

#[test]
fn a_machine_keeps_its_handle_and_the_regions_that_it_need_not_leave() {
    let (log, mut runtime) = (&mut Log::new(), Runtime::new());
    let hero = runtime.init_as(7, "hero", Hero::TEMPLATE, log).unwrap();
    runtime.register(Dust::TEMPLATE);
    runtime.advance(5, log).unwrap();
    runtime.go_to(hero, HeroState::Running, log).unwrap();
    let view = runtime.get(hero).unwrap();
    assert_eq!(
        (view.ticks_in(HeroState::Running), view.ticks_in(HeroState::Arms)),
        (Some(0), Some(5))
    );
    runtime.go_to((7, "hero"), "Legs", log).unwrap();
    assert_eq!(*log, ["+arms", "-still", "+running", "no dust"]);

    let unknown = runtime.go_to(hero, "Flying", log);
    assert!(matches!(unknown, Err(Error::Place(PlaceError::Unknown(_)))), "{unknown:?}");
    runtime.suspend_entity(&7);
    assert!(matches!(runtime.go_to(hero, "Dead", log), Err(Error::Suspended(_))));
}

#[test]
fn a_stand_in_keeps_the_requests_of_a_machine_on_its_own() {
    let (log, mut stand_in) = (&mut Log::new(), StandIn::on(7));
    let mut hero = Hero::setup().start_with(&mut stand_in, log);
    for signal in [HeroSignal::Go, HeroSignal::Die] {
        assert!(stand_in.emit(&mut hero, signal, log));
    }
    let requests = stand_in.take_requests();
    assert_eq!(requests, ["init `dust` from `Dust` on 7", "emit `Settle` to `score`"]);
    assert_eq!((requests[0].entity(), requests[1].signal().unwrap().name()), (Some(&7), "Settle"));
    stand_in.advance(&mut hero, 9, log);
    assert!(hero.is_in(HeroState::Alive) && stand_in.cancel(&mut hero, log));
}

#[test]
fn a_stand_in_keeps_the_requests_of_a_loaded_machine() {
    let text = r#"{ initial: a, endless: true, states: [{ name: a, on_enter: "greet", transitions: [{ after: 1, to: a }] }] }"#;
    let mut bindings = Bindings::<(), u32>::new();
    bindings.command("greet", |cx| {
        let neighbour = cx.fsm.entity().unwrap() + 1;
        cx.fsm.emit((neighbour, "ai"), "hello");
    });
    let template = LoadedTemplate::new(&snbt::parse("a", text).unwrap(), &bindings).unwrap();
    let mut stand_in = StandIn::on(7);
    let mut machine = template.setup().start_with(&mut stand_in, &mut ()).unwrap();
    stand_in.tick(&mut machine, &mut ()).unwrap();
    assert_eq!(stand_in.take_requests(), ["emit `hello` to `ai` on 8"; 2]);
}

#[test]
fn a_stand_in_sends_a_machine_to_a_state_whose_hook_makes_a_request() {
    let (log, mut stand_in) = (&mut Log::new(), StandIn::on(7));
    let mut hero = Hero::setup().start_with(&mut stand_in, log);
    assert_eq!(stand_in.go_to(&mut hero, HeroState::Dead, log), Ok(true));
    assert_eq!(stand_in.take_requests(), ["emit `Settle` to `score`"]);
}
