//! A village that runs until it is interrupted, with the inspector attached.
//!
//! `cargo run --example inspect -- [VILLAGERS] [FILE]`

use std::error::Error;
use std::time::Duration;

use fsm_runtime::template::files;
use fsm_runtime::{Bindings, Inspector, Runtime, fsm};

const DAY: u64 = 1200;
const CREAKING: u32 = 400;

#[derive(Default)]
struct Village {
    time: u64,
    ore: u64,
}

impl Village {
    fn is_night(&self) -> bool {
        self.time % DAY >= DAY * 3 / 4
    }
}

fsm! {
    Gate for Village {
        initial: Open,
        endless: true,
        states: [
            { name: Open, transitions: [{ when: Village::is_night, to: Shut }, { on: Bar, to: Shut }] },
            { name: Shut, transitions: [{ after: CREAKING, when: |cx| !cx.is_night(), to: Open }] },
        ],
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let villagers: u32 = arguments.next().map_or(Ok(200), |count| count.parse())?;
    let path = arguments.next().unwrap_or_else(|| "examples/inspect/villager.snbt".into());

    let mut bindings = Bindings::<Village, u32>::new();
    bindings.predicate("is_night", |cx| cx.is_night()).command("carry ore", |cx| cx.ore += 1);
    let (mut runtime, mut village) = (Runtime::with_bindings(bindings), Village::default());
    runtime.set_template("village:fsm villager", files::read(&path)?.template(None)?)?;
    for villager in 0..villagers {
        runtime.init_as(villager, "villager", "village:fsm villager", &mut village)?;
    }
    runtime.init("gate", Gate::TEMPLATE, &mut village)?;

    // With no file to edit, `runtime.inspect()?` is all that it takes.
    println!(
        "{}",
        runtime.inspect_with(Inspector::default().editing("village:fsm villager", path))?
    );
    loop {
        runtime.tick(&mut village)?;
        village.time += u64::from(!runtime.inspector_is_paused());
        std::thread::sleep(Duration::from_millis(50));
    }
}
