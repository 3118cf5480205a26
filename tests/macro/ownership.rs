//! Moving payloads, and the data of states.

use fsm_runtime::drive::Driver;
use fsm_runtime::{PlaceError, Runtime, fsm};

use crate::Log;

/// Cannot be cloned, and has no default.
#[derive(Debug, PartialEq)]
struct Socket(u32);

#[derive(Debug, PartialEq)]
struct Session {
    socket: Socket,
    buffer: Vec<u8>,
}

fsm! {
    Link for Vec<Socket> {
        initial: Waiting,
        endless: true,
        vars: { is_shut: false },
        signals: [Connected { socket: Socket, port: u16 }, Data(Vec<u8>), Spare(Socket)],
        states: [
            { name: Waiting, data: Vec<u8>, transitions: [
                { on: Data, internal: true, action: [
                    |_, bytes: &mut Vec<u8>| bytes.reverse(),
                    |cx, bytes: Vec<u8>| cx.fsm.state.waiting.extend(bytes),
                ] },
                { on: Connected, if: "port > 0", to: Online,
                  action: |_, socket: &mut Socket, port: u16| socket.0 += u32::from(port),
                  data: |cx, socket: Socket| Session { socket, buffer: cx.fsm.state.waiting } },
                { on: Spare, to: Parked },
            ] },
            { name: Online, data: Session, transitions: [
                { on: Renew, to: Online, data: |cx| Session { buffer: Vec::new(), ..cx.fsm.state.online } },
                { on: Close, to: Waiting,
                  data: |cx| { cx.fsm.context.push(cx.fsm.state.online.socket); cx.fsm.state.online.buffer } },
                { condition: always, if: "is_shut", to: Waiting },
            ] },
            { name: Parked, data: Socket = |_, socket: Socket| socket, transitions: [{ on: Close, to: Waiting }] },
        ],
    }
}

fn connected(socket: u32) -> LinkSignal {
    LinkSignal::Connected { socket: Socket(socket), port: 80 }
}

#[test]
fn a_payload_and_the_data_that_is_left_move_into_the_next_state() {
    let closed = &mut Vec::new();
    let mut link = Link::start(closed);
    link.emit(LinkSignal::Data(vec![1, 2]), closed);
    assert!(link.emit(connected(1), closed));
    assert_eq!(link.state_data().online, Some(Session { socket: Socket(81), buffer: vec![2, 1] }));
    assert_eq!(link.state_data().waiting, None);

    link.emit(LinkSignal::Close, closed);
    assert_eq!((&*closed, &link.state_data().waiting), (&vec![Socket(81)], &Some(vec![2, 1])));
    link.emit(LinkSignal::Spare(Socket(2)), closed);
    assert_eq!(link.state_data().parked, Some(Socket(2)));
}

#[test]
fn a_transition_to_its_own_state_hands_its_data_on() {
    let closed = &mut Vec::new();
    let mut link = Link::start(closed);
    for signal in [LinkSignal::Data(vec![1]), connected(1), LinkSignal::Renew] {
        assert!(link.emit(signal, closed));
    }
    assert_eq!(link.state_data().online, Some(Session { socket: Socket(81), buffer: vec![] }));
}

#[test]
fn a_state_that_is_only_handed_its_data_cannot_be_jumped_to() {
    let closed = &mut Vec::new();
    let missing = PlaceError::MissingData(LinkState::Online);
    assert_eq!(Link::start(closed).go_to(LinkState::Online, closed), Err(missing));
    assert_eq!(Link::start_in(&[(LinkState::Online, 0)], closed).err(), Some(missing));
}

fsm! {
    Dialler for Vec<Socket> {
        initial: Dialled,
        states: [{ name: Dialled, final: true, on_enter: |cx| cx.fsm.emit("link", connected(3)) }],
    }
}

