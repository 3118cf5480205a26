//! Tasks, in both engines.

use std::sync::{Arc, Mutex, mpsc};
use std::task::Poll;

use fsm_runtime::save::Save;
use fsm_runtime::{Bindings, LoadedTemplate, Orphans, Runtime, fsm};

use crate::text::{USES, load, parse};

type Answer = Result<u32, String>;

#[derive(Default)]
struct World {
    log: Arc<Mutex<Vec<String>>>,
    answer: Arc<Mutex<Option<Answer>>>,
    is_alarmed: bool,
}

struct Witness(Arc<Mutex<Vec<String>>>);

impl Drop for Witness {
    fn drop(&mut self) {
        self.0.lock().unwrap().push("dropped".into());
    }
}

impl World {
    fn ask(&self) -> impl Future<Output = Answer> + use<> {
        self.note("asked");
        let (witness, answer) = (Witness(Arc::clone(&self.log)), Arc::clone(&self.answer));
        std::future::poll_fn(move |_| {
            let _ = &witness;
            answer.lock().unwrap().take().map_or(Poll::Pending, Poll::Ready)
        })
    }

    fn hear(&self, answer: Answer) -> Result<bool, String> {
        answer.inspect(|number| self.note(&format!("heard {number}"))).map(|number| number > 0)
    }

    fn note(&self, text: &str) {
        self.log.lock().unwrap().push(text.into());
    }

    fn reply(&self, answer: Answer) {
        *self.answer.lock().unwrap() = Some(answer);
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock().unwrap())
    }
}

macro_rules! asker {
    ($text:tt) => {
        const TEXT: &str = $text;

        fsm! {
            Asker for World {
                template: $text,
                error: String,
                commands: { "note"(str): |cx, text| cx.note(text) },
                predicates: { "alarmed": |cx| cx.is_alarmed },
                tasks: { "ask": |cx| cx.ask() => |cx, answer| cx.hear(answer) },
            }
        }
    };
}

asker!(
    r#"{ initial: asking, states: [
        { name: asking,
          behavior: { reactive: true, selector: [
              { condition: alarmed },
              { timeout: 5, do: { task: ask, on_interrupt: "note interrupted" } },
          ] },
          transitions: [
              { condition: success, to: won }, { condition: failure, to: lost },
              { on: leave, to: lost }, { on: pause, push: menu },
          ] },
        { name: menu, transitions: [{ on: back, pop: true }] },
        { name: won, final: true },
        { name: lost, final: true },
    ] }"#
);

fn bindings() -> Bindings<World> {
    let mut bindings = Bindings::<World>::new();
    bindings
        .command_with("note", |cx, text: &String| cx.note(text))
        .predicate("alarmed", |cx| cx.is_alarmed)
        .task("ask", |cx| cx.ask(), |cx, answer| cx.hear(answer));
    bindings
}

fn template() -> LoadedTemplate<World> {
    load(TEXT, &bindings())
}

/// Runs a test on a machine of each engine whose task has begun.
fn in_both_engines(test: impl Fn(&mut Runtime<World>, &mut World)) {
    let (mut compiled, mut loaded) = (Runtime::<World>::new(), Runtime::with_bindings(bindings()));
    compiled.register_at(USES, Asker::TEMPLATE);
    loaded.set_template(USES, parse(TEXT)).unwrap();
    for mut runtime in [compiled, loaded] {
        let world = &mut World::default();
        runtime.init("it", USES, world).unwrap();
        (0..2).for_each(|_| runtime.tick(world).unwrap());
        assert_eq!(world.take(), ["asked"]);
        test(&mut runtime, world);
    }
}

#[test]
fn the_result_is_handed_over_and_decides_the_node() {
    for (number, end) in [(7, "won"), (0, "lost")] {
        in_both_engines(|runtime, world| {
            let (sender, targets) = mpsc::channel();
            runtime.set_observer(move |seen| sender.send(seen.transition.to_string()).unwrap());
            world.reply(Ok(number));
            runtime.tick(world).unwrap();
            assert_eq!(world.take(), ["dropped".into(), format!("heard {number}")]);
            assert!(targets.try_recv().unwrap().contains(end));
        });
    }
}

#[test]
fn an_error_is_reported_and_is_a_failure() {
    let world = &mut World::default();
    let (mut compiled, mut loaded) =
        (Asker::start(world).unwrap(), template().start(world).unwrap());
    world.reply(Err("no route".into()));
    assert_eq!(compiled.tick(world), Err("no route".into()));
    world.reply(Err("no route".into()));
    assert!(loaded.tick(world).unwrap_err().to_string().contains("no route"));
    assert_eq!((compiled.state(), loaded.state()), (AskerState::Lost, "lost"));
}

