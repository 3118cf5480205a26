//! How does a protocol retry with backoff, when sending can itself fail?
//!
//! A stop-and-wait sender, with no game and no runtime. The packet in flight is a state's `data`,
//! so it exists only while there is one.

use std::fmt;

use fsm_runtime::fsm;

const MAX_RETRIES: u32 = 4;

struct Flight {
    sequence: u32,
    retries: u32,
}

impl Flight {
    fn timeout(&self) -> u32 {
        2 << self.retries
    }
}

fsm! {
    Sender for Link {
        error: LinkDown,
        signals: [Send { sequence: u32 }, Ack { sequence: u32 }],
        initial: Idle,
        states: [
            { name: Idle, transitions: [{ on: Send, to: Sending }] },
            { name: Sending, initial: Waiting,
              data: Flight = |_, &sequence| Flight { sequence, retries: 0 },
              transitions: [
                  { on: Ack, when: |cx, &acked| acked == cx.fsm.state.sending.sequence, to: Idle },
              ],
              states: [
                  { name: Waiting,
                    on_enter: |cx| cx.fsm.context.transmit(cx.fsm.state.sending.sequence),
                    transitions: [
                        { after: |cx| cx.fsm.state.sending.timeout(),
                          when: |cx| cx.fsm.state.sending.retries < MAX_RETRIES,
                          action: |cx| cx.fsm.state.sending.retries += 1, to: Waiting },
                        { after: |cx| cx.fsm.state.sending.timeout(), to: GaveUp },
                    ] },
              ] },
            { name: GaveUp, final: true },
        ],
    }
}

#[derive(Debug)]
struct LinkDown;

impl fmt::Display for LinkDown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the link is down")
    }
}

impl std::error::Error for LinkDown {}

#[derive(Clone, Copy)]
enum Fate {
    Lost,
    Refused,
    Delivered,
}

/// A network that deals each attempt its fate, and loses whatever comes after those.
#[derive(Default)]
struct Link {
    now: u64,
    fates: Vec<Fate>,
    attempts: Vec<u64>,
    ack: Option<u32>,
}

impl Link {
    fn transmit(&mut self, sequence: u32) -> Result<(), LinkDown> {
        let fate = self.fates.get(self.attempts.len()).copied().unwrap_or(Fate::Lost);
        self.attempts.push(self.now);
        println!("{:>3} ms  send packet {sequence}", self.now);
        match fate {
            Fate::Lost => {}
            Fate::Refused => return Err(LinkDown),
            Fate::Delivered => self.ack = Some(sequence),
        }
        Ok(())
    }
}

/// Sends one packet, and returns how that ended and when each attempt was made.
fn deliver(fates: &[Fate]) -> Result<(SenderState, Vec<u64>), LinkDown> {
    let mut link = Link { fates: fates.to_vec(), ..Link::default() };
    let mut sender = Sender::start(&mut link).map_err(|failed| failed.error)?;
    sender.emit(SenderSignal::Send { sequence: 7 }, &mut link)?;
    while sender.is_in(SenderState::Sending) {
        link.now += 1;
        if let Some(sequence) = link.ack.take() {
            println!("{:>3} ms  packet {sequence} is acknowledged", link.now);
            sender.emit(SenderSignal::Ack { sequence }, &mut link)?;
        }
        // A failed action still completes its step, so the next retry is already scheduled.
        if let Err(error) = sender.tick(&mut link) {
            println!("{:>3} ms  {error}", link.now);
        }
    }
    println!("{:>3} ms  {}", link.now, sender.state());
    Ok((sender.state(), link.attempts))
}

fn main() -> Result<(), LinkDown> {
    println!("A poor link:");
    deliver(&[Fate::Lost, Fate::Refused, Fate::Lost, Fate::Delivered])?;
    println!("\nA dead link:");
    deliver(&[]).map(drop)
}

#[test]
fn retries_outlast_an_error() -> Result<(), LinkDown> {
    let outcome = deliver(&[Fate::Lost, Fate::Refused, Fate::Delivered])?;
    assert_eq!(outcome, (SenderState::Idle, vec![0, 2, 6]));
    Ok(())
}

#[test]
fn the_wait_doubles_until_the_sender_gives_up() -> Result<(), LinkDown> {
    assert_eq!(deliver(&[])?, (SenderState::GaveUp, vec![0, 2, 6, 14, 30]));
    Ok(())
}

#[test]
fn an_error_reaches_the_caller() {
    assert!(deliver(&[Fate::Refused]).is_err());
}
