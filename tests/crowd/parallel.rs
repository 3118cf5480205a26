//! `par_tick` does what `tick` does, on more threads.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use fsm_runtime::{Bindings, Caller, Cx, Failures, Handle, NamedSignal, Runtime, Shared, fsm};
use rayon::ThreadPoolBuilder;

use crate::parse;

const CROWD: u32 = 3200;
const LEDGER: &str = "test:fsm ledger";
const DRONE: &str = "test:fsm drone";

const LEDGER_TEXT: &str = "{ initial: open, endless: true, states: [
    { name: open, transitions: [{ on: report, internal: true, action: record }] },
] }";
const DRONE_TEXT: &str = "{ initial: busy, states: [
    { name: busy, on_tick: { raise: work }, transitions: [
        { on: work, when: { chance: 0.2 }, to: resting, action: meddle },
        { when: { chance: 0.05 }, to: done },
    ] },
    { name: resting, transitions: [{ after: 3, to: busy }] },
    { name: done, final: true },
] }";

type Crowd = Runtime<Shared<World>, u32>;
type Tick = fn(&mut Crowd, &World) -> Result<(), Failures<u32>>;

#[derive(Default)]
struct World {
    wind: u32,
    /// Only requests write to it, so it holds their order.
    ledger: Mutex<Vec<u32>>,
}

fsm! {
    Worker for &World {
        entity: u32,
        data: u32,
        error: u32,
        initial: Busy,
        states: [
            { name: Busy, on_tick: work, transitions: [
                { when: { chance: 0.2 }, to: Resting, action: |cx| meddle(cx.fsm.split().1) },
                { when: { chance: 0.05 }, to: Done },
            ] },
            { name: Resting, transitions: [{ after: 3, to: Busy }, { on: Wake, to: Busy }] },
            { name: Done, final: true },
        ],
    }
}

fn work(cx: &mut Cx<'_, Worker, &World>) -> Result<(), u32> {
    let data = (*cx.fsm.data * 31 + cx.wind + cx.fsm.entity().unwrap()) % 65_521;
    *cx.fsm.data = data;
    if data.is_multiple_of(97) { Err(data) } else { Ok(()) }
}

/// Makes requests whose success depends on their order, and on which names have been freed.
fn meddle(caller: &mut Caller<'_, u32>) {
    let entity = caller.entity().unwrap();
    let other = (entity * 7 + 1024) % CROWD;
    caller.emit("ledger", NamedSignal::new("report").with_payload(entity));
    match entity % 8 {
        0 => caller.init_as(other, "worker", Worker::TEMPLATE),
        1 => caller.cancel((other, "drone")),
        2 => caller.emit((other, "worker"), WorkerSignal::Wake),
        3 => caller.suspend_entity(other),
        _ => {}
    }
}

fn crowd(mut world: &World) -> Crowd {
    let mut bindings = Bindings::<Shared<World>, u32>::new();
    bindings.command("meddle", |cx| meddle(cx.fsm.split().1)).command("record", |cx| {
        cx.ledger.lock().unwrap().extend(cx.fsm.payload::<u32>());
    });
    let mut runtime = Runtime::with_bindings(bindings);
    runtime.set_template(LEDGER, parse(LEDGER_TEXT)).unwrap();
    runtime.set_template(DRONE, parse(DRONE_TEXT)).unwrap();
    runtime.init("ledger", LEDGER, &mut world).unwrap();
    for entity in 0..CROWD {
        runtime.init_as(entity, "worker", Worker::TEMPLATE, &mut world).unwrap();
        runtime.init_as(entity, "drone", DRONE, &mut world).unwrap();
    }
    runtime
}

#[derive(Debug, Default, PartialEq)]
struct History {
    failures: Vec<String>,
    requests: Vec<u32>,
    data: Vec<u32>,
    /// Handles show the order in which slots were freed.
    machines: Vec<(Handle, Option<u32>, String, u64)>,
}

fn play(tick: Tick) -> History {
    let (mut world, mut history) = (World::default(), History::default());
    let mut runtime = crowd(&world);
    for wind in 0..14 {
        world.wind = wind;
        if wind == 8 {
            runtime.set_period(Worker::TEMPLATE, NonZeroU32::new(3).unwrap());
        }
        let failures = tick(&mut runtime, &world).err().unwrap_or_default();
        history.failures.extend(failures.iter().map(ToString::to_string));
    }
    history.requests = world.ledger.into_inner().unwrap();
    history.data.extend(runtime.get_all(Worker::TEMPLATE).map(|(_, worker)| *worker.data()));
    history.machines.extend(
        runtime
            .machines()
            .map(|it| (it.handle(), it.entity().copied(), it.state().into(), it.ticks_in_state())),
    );
    history
}

fn on_threads<T: Send>(threads: usize, act: impl FnOnce() -> T + Send) -> T {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(act)
}

#[test]
fn the_results_are_those_of_tick_for_any_number_of_threads() {
    let expected = play(|runtime, mut world| runtime.tick(&mut world));
    assert!(expected.requests.len() > 5000 && expected.failures.len() > 500);
    assert!((2000..6000).contains(&expected.machines.len()));
    for threads in [1, 2, 5] {
        let actual =
            on_threads(threads, || play(|runtime, mut world| runtime.par_tick(&mut world)));
        assert!(actual == expected, "the results differ on {threads} threads");
    }
}

/// Holds each thread until `quorum` have come, so that none can do all the work alone.
#[derive(Default)]
struct Meeting {
    quorum: usize,
    threads: Mutex<HashSet<ThreadId>>,
    arrival: Condvar,
}

impl Meeting {
    /// The timeout only turns a hang into a failure.
    fn attend(&self) {
        let mut threads = self.threads.lock().unwrap();
        if threads.insert(thread::current().id()) {
            self.arrival.notify_all();
            let is_short = |threads: &mut HashSet<_>| threads.len() < self.quorum;
            drop(self.arrival.wait_timeout_while(threads, Duration::from_mins(1), is_short));
        }
    }
}

fsm! {
    Delegate for &Meeting {
        initial: Coming,
        states: [
            { name: Coming, on_tick: |cx| cx.attend(), transitions: [{ after: 1, to: Gone }] },
            { name: Gone, final: true },
        ],
    }
}

fn threads_used(mut runtime: Runtime<Shared<Meeting>, u32>, quorum: usize) -> usize {
    let meeting = Meeting { quorum, ..Meeting::default() };
    for entity in 0..CROWD {
        runtime.init_as(entity, "ai", Delegate::TEMPLATE, &mut &meeting).unwrap();
    }
    on_threads(2, || runtime.par_tick(&mut &meeting).unwrap());
    assert!(runtime.is_empty());
    meeting.threads.into_inner().unwrap().len()
}

#[test]
fn machines_step_on_several_threads_at_once() {
    assert_eq!(threads_used(Runtime::new(), 2), 2);
}

#[test]
fn an_observer_sees_every_transition_on_one_thread() {
    let (mut runtime, (sender, seen)) = (Runtime::new(), std::sync::mpsc::channel());
    runtime.set_observer(move |it| sender.send(it.entity.copied()).unwrap());
    assert_eq!(threads_used(runtime, 1), 1);
    assert!(seen.try_iter().eq((0..CROWD).map(Some)));
}
