//! Machines as async tasks, on tokio's paused clock.

use std::cell::Cell;
use std::pin::pin;
use std::time::Duration;

use fsm_runtime::template::snbt;
use fsm_runtime::{Bindings, LoadedTemplate, Ticker, fsm};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_stream::{self as stream, StreamExt};

const TICK: Duration = Duration::from_millis(10);

fsm! {
    Oven for Vec<Instant> {
        initial: Off,
        error: &'static str,
        signals: [Bake(Duration)],
        states: [
            { name: Off, transitions: [{ on: Bake, to: Baking }, { on: Kick, internal: true, action: |_| Err("ow") }] },
            { name: Baking, future: { start: |_, &time| sleep(time), done: Ping }, transitions: [{ on: Ping, to: Cooling }] },
            { name: Cooling, on_enter: |cx| cx.push(Instant::now()), transitions: [{ after: 100_000_000, to: Cold }] },
            { name: Cold, on_enter: |cx| cx.push(Instant::now()), final: true },
        ],
    }
}

#[tokio::test(start_paused = true)]
async fn it_wakes_only_for_a_signal_a_future_or_a_deadline() {
    let (began, times, wakes) = (Instant::now(), &mut Vec::new(), Cell::new(0));
    let (mut oven, mut ticker) =
        (Oven::start(times).unwrap(), Ticker::new(TICK, Instant::now, sleep_until));
    let bake = OvenSignal::Bake(Duration::from_millis(3_600_005));
    {
        let mut run =
            pin!(ticker.run(&mut oven, times, stream::iter([bake]).chain(stream::pending())));
        let counted = std::future::poll_fn(|task| {
            wakes.update(|it| it + 1);
            run.as_mut().poll(task)
        });
        counted.await.unwrap();
    }
    let millis: Vec<_> = times.iter().map(|&it| (it - began).as_millis()).collect();
    assert_eq!(millis, [3_600_005, 1_003_600_000]);
    // The signal, the future, and each day of the twelve that it cools.
    assert_eq!(wakes.get(), 14);
}

#[tokio::test(start_paused = true)]
async fn it_goes_on_after_an_error_and_after_being_dropped() {
    let times = &mut Vec::new();
    let (mut oven, mut ticker) =
        (Oven::start(times).unwrap(), Ticker::new(TICK, Instant::now, sleep_until));
    let signals = &mut stream::iter([OvenSignal::Kick, OvenSignal::Bake(TICK * 5)]);
    assert_eq!(ticker.run(&mut oven, times, &mut *signals).await, Err("ow"));
    assert!(timeout(TICK, ticker.run(&mut oven, times, &mut *signals)).await.is_err());
    assert_eq!(ticker.run(&mut oven, times, signals).await, Ok(()));
    assert_eq!(oven.state(), OvenState::Cold);
}

#[tokio::test(start_paused = true)]
async fn it_can_be_spawned_and_returns_when_nothing_could_move_the_machine() {
    let task = tokio::spawn(async {
        let times = &mut Vec::new();
        let mut oven = Oven::start(times).unwrap();
        Ticker::new(TICK, Instant::now, sleep_until)
            .run(&mut oven, times, stream::empty())
            .await
            .unwrap();
        oven.state()
    });
    assert_eq!(task.await.unwrap(), OvenState::Off);
}

#[tokio::test]
async fn a_stream_that_is_always_ready_lets_other_tasks_run() {
    let times = &mut Vec::new();
    let (mut oven, mut ticker) =
        (Oven::start(times).unwrap(), Ticker::new(TICK, Instant::now, sleep_until));
    let pings = stream::iter(std::iter::repeat_with(|| OvenSignal::Ping));
    assert!(timeout(TICK, ticker.run(&mut oven, times, pings)).await.is_err());
}

#[tokio::test(start_paused = true)]
async fn it_runs_a_loaded_machine() {
    let text = "{ initial: a, states: [
        { name: a, transitions: [{ on: go, to: b }] }, { name: b, transitions: [{ after: 30, to: c }] }, { name: c, final: true },
    ] }";
    let template =
        LoadedTemplate::new(&snbt::parse("a", text).unwrap(), &Bindings::<()>::new()).unwrap();
    let (mut machine, began) = (template.start(&mut ()).unwrap(), Instant::now());
    let task = tokio::spawn(async move {
        Ticker::new(TICK, Instant::now, sleep_until)
            .run(&mut machine, &mut (), stream::iter(["go"]))
            .await
            .unwrap();
        machine
    });
    assert_eq!((task.await.unwrap().state(), began.elapsed()), ("c", TICK * 30));
}

#[tokio::test(start_paused = true)]
async fn a_machine_is_not_charged_for_the_time_before_it() {
    let mut ticker = Ticker::new(TICK, Instant::now, sleep_until);
    for _ in 0..2 {
        sleep(Duration::from_mins(1)).await;
        let (began, times) = (Instant::now(), &mut Vec::new());
        let mut oven = Oven::start(times).unwrap();
        oven.go_to(OvenState::Cooling, times).unwrap().unwrap();
        ticker.run(&mut oven, times, stream::empty::<OvenSignal>()).await.unwrap();
        assert_eq!(times[1] - began, TICK * 100_000_000);
    }
}