#[test]
fn every_kind_of_interruption_drops_the_future_first() {
    let interruptions: [fn(&mut Runtime<World>, &mut World); 5] = [
        |runtime, world| assert!(runtime.emit("it", "leave", world).unwrap()),
        |runtime, world| assert!(runtime.emit("it", "pause", world).unwrap()),
        |runtime, world| runtime.cancel("it", world).unwrap(),
        |runtime, world| (0..4).for_each(|_| runtime.tick(world).unwrap()),
        |runtime, world| {
            world.is_alarmed = true;
            runtime.tick(world).unwrap();
        },
    ];
    for interrupt in interruptions {
        in_both_engines(|runtime, world| {
            interrupt(runtime, world);
            assert_eq!(world.take(), ["dropped", "interrupted"]);
        });
    }
}

#[test]
fn a_resumed_state_starts_its_task_afresh() {
    in_both_engines(|runtime, world| {
        assert!(["pause", "back"].iter().all(|&it| runtime.emit("it", it, world).unwrap()));
        runtime.tick(world).unwrap();
        assert_eq!(world.take(), ["dropped", "interrupted", "asked"]);
    });
}

#[test]
fn a_task_starts_again_after_a_restore_or_a_roll_back() {
    let disturbances: [fn(&mut Runtime<World>); 2] = [
        |runtime| runtime.restore(&runtime.snapshot().unwrap()).unwrap(),
        |runtime| runtime.roll_back(&runtime.checkpoint().unwrap()),
    ];
    for disturb in disturbances {
        in_both_engines(|runtime, world| {
            disturb(runtime);
            runtime.tick(world).unwrap();
            assert_eq!(world.take(), ["dropped", "asked"]);
        });
    }
}

#[test]
fn taking_a_save_leaves_the_future_alone() {
    in_both_engines(|runtime, world| {
        let _saves = (runtime.snapshot().unwrap(), runtime.checkpoint().unwrap());
        runtime.tick(world).unwrap();
        assert_eq!(world.take(), [""; 0]);
    });
}

#[test]
fn a_task_starts_again_after_a_reload() {
    let (mut runtime, world) = (Runtime::with_bindings(bindings()), &mut World::default());
    runtime.set_template(USES, parse(TEXT)).unwrap();
    runtime.init("it", USES, world).unwrap();
    runtime.tick(world).unwrap();
    let tuned = parse(&TEXT.replace("timeout: 5", "timeout: 9"));
    runtime.reload_template(USES, tuned, Orphans::Refuse, world).unwrap();
    runtime.tick(world).unwrap();
    assert_eq!(world.take(), ["asked", "dropped", "asked"]);
}

#[test]
fn a_machine_that_is_removed_or_rolled_away_drops_its_futures() {
    in_both_engines(|runtime, world| {
        let checkpoint = runtime.checkpoint().unwrap();
        runtime.init_as((), "other", USES, world).unwrap();
        runtime.tick(world).unwrap();
        runtime.remove_entity(&());
        assert_eq!(world.take(), ["asked", "dropped"]);
        runtime.init("later", USES, world).unwrap();
        runtime.tick(world).unwrap();
        runtime.roll_back(&checkpoint);
        assert_eq!(world.take(), ["asked", "dropped", "dropped"]);
    });
}

#[test]
fn a_copy_of_a_machine_starts_a_task_of_its_own() {
    let world = &mut World::default();
    let (mut compiled, mut loaded) =
        (Asker::start(world).unwrap(), template().start(world).unwrap());
    compiled.tick(world).unwrap();
    loaded.tick(world).unwrap();
    world.take();
    compiled.clone().tick(world).unwrap();
    loaded.clone().tick(world).unwrap();
    Asker::restore(&loaded.snapshot("Asker").unwrap()).unwrap().tick(world).unwrap();
    assert_eq!(world.take(), ["asked", "dropped"].repeat(3));
}

struct Office {
    permission: Option<mpsc::Receiver<u32>>,
    result: u32,
}

fn on_a_thread(permission: mpsc::Receiver<u32>) -> impl Future<Output = u32> {
    let mut thread = Some(std::thread::spawn(move || permission.recv().unwrap() * 2));
    std::future::poll_fn(move |_| {
        thread
            .take_if(|it| it.is_finished())
            .map_or(Poll::Pending, |it| Poll::Ready(it.join().unwrap()))
    })
}

fsm! {
    Clerk for Office {
        initial: Working,
        states: [
            { name: Working,
              behavior: { sequence: [
                  { task: |_| async { true } },
                  { task: |cx| on_a_thread(cx.permission.take().unwrap()), then: |cx, it| cx.result = it },
              ] },
              transitions: [{ condition: success, to: Done }] },
            { name: Done, final: true },
        ],
    }
}

#[test]
fn ticks_go_on_while_a_thread_works() {
    let (permit, permission) = mpsc::channel();
    let office = &mut Office { permission: Some(permission), result: 0 };
    let mut clerk = Clerk::start(office);
    (0..100).for_each(|_| clerk.tick(office));
    assert_eq!(clerk.running_nodes().count(), 2);
    permit.send(21).unwrap();
    while clerk.is_running() {
        std::thread::yield_now();
        clerk.tick(office);
    }
    assert_eq!((clerk.state(), office.result), (ClerkState::Done, 42));
}
