//! Hooks that panic, and loops that never end.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fsm_runtime::{Bindings, Error, Fault, LoadedTemplate, Runtime, Shared, Status, fsm};

use crate::game::{Game, parse};

#[derive(Default)]
struct Field {
    steps: Vec<u32>,
    mines: Vec<u32>,
}

impl Field {
    fn step(&mut self, entity: Option<u32>) {
        let entity = entity.unwrap_or_default();
        if self.mines.contains(&entity) {
            // This unwinds without printing.
            resume_unwind(Box::new(format!("mine {entity}")));
        }
        self.steps.push(entity);
    }
}

fsm! {
    Walker for Field {
        entity: u32,
        initial: Left,
        endless: true,
        on_cancel: |cx| cx.steps.push(u32::MAX),
        states: [{ name: Walking, initial: Left, states: [
            { name: Left, transitions: [{ after: 1, to: Right }, { on: Push, to: Right }],
              on_exit: |cx| { let entity = cx.fsm.entity(); cx.fsm.emit("counter", "count"); cx.step(entity) } },
            { name: Right, transitions: [{ after: 1, to: Left }] },
        ] }],
    }
}

fsm! {
    Counter for Field {
        data: usize,
        initial: Counting,
        endless: true,
        states: [{ name: Counting, transitions: [{ on: "count", internal: true, action: |cx| *cx.fsm.data += 1 }] }],
    }
}

const WALKER: &str =
    "{ initial: Left, endless: true, states: [{ name: Walking, initial: Left, states: [
    { name: Left, on_exit: step, transitions: [{ after: 1, to: Right }, { on: Push, to: Right }] },
    { name: Right, transitions: [{ after: 1, to: Left }] },
] }] }";

const WALKERS: [&str; 2] = ["test:walker compiled", "test:walker loaded"];
const CROWD: u32 = 2100;

fn bindings() -> Bindings<Field, u32> {
    let mut bindings = Bindings::<Field, u32>::new();
    bindings.command("step", |cx| {
        let entity = cx.fsm.entity();
        if cx.fsm.in_runtime() {
            cx.fsm.emit("counter", "count");
        }
        cx.step(entity);
    });
    bindings
}

fn crowd(uses: &str, field: &mut Field) -> Runtime<Field, u32> {
    let mut runtime = Runtime::with_bindings(bindings());
    runtime.register_at(WALKERS[0], Walker::TEMPLATE);
    runtime.set_template(WALKERS[1], parse(WALKER)).unwrap();
    runtime.init("counter", Counter::TEMPLATE, field).unwrap();
    (0..CROWD).for_each(|entity| _ = runtime.init_as(entity, "ai", uses, field).unwrap());
    runtime
}

#[test]
fn a_panic_stops_only_its_own_machine() {
    let mines = [0, 1, 63, 64, 700, 1023, 1024, CROWD - 1];
    let survivors: Vec<_> = (0..CROWD).filter(|entity| !mines.contains(entity)).collect();
    for (uses, way) in WALKERS.into_iter().flat_map(|uses| [(uses, 0), (uses, 1), (uses, 2)]) {
        let mut field = Field { mines: mines.into(), ..Field::default() };
        let mut runtime = crowd(uses, &mut field);
        if way == 1 {
            runtime.set_observer(|_| {});
        }
        let failures = if way == 2 {
            assert_eq!(runtime.broadcast(uses, "Push", &mut field).unwrap(), survivors.len());
            runtime.take_failures()
        } else {
            runtime.tick(&mut field).unwrap_err()
        };
        let reported: Vec<_> = failures.iter().filter_map(|it| it.machine.entity).collect();
        assert_eq!((&reported[..], &field.steps), (&mines[..], &survivors), "{uses}, {way}");
        assert!(matches!(&failures[2].error, Error::Panicked(message) if message == "mine 63"));
        let (_, counter) = runtime.get_all(Counter::TEMPLATE).next().unwrap();
        assert_eq!((*counter.data(), runtime.len()), (CROWD as usize, survivors.len() + 1));

        field = Field::default();
        (0..2).for_each(|_| runtime.tick(&mut field).unwrap());
        assert_eq!(field.steps, survivors);
        runtime.init_as(63, "ai", uses, &mut field).unwrap();
    }
}

#[test]
fn a_panic_in_a_parallel_tick_is_caught_too() {
    fsm! {
        Reader for &u32 {
            entity: u32,
            data: u32,
            initial: Reading,
            endless: true,
            states: [{ name: Reading, transitions: [{ on: Never, to: Reading }], on_tick: |cx| {
                if cx.fsm.entity() == Some(***cx) {
                    resume_unwind(Box::new("unreadable"));
                }
                *cx.fsm.data += 1;
            } }],
        }
    }
    let mut runtime = Runtime::<Shared<u32>, u32>::new();
    (0..CROWD).for_each(|id| _ = runtime.init_as(id, "ai", Reader::TEMPLATE, &mut &0).unwrap());
    let failures = runtime.par_tick(&mut &1500).unwrap_err();
    assert_eq!(
        failures.to_string(),
        "tick 1, machine `ai` of entity 1500: a hook panicked: unreadable"
    );
    assert_eq!(runtime.get_all(Reader::TEMPLATE).map(|(_, it)| it.data()).sum::<u32>(), CROWD - 1);
}

