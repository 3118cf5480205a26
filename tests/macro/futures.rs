//! The futures of states, under ticks.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fsm_runtime::{PlaceError, Runtime, fsm};
use tokio::sync::oneshot;

type Answer = Result<(String, u8), u32>;

/// Answers each question, and counts how often a future is polled.
#[derive(Default)]
struct Server {
    asked: Vec<(String, oneshot::Sender<Answer>)>,
    polls: Arc<AtomicU32>,
    log: Vec<String>,
}

impl Server {
    fn ask(&mut self, question: String) -> impl Future<Output = Answer> + use<> {
        let ((sender, mut receiver), polls) = (oneshot::channel(), self.polls.clone());
        self.asked.push((question, sender));
        std::future::poll_fn(move |task| {
            polls.fetch_add(1, Relaxed);
            std::pin::Pin::new(&mut receiver).poll(task).map(Result::unwrap)
        })
    }

    fn answer(&mut self, answer: Answer) -> bool {
        self.asked.remove(0).1.send(answer).is_ok()
    }
}

fsm! {
    Client for Server {
        initial: Idle,
        endless: true,
        signals: [Ask(String), Answered(String, u8), Refused { code: u32 }],
        states: [
            { name: Idle, transitions: [{ on: Ask, to: Asking }] },
            { name: Asking,
              future: { start: |cx, question: String| cx.ask(question), ok: Answered, err: Refused },
              transitions: [
                { on: Answered, to: Knowing },
                { on: Refused, if: "code == 404", to: Idle },
                { on: Pause, push: Paused },
                { after: 100, to: Idle },
            ] },
            { name: Knowing, data: String = |_, text: String| text, transitions: [{ when: |_| true, to: Idle }] },
            { name: Paused, transitions: [{ on: Resume, pop: true }] },
        ],
    }
}

fn asking(server: &mut Server) -> Client {
    let mut client = Client::start(server);
    client.emit(ClientSignal::Ask("why".into()), server);
    client
}

#[test]
fn a_future_is_polled_only_when_woken_and_its_result_is_handed_on() {
    let server = &mut Server::default();
    let mut client = asking(server);
    (0..50).for_each(|_| client.tick(server));
    assert_eq!((&*server.asked[0].0, server.polls.load(Relaxed)), ("why", 1));
    server.answer(Ok(("because".into(), 1)));
    client.tick(server);
    assert_eq!(
        (client.state_data().knowing.as_deref(), server.polls.load(Relaxed)),
        (Some("because"), 2)
    );
}

#[test]
fn an_error_picks_its_own_transition_and_one_that_nothing_takes_ends_the_future() {
    for (code, state) in [(404, ClientState::Idle), (500, ClientState::Asking)] {
        let server = &mut Server::default();
        let mut client = asking(server);
        server.answer(Err(code));
        client.advance(50, server);
        assert_eq!((client.state(), server.polls.load(Relaxed)), (state, 1));
    }
}

#[test]
fn leaving_or_cancelling_drops_it() {
    let server = &mut Server::default();
    let [mut late, mut cancelled] = [(); 2].map(|()| asking(server));
    late.advance(100, server);
    cancelled.cancel(server);
    assert_eq!([(); 2].map(|()| server.answer(Err(1))), [false, false]);
}

#[test]
fn a_paused_state_gets_its_result_when_it_is_resumed() {
    let server = &mut Server::default();
    let mut client = asking(server);
    client.emit(ClientSignal::Pause, server);
    server.answer(Err(404));
    client.advance(500, server);
    client.emit(ClientSignal::Resume, server);
    assert_eq!(client.state(), ClientState::Asking);
    client.tick(server);
    assert_eq!(client.state(), ClientState::Idle);
}

#[test]
fn a_runtime_serves_it_and_will_not_copy_it() {
    let (server, mut runtime) = (&mut Server::default(), Runtime::<_>::new());
    let client = runtime.init("client", Client::TEMPLATE, server).unwrap();
    runtime.emit(client, ClientSignal::Ask("why".into()), server).unwrap();
    runtime.advance(10, server).unwrap();
    server.answer(Err(404));
    runtime.tick(server).unwrap();
    assert_eq!(
        (runtime.get(client).unwrap().state(), server.polls.load(Relaxed)),
        (ClientState::Idle, 2)
    );
    assert!(runtime.checkpoint().is_err());
}

#[test]
fn only_a_transition_can_enter_a_state_whose_future_takes_a_payload() {
    let (server, missing) = (&mut Server::default(), PlaceError::MissingData(ClientState::Asking));
    assert_eq!(Client::start(server).go_to(ClientState::Asking, server), Err(missing));
    assert_eq!(Client::start_in(&[(ClientState::Asking, 0)], server).err(), Some(missing));
}

fsm! {
    Pair for Server {
        initial: Both,
        endless: true,
        states: [{ name: Both, parallel: true, states: [
            { name: Left, initial: Spinning, states: [
                { name: Spinning, future: { start: |_| async {}, done: Spun }, transitions: [{ on: Spun, to: Spinning }] },
            ] },
            { name: Right, initial: Waiting, states: [
                { name: Waiting,
                  future: { start: |_| { let held = Rc::new(1); async move { drop(held) } }, done: Came, local: true },
                  transitions: [{ on: Came, action: |cx| cx.log.push("came".into()), to: Over }] },
                { name: Over, final: true },
            ] },
        ] }],
    }
}

#[test]
fn a_busy_future_does_not_starve_another_and_placing_starts_both() {
    let server = &mut Server::default();
    Pair::start(server).advance(2, server);
    Pair::start_in(&[(PairState::Both, 3)], server).unwrap().advance(2, server);
    assert_eq!(server.log, ["came", "came"]);
}