#[test]
fn every_owner_hands_a_payload_over() {
    let (closed, mut runtime) = (&mut Vec::new(), Runtime::<_>::new());
    let [first, second] =
        ["other", "link"].map(|name| runtime.init(name, Link::TEMPLATE, closed).unwrap());
    assert!(runtime.can(first, &connected(1), closed).unwrap());
    assert!(runtime.emit(first, connected(1), closed).unwrap());
    runtime.init("dialler", Dialler::TEMPLATE, closed).unwrap();
    for link in [first, second] {
        runtime.emit(link, LinkSignal::Close, closed).unwrap();
    }
    let mut driver = Driver::compiled(Link::setup(), 0);
    for signal in [connected(5), LinkSignal::Close] {
        assert!(driver.emit(signal, closed, &()).unwrap());
    }
    assert_eq!(*closed, [81, 83, 85].map(Socket));
}

#[test]
fn a_broadcast_clones_a_payload_or_says_that_it_cannot() {
    let (closed, mut runtime) = (&mut Vec::new(), Runtime::<_>::new());
    let links = ["a", "b"].map(|name| runtime.init(name, Link::TEMPLATE, closed).unwrap());
    assert_eq!(runtime.broadcast(Link::TEMPLATE, LinkSignal::Data(vec![1, 2]), closed).unwrap(), 2);
    assert_eq!(runtime.broadcast(Link::TEMPLATE, connected(1), closed).unwrap(), 0);
    let failures = runtime.take_failures().to_string();
    assert!(failures.contains("is shared and is not `Clone`"), "{failures}");
    for link in links {
        assert_eq!(runtime.get(link).unwrap().state_data().waiting, Some(vec![2, 1]));
    }
}

fsm! {
    Relay for Log {
        initial: Both,
        endless: true,
        signals: [Note(String)],
        states: [
            { name: Both, parallel: true, data: String = "shared".to_owned(), states: [
                { name: Leaving, transitions: [{ on: Go, to: Alone, data: |cx| cx.fsm.state.both }] },
                { name: Staying, transitions: [
                    { on: Go, internal: true, action: |cx| cx.fsm.context.push(cx.fsm.state.both.clone()) },
                ] },
            ] },
            { name: Alone, data: String, on_enter: |cx| cx.fsm.raise(RelaySignal::Note(cx.fsm.state.alone.clone())),
              transitions: [{ on: Note, action: |cx, note: String| cx.push(note + "!"), to: Both }] },
        ],
    }
}

#[test]
fn data_moves_after_every_action_of_the_step_and_a_raised_payload_moves_too() {
    let log = &mut Log::new();
    Relay::start(log).emit(RelaySignal::Go, log);
    assert_eq!(*log, ["shared", "shared!"]);
}

fn spare(_: &mut Log) -> Socket {
    Socket(3)
}

fsm! {
    Hub for Log {
        initial: On,
        endless: true,
        signals: [Plug(Socket)],
        parts: { port: { initial: Empty, states: [
            { name: Empty, transitions: [{ on: Fill, to: Full, data: |_| Socket(7) }, { on: Borrow, to: Full, data: spare }] },
            { name: Full, data: Socket, transitions: [{ on: Clear, to: Empty }] },
        ] } },
        states: [{ name: On, parallel: true, states: [
            { name: Left, use: port },
            { name: Right, use: port },
            { name: Main, initial: Free, states: [
                { name: Free, transitions: [{ on: Plug, to: Taken, data: |_, socket: Socket| socket }] },
                { name: Taken, data: Socket, transitions: [{ on: Clear, to: Free }] },
            ] },
            { name: Meter, transitions: [{ on: Plug, internal: true, action: |cx, socket| cx.push(format!("{socket:?}")) }] },
        ] }],
    }
}

#[test]
fn each_use_of_a_part_is_handed_its_own_data_by_a_closure_or_a_function() {
    for (signal, number) in [(HubSignal::Fill, 7), (HubSignal::Borrow, 3)] {
        let mut hub = Hub::start(&mut Log::new());
        hub.emit(signal, &mut Log::new());
        let data = hub.state_data();
        assert_eq!([&data.left_full, &data.right_full], [&Some(Socket(number)); 2]);
    }
}

#[test]
fn a_transitions_data_moves_what_the_actions_of_other_regions_have_borrowed() {
    let log = &mut Log::new();
    let mut hub = Hub::start(log);
    hub.emit(HubSignal::Plug(Socket(5)), log);
    assert_eq!((&hub.state_data().taken, &*log[0]), (&Some(Socket(5)), "Socket(5)"));
}