#[test]
fn a_machine_on_its_own_lets_a_panic_through_and_stops() {
    let field = &mut Field { mines: vec![0], ..Field::default() };
    let mut compiled = Walker::start(field);
    let mut loaded =
        LoadedTemplate::new(&parse(WALKER), &bindings()).unwrap().start(field).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| compiled.tick(field))).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| loaded.tick(field))).is_err());
    assert_eq!([compiled.status(), loaded.status()], [Status::Faulted(Fault::Panicked); 2]);
    assert!(!compiled.emit(WalkerSignal::Push, field) && !loaded.emit("Push", field).unwrap());
}

#[test]
fn a_filter_that_panics_loses_no_other_request() {
    fsm! {
        Nest for Field {
            entity: u32,
            initial: Hatching,
            states: [{ name: Hatching, final: true, on_enter: |cx| {
                (1..=3).for_each(|egg| cx.fsm.init_as(egg, "ai", Counter::TEMPLATE));
            } }],
        }
    }
    let mut runtime = Runtime::<Field, u32>::new();
    runtime.register(Counter::TEMPLATE);
    runtime.set_entity_filter(|_, &egg| egg != 2 || resume_unwind(Box::new("bad egg")));
    runtime.init("nest", Nest::TEMPLATE, &mut Field::default()).unwrap();
    assert_eq!(runtime.machines().filter_map(|it| it.entity()).collect::<Vec<_>>(), [&1, &3]);
    assert!(
        matches!(runtime.take_failures()[..], [ref it] if matches!(it.error, Error::Panicked(_)))
    );
}

#[test]
fn signals_that_raise_each_other_are_named() {
    fsm! {
        Rally for crate::game::World {
            initial: Idle,
            endless: true,
            allow: [signal-loop],
            states: [
                { name: Idle, transitions: [{ after: 1, to: Near }] },
                { name: Near, on_enter: { raise: Ping }, transitions: [{ on: Ping, to: Far }] },
                { name: Far, on_enter: { raise: Pong }, transitions: [{ on: Pong, to: Near }] },
            ],
        }
    }
    let mut game = Game::new();
    game.runtime.set_template("test:fsm rally", Rally::TEMPLATE.to_value().unwrap()).unwrap();
    game.init("rally", "test:fsm rally").unwrap();
    game.runtime.init_as(1, "rally", Rally::TEMPLATE, &mut game.world).unwrap();
    let failures = game.runtime.tick(&mut game.world).unwrap_err();
    let errors: Vec<_> = failures.iter().map(|failure| failure.error.to_string()).collect();
    let expected = "raised signals did not settle in 4096 steps; \
        the loop is: signal `Ping` in `Near`, then signal `Pong` in `Far`";
    assert_eq!(errors, [expected; 2]);
}

#[test]
fn machines_that_signal_each_other_are_named() {
    let mut game = Game::new();
    game.actor("ping", "'emit pong go'");
    game.actor("pong", "'emit ping go'");
    game.emit("ping", "go").unwrap();
    let expected = "requests kept causing requests, and were cut at depth 1024; the loop is: \
        `ping` asks to emit `go` to `pong`, then `pong` asks to emit `go` to `ping`";
    assert_eq!(game.only_failure().error.to_string(), expected);
}

#[test]
fn hooks_that_start_machines_without_end_are_cut() {
    fsm! {
        Rabbit for u32 {
            entity: u32,
            data: u32,
            initial: Born,
            endless: true,
            states: [{ name: Born, transitions: [{ on: Never, to: Born }], on_enter: |cx| {
                for _ in 0..*cx.fsm.data {
                    **cx += 1;
                    let (id, litter) = (**cx, *cx.fsm.data);
                    cx.fsm.init_as(id, "rabbit", Rabbit::with_data(litter));
                }
            } }],
        }
    }
    for litter in [1, 2] {
        let mut runtime = Runtime::<u32, u32>::new();
        runtime.init("first", Rabbit::with_data(litter), &mut 0).unwrap();
        let failures = runtime.take_failures().to_string();
        let cycle = "the loop is: `rabbit` asks to init `rabbit` from `Rabbit`";
        assert!(failures.ends_with(cycle), "{failures}");
        assert!(runtime.len() < 1 << 19);
    }
}

#[test]
fn an_honest_burst_from_a_million_machines_goes_through() {
    const MILLION: u32 = 1_000_000;
    fsm! {
        Voter for Field {
            initial: Waiting,
            states: [
                { name: Waiting, transitions: [{ after: 1, to: Voted }] },
                { name: Voted, on_enter: |cx| cx.fsm.emit("counter", "count"), final: true },
            ],
        }
    }
    let (mut runtime, field) = (Runtime::<Field, u32>::new(), &mut Field::default());
    let counter = runtime.init("counter", Counter::TEMPLATE, field).unwrap();
    (0..MILLION).for_each(|id| _ = runtime.init_as(id, "ai", Voter::TEMPLATE, field).unwrap());
    runtime.tick(field).unwrap();
    assert_eq!(*runtime.get(counter).unwrap().data(), MILLION as usize);
}
