//! How does a machine do async work? A client that reconnects, on tokio and over loopback.
//!
//! It sleeps while it waits for a line, for a connection or for its next try.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use fsm_runtime::{Ticker, fsm};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep, sleep_until};

type Connection = Lines<BufReader<TcpStream>>;

struct Session {
    server: SocketAddr,
    log: Vec<String>,
}

impl Session {
    fn note(&mut self, text: String) {
        println!("{text}");
        self.log.push(text);
    }
}

async fn connect(server: SocketAddr) -> io::Result<Connection> {
    Ok(BufReader::new(TcpStream::connect(server).await?).lines())
}

async fn read_line(mut connection: Connection) -> io::Result<(Connection, String)> {
    let line = connection.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok((connection, line))
}

fsm! {
    Client for Session {
        tick_rate: 100,
        vars: { backoff: 5 },
        signals: [Ready(Connection), Line(Connection, String), Lost(io::Error)],
        initial: Connecting,
        states: [
            { name: Connecting,
              future: { start: |cx| connect(cx.server), ok: Ready, err: Lost },
              transitions: [
                { on: Ready, action: { set: "backoff = 5" }, to: Reading },
                { on: Lost, to: Waiting },
                { after: { seconds: 5 }, to: Waiting },
            ] },
            { name: Reading,
              future: { start: |_, connection: Connection| read_line(connection), ok: Line, err: Lost },
              transitions: [
                { on: Line, when: |_, _, line| line == "bye", to: Done },
                { on: Line, internal: true, action: |cx, connection: Connection, line: String| {
                    cx.note(format!("read {line}"));
                    cx.fsm.raise(ClientSignal::Ready(connection));
                } },
                { on: Ready, to: Reading },
                { on: Lost, action: |cx, error| cx.note(format!("lost: {error}")), to: Waiting },
            ] },
            { name: Waiting, transitions: [
                { after: "backoff", action: { set: "backoff = min(backoff * 2, 1000)" }, to: Connecting },
            ] },
            { name: Done, final: true },
        ],
    }
}

/// Hangs up on its first visitor, and keeps the second waiting.
async fn serve(listener: TcpListener, pause: Duration) -> io::Result<()> {
    listener.accept().await?.0.write_all(b"one\ntwo\n").await?;
    let (mut second, _) = listener.accept().await?;
    sleep(pause).await;
    second.write_all(b"three\nbye\n").await
}

async fn run(pause: Duration) -> io::Result<Vec<String>> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let session = &mut Session { server: listener.local_addr()?, log: Vec::new() };
    let server = tokio::spawn(serve(listener, pause));

    let mut client = Client::start(session);
    let mut ticker = Ticker::new(Duration::from_millis(10), Instant::now, sleep_until);
    ticker.run(&mut client, session, tokio_stream::empty()).await;

    server.await??;
    Ok(std::mem::take(&mut session.log))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    run(Duration::from_secs(3)).await.map(drop)
}

#[tokio::test]
async fn it_reconnects_and_reads_on() {
    let log = run(Duration::from_millis(20)).await.unwrap();
    assert_eq!(log, ["read one", "read two", "lost: unexpected end of file", "read three"]);
}
