//! How does a character wait for a slow service without holding up the game?
//!
//! A guide walks on while her answers are being written. In `dialogue.snbt` each is a `task`: a
//! future that is polled once a tick. One arrives in time, and the other is dropped by a timeout.

use std::error::Error;
use std::future::poll_fn;
use std::sync::mpsc::{self, Sender};
use std::task::Poll;

use fsm_runtime::template::snbt;
use fsm_runtime::{LoadedTemplate, fsm, fsm_vocabulary};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TICKS: u32 = 12;

/// A line that the service is working on. It counts ticks, so that every run is the same.
struct Job {
    due: u32,
    line: &'static str,
    reply: Sender<&'static str>,
}

#[derive(Default)]
struct Road {
    tick: u32,
    paces: u32,
    jobs: Vec<Job>,
    story: Vec<String>,
}

impl Road {
    fn advance(&mut self) {
        self.tick += 1;
        if let Some(index) = self.jobs.iter().position(|job| job.due <= self.tick) {
            let job = self.jobs.remove(index);
            if job.reply.send(job.line).is_err() {
                self.tell("The service has a line, but nobody waits for it.");
            }
        }
    }

    /// A game would spawn its request on an executor here, and return the handle. `use<>` says that
    /// the future borrows neither argument.
    fn ask(&mut self, question: &str) -> impl Future<Output = &'static str> + use<> {
        self.tell(&format!("You: {question}"));
        let (ticks, line) = match question {
            "Any news?" => (3, "Wolves were seen by the mill."),
            _ => (7, "Forty-two."),
        };
        let (reply, inbox) = mpsc::channel();
        self.jobs.push(Job { due: self.tick + ticks, line, reply });
        // A task is polled on every tick, so this needs no waker.
        poll_fn(move |_| inbox.try_recv().map_or(Poll::Pending, Poll::Ready))
    }

    fn walk(&mut self) {
        self.paces += 1;
    }

    fn say(&mut self, words: &str) {
        self.tell(&format!("Guide: {words}"));
    }

    fn tell(&mut self, line: &str) {
        self.story.push(format!("tick {:>2}, pace {}  {line}", self.tick, self.paces));
    }
}

fsm_vocabulary! {
    Talk for Road {
        commands: { "walk": Road::walk, "say"(str): Road::say },
        tasks: { "answer"(str): Road::ask => Road::say },
    }
}

fsm! { Guide for Road { include: "examples/dialogue/dialogue.snbt", vocabulary: Talk } }

fn compiled() -> Vec<String> {
    let mut road = Road::default();
    let mut guide = Guide::start(&mut road);
    for _ in 0..TICKS {
        road.advance();
        guide.tick(&mut road);
    }
    road.story
}

/// The same file and the same functions, put together at run time.
fn loaded() -> Result<Vec<String>> {
    let text = include_str!("dialogue.snbt");
    let template = snbt::parse("dialogue.snbt", text)?;

    let mut road = Road::default();
    let mut guide = LoadedTemplate::<Road>::new(&template, &Talk::bindings())?.start(&mut road)?;
    for _ in 0..TICKS {
        road.advance();
        guide.tick(&mut road)?;
    }
    Ok(road.story)
}

fn main() -> Result<()> {
    let story = compiled();
    println!("{}", story.join("\n"));
    assert_eq!(loaded()?, story);
    Ok(())
}

#[test]
fn she_walks_on_while_she_waits_in_both_engines() -> Result<()> {
    let story = [
        "tick  1, pace 1  You: Any news?",
        "tick  4, pace 4  Guide: Wolves were seen by the mill.",
        "tick  4, pace 4  You: What is the meaning of life?",
        "tick  8, pace 8  Guide: Ask me another time.",
        "tick  8, pace 8  Guide: Farewell.",
        "tick 11, pace 8  The service has a line, but nobody waits for it.",
    ];
    assert_eq!(compiled(), story);
    assert_eq!(loaded()?, story);
    Ok(())
}
