//! How does a character choose among competing needs?
//!
//! A Sim spends a day and a night at home, at one tick an hour. `needs.snbt` has no rules about
//! what comes when: each need goes through a curve, and the best score wins.

use std::error::Error;

use fsm_runtime::template::snbt;
use fsm_runtime::{LoadedTemplate, Progress, fsm, fsm_vocabulary};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const HOURS: u32 = 24;
/// With the same seed, both engines make the same draws.
const SEED: u64 = 7;

#[derive(Default)]
struct Sim {
    hour: u32,
    hunger: u32,
    energy: u32,
    meals: u32,
    activity: String,
    story: Vec<String>,
}

impl Sim {
    fn new() -> Self {
        Self { hour: 7, hunger: 60, energy: 100, meals: 1, ..Self::default() }
    }

    fn advance(&mut self) {
        self.hour = (self.hour + 1) % 24;
        self.hunger = (self.hunger + 8).min(100);
        self.energy = self.energy.saturating_sub(5);
    }

    /// Spends this hour, and tells of it if the last was spent otherwise.
    fn spend(&mut self, activity: &str) {
        if self.activity != activity {
            activity.clone_into(&mut self.activity);
            let Self { hour, hunger, energy, .. } = self;
            self.story
                .push(format!("{hour:02}:00  hunger {hunger:>3}  energy {energy:>3}  {activity}"));
        }
    }

    fn eat(&mut self) {
        self.spend("eats");
        self.meals -= 1;
        self.hunger = 0;
    }

    fn shop(&mut self) {
        self.spend("buys food");
        self.meals += 3;
    }

    fn sleep(&mut self) -> Progress {
        self.spend("sleeps");
        self.hunger = self.hunger.saturating_sub(6);
        self.energy = (self.energy + 13).min(100);
        if self.energy < 100 { Progress::Running } else { Progress::Success }
    }
}

fsm_vocabulary! {
    Needs for Sim {
        commands: { "eat": Sim::eat, "shop": Sim::shop, "sleep": Sim::sleep, "enjoy"(str): Sim::spend },
        inputs: { "hunger": |cx| cx.hunger, "energy": |cx| cx.energy, "has food": |cx| cx.meals > 0 },
    }
}

fsm! { Mind for Sim { include: "examples/needs/needs.snbt", vocabulary: Needs } }

fn compiled() -> Vec<String> {
    let mut sim = Sim::new();
    let mut mind = Mind::setup().seed(SEED).start(&mut sim);
    for _ in 0..HOURS {
        sim.advance();
        mind.tick(&mut sim);
    }
    sim.story
}

/// The same file and the same functions, put together at run time.
fn loaded() -> Result<Vec<String>> {
    let text = include_str!("needs.snbt");
    let template = snbt::parse("needs.snbt", text)?;

    let mut sim = Sim::new();
    let mut mind = LoadedTemplate::<Sim>::new(&template, &Needs::bindings())?
        .setup()
        .seed(SEED)
        .start(&mut sim)?;
    for _ in 0..HOURS {
        sim.advance();
        mind.tick(&mut sim)?;
    }
    Ok(sim.story)
}

fn main() -> Result<()> {
    let story = compiled();
    println!("{}", story.join("\n"));
    assert_eq!(loaded()?, story);
    Ok(())
}

#[test]
fn each_need_gets_its_turn_in_both_engines() -> Result<()> {
    let story = [
        "08:00  hunger  68  energy  95  eats",
        "09:00  hunger   8  energy  90  reads a book",
        "13:00  hunger  40  energy  70  plays the piano",
        "15:00  hunger  56  energy  60  buys food",
        "16:00  hunger  64  energy  55  eats",
        "17:00  hunger   8  energy  50  reads a book",
        "21:00  hunger  40  energy  30  sleeps",
        "06:00  hunger  58  energy  95  eats",
        "07:00  hunger   8  energy  90  reads a book",
    ];
    assert_eq!(compiled(), story);
    assert_eq!(loaded()?, story);
    Ok(())
}
